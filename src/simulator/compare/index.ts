// Plays a set of Stages on samples, and finds what they do to each other.
import { type Allowance, Budget, BudgetExceeded, withBudget } from '../../core/budget.ts';
import type { Stage } from '../stage.ts';
import { Comparer, type ComparerOptions } from './comparer.ts';
import type { Conflict } from './conflict.ts';

interface Comparison {
  readonly conflicts: readonly Conflict[];
  /** Why some runs could not be followed, if any could not. */
  readonly unfinished: string | undefined;
}

/** The Stages are all for one kind. */
export function compare(
  stages: readonly Stage[],
  options: ComparerOptions,
  allowance: Allowance,
): Comparison {
  // All that a Stage can do to itself is to loop with no delay.
  if (stages.length === 1 && stages.every(alwaysWaits)) return { conflicts: [], unfinished: undefined };
  const conflicts = new Map<string, Conflict>();
  const comparer = new Comparer(stages, options);
  try {
    withBudget(new Budget(allowance), () => {
      // Two Stages often go wrong in several ways for one cause, so only the first is kept.
      for (const conflict of comparer.conflicts()) {
        const key = [conflict.stage, ...conflict.others]
          .map((stage) => stages.indexOf(stage))
          .sort()
          .join();
        if (!conflicts.has(key)) conflicts.set(key, conflict);
      }
    });
  } catch (error) {
    if (!(error instanceof BudgetExceeded)) throw error;
    comparer.unfinished = `playing ${stages.length} Stages went past ${error.message}`;
  }
  return { conflicts: [...conflicts.values()], unfinished: comparer.unfinished };
}

/** A jitter below the duration replaces it, and code may compute either. */
function alwaysWaits({ spec: { delay = {} } }: Stage): boolean {
  const { durationMilliseconds = 0, jitterDurationMilliseconds = durationMilliseconds } = delay;
  const isComputed = Boolean(delay.durationFrom ?? delay.jitterDurationFrom);
  return !isComputed && Math.min(durationMilliseconds, jitterDurationMilliseconds) > 0;
}
