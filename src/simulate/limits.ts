// What bounds the time and the memory of a simulation, whatever the Stages do.
import { type Allowance, Budget, BudgetExceeded, withBudget } from '../budget/budget.ts';

/** A run that is still changing after this many plays is a loop. */
export const MAX_PLAYS = 1000;

/** For one match or one play. An ordinary play takes some thousands of steps. */
export const PER_PLAY: Allowance = { steps: 2_000_000, bytes: 64_000_000 };
const PER_OBJECT = { steps: 15_000_000, bytes: 128_000_000, branches: 1000 };

/** Once so many objects have reached a limit, the others get a fraction of each, so that a long list ends too. */
const PATIENCE = 3;
const FRACTION = 1 / 100;

/** A limit other than the budget's. */
export class LimitReached extends Error {
  constructor(limit: string) {
    super(`the limit of ${limit}`);
  }
}

export function isLimit(error: unknown): error is Error {
  return error instanceof LimitReached || error instanceof BudgetExceeded;
}

/** What one object has used. */
export class Limits {
  isReached = false;
  readonly #used = { steps: 0, bytes: 0, branches: 0 };
  readonly #share: number;

  constructor(objectsOverLimit: number) {
    this.#share = objectsOverLimit < PATIENCE ? 1 : FRACTION;
  }

  /** Runs one match or one play on a budget of its own. */
  run<Result>(work: () => Result): Result {
    const budget = new Budget({ steps: PER_PLAY.steps * this.#share, bytes: PER_PLAY.bytes * this.#share });
    try {
      return withBudget(budget, work);
    } finally {
      this.#used.steps += budget.allowance.steps - budget.steps;
      this.#used.bytes += budget.allowance.bytes - Math.max(budget.bytes, 0);
      this.isReached ||= budget.steps < 0 || budget.bytes < 0;
    }
  }

  /** Throws unless there is room for another play, which may start a new branch. */
  admitPlay(isNewBranch: boolean): void {
    if (isNewBranch) this.#used.branches++;
    for (const resource of ['steps', 'bytes', ...(isNewBranch ? ['branches' as const] : [])] as const) {
      const limit = PER_OBJECT[resource] * this.#share;
      if (this.#used[resource] <= limit) continue;
      this.isReached = true;
      throw new LimitReached(`${limit.toLocaleString('en')} ${resource} for one object`);
    }
  }
}
