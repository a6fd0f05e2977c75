// `--expect`: jq programs that must be true of the last state of every run.
import { Budget, withBudget } from '../../core/budget.ts';
import { messageOf, printable, quote } from '../../core/wording.ts';
import type { JsonObject } from '../../kubernetes/json.ts';
import { show } from '../../kubernetes/storage/rejection.ts';
import { runJq } from '../../kwok/runtime/jq.ts';
import type { Problem } from '../../languages/problem.ts';
import { PER_PLAY } from '../../simulator/limits.ts';

export interface Unmet {
  readonly expect: string;
  readonly found: string;
}

export function unmetExpectations(object: JsonObject, programs: readonly string[], now: number): Unmet[] {
  return programs.flatMap((program) => unmetBy(object, program, now) ?? []);
}

function unmetBy(object: JsonObject, expect: string, now: number): Unmet | undefined {
  try {
    const found = withBudget(new Budget(PER_PLAY), () => whyNotTrue(expect, object, now));
    return found === undefined ? undefined : { expect, found };
  } catch (error) {
    throw new Error(`cannot judge --expect ${quote(expect)}: ${messageOf(error)}`, { cause: error });
  }
}

/** What a program gives instead. It is true if it gives something, and nothing that is false or null. */
export function whyNotTrue(program: string, object: JsonObject, now: number): string | undefined {
  const result = runJq(program, object, now);
  if (!result.ok) return showError(result.problem);
  const wrong = result.value.findIndex((value) => value === false || value === null);
  return wrong === -1 && result.value.length > 0 ? undefined : show(result.value[wrong]);
}

export function showError({ message }: Problem): string {
  return `an error (${printable(message, 200)})`;
}
