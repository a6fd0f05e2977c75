// What bounds the time and the memory of a simulation, whatever the Stages do.
import { type Allowance, Budget, BudgetExceeded, LimitReached, spend, withBudget } from '../core/budget.ts';

/** A run that is still changing after this many plays is a loop. */
export const MAX_PLAYS = 1000;

/** A long run that has become this unlikely is a loop too. A crash loop that counts its restarts would branch without end. */
export const UNLIKELY = { plays: 100, chance: 1e-6 };

/** A Stage that has played more often than this in one run is part of such a loop. */
export const LOOP_REPEATS = 10;

/** For one match or one play. An ordinary play takes some thousands of steps. */
export const PER_PLAY: Allowance = { steps: 2_000_000, bytes: 64_000_000 };
const PER_OBJECT = {
  steps: 15_000_000,
  bytes: 128_000_000,
  branches: 1000,
  'bytes of branches': 100_000_000,
};

/** Once so many objects have reached a limit, the others get a fraction of each, so that a long list ends too. */
const MAX_OBJECTS_OVER_LIMIT = 3;
const FRACTION = 1 / 100;

/** The limit that an error stands for, if any. */
export function limitOf(error: unknown): string | undefined {
  if (error instanceof RangeError && error.message.includes('call stack')) return 'the limit of the stack';
  return error instanceof LimitReached || error instanceof BudgetExceeded ? error.message : undefined;
}

/** What one object has used. */
export class Limits {
  isReached = false;
  private readonly used = { steps: 0, bytes: 0, branches: 0, 'bytes of branches': 0 };
  private readonly share: number;

  constructor(objectsOverLimit: number) {
    this.share = objectsOverLimit < MAX_OBJECTS_OVER_LIMIT ? 1 : FRACTION;
  }

  /** Runs one match or one play on a budget of its own, and charges the caller's budget for it too. */
  run<Result>(work: () => Result): Result {
    const budget = new Budget({ steps: PER_PLAY.steps * this.share, bytes: PER_PLAY.bytes * this.share });
    try {
      return withBudget(budget, work);
    } finally {
      const steps = budget.allowance.steps - budget.steps;
      this.used.steps += steps;
      this.isReached ||= budget.steps < 0 || budget.bytes < 0;
      spend(steps);
    }
  }

  /** Counts memory that the lifecycle keeps. A play's temporary memory counts against that play's budget. */
  keep(bytes: number): void {
    this.used.bytes += bytes;
  }

  /** Throws unless there is room for another play. */
  admitPlay(): void {
    this.take('steps', 0);
    this.take('bytes', 0);
  }

  /** Throws unless there is room for more branches. Each is a run, for which the report repeats `bytes` of plays. */
  admitBranches(count: number, bytes: number): void {
    this.take('branches', count);
    this.take('bytes of branches', count * bytes);
  }

  private take(resource: keyof typeof PER_OBJECT, amount: number): void {
    const limit = PER_OBJECT[resource] * this.share;
    if ((this.used[resource] += amount) <= limit) return;
    this.isReached = true;
    throw new LimitReached(`${limit.toLocaleString('en')} ${resource} for one object`);
  }
}
