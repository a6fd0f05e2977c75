// One budget of work and memory for a review, or for a simulated play. All that draws on it is synchronous, so
// the budget is set around the work instead of being handed to every lexer, checker and evaluator.

export interface Allowance {
  /** A step is one token, one node or one item: about a tenth of a microsecond to a microsecond of work. */
  readonly steps: number;
  /** For text and collections that can grow faster than the steps that make them. */
  readonly bytes: number;
}

/** Never catch this to go on: whoever set the budget says what it means. */
export class BudgetExceeded extends Error {
  constructor(
    readonly resource: keyof Allowance,
    readonly limit: number,
  ) {
    super(`the limit of ${limit.toLocaleString('en')} ${resource}`);
  }
}

/** A limit other than the budget's. */
export class LimitReached extends Error {
  constructor(limit: string) {
    super(`the limit of ${limit}`);
  }
}

export class Budget {
  steps: number;
  bytes: number;

  constructor(readonly allowance: Allowance) {
    this.steps = allowance.steps;
    this.bytes = allowance.bytes;
  }

  /** Another budget, with what is left of this one. */
  copy(): Budget {
    const copy = new Budget(this.allowance);
    copy.steps = this.steps;
    copy.bytes = this.bytes;
    return copy;
  }
}

/** In force outside any review or play. It is finite, so that what some work took can be found by subtraction. */
let current = new Budget({ steps: Number.MAX_SAFE_INTEGER, bytes: Number.MAX_SAFE_INTEGER });

/** Runs synchronous `work`, which throws `BudgetExceeded` once it has used up what is left of `budget`. */
export function withBudget<Result>(budget: Budget, work: () => Result): Result {
  const outer = current;
  current = budget;
  try {
    return work();
  } finally {
    current = outer;
  }
}

export function budgetInForce(): Budget {
  return current;
}

export function spend(steps = 1): void {
  if ((current.steps -= steps) < 0) throw new BudgetExceeded('steps', current.allowance.steps);
}

/** To be called before the memory is taken. */
export function allocate(bytes: number): void {
  if ((current.bytes -= bytes) < 0) throw new BudgetExceeded('bytes', current.allowance.bytes);
}
