// `--expect`: jq programs that must be true of the last state of every run.
import { Budget, withBudget } from '../../core/budget.ts';
import { messageOf, printable, quote } from '../../core/wording.ts';
import type { JsonObject } from '../../kubernetes/json.ts';
import { show } from '../../kubernetes/storage/rejection.ts';
import { runJq } from '../../kwok/runtime/jq.ts';
import type { Run } from '../../simulator/lifecycle.ts';
import { PER_PLAY } from '../../simulator/limits.ts';
import type { Result } from '../../simulator/simulation.ts';

interface Unmet {
  readonly expect: string;
  readonly found: string;
}

/** A result in which each run lists the expectations that it does not meet. */
export interface CheckedResult extends Result {
  readonly runs: readonly (Run & { readonly unmet: readonly Unmet[] })[];
}

export function checkExpectations(result: Result, programs: readonly string[], now: number): CheckedResult {
  const runs = result.runs.map((run) => ({
    ...run,
    unmet: programs.flatMap((program) => unmetBy(run.last.object, program, now) ?? []),
  }));
  return { ...result, runs };
}

function unmetBy(object: JsonObject, expect: string, now: number): Unmet | undefined {
  let result;
  try {
    result = withBudget(new Budget(PER_PLAY), () => runJq(expect, object, now));
  } catch (error) {
    throw new Error(`cannot judge --expect ${quote(expect)}: ${messageOf(error)}`, { cause: error });
  }
  if (!result.ok) return { expect, found: `an error (${printable(result.problem.message, 200)})` };
  const wrong = result.value.findIndex((value) => value === false || value === null);
  return wrong === -1 && result.value.length > 0 ? undefined : { expect, found: show(result.value[wrong]) };
}
