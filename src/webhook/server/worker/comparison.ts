// Compares a review's Stage with the cluster's others. This is the only job in which the worker runs a user's code.
import * as z from 'zod';
import type { Assessment, AssessOptions } from '../../../admission/assess.ts';
import { compareStages } from '../../../admission/compare.ts';
import { untilSettled } from '../../../admission/judge.ts';
import {
  COMPARISON_ALLOWANCE,
  MAX_COMPARED,
  REVIEW_ALLOWANCE,
  uncompared,
} from '../../../admission/limits.ts';
import { read } from '../../../admission/read.ts';
import { type Request, withoutObjects } from '../../../admission/review.ts';
import { summarize } from '../../../admission/summary.ts';
import { Verdict } from '../../../admission/verdict.ts';
import { Budget, BudgetExceeded, withBudget } from '../../../core/budget.ts';
import { decode } from '../../../core/decode.ts';
import { asPossible, type Finding } from '../../../core/finding.ts';
import { isRecord } from '../../../core/record.ts';
import { stage } from '../../../kinds/stage/index.ts';
import type { JsonObject } from '../../../kubernetes/json.ts';
import { resolveKind } from '../../../kubernetes/resolve.ts';
import { targetOf } from '../../../kwok/target.ts';

const anObject = z.custom<JsonObject>(isRecord);

const stageList = z.object({
  metadata: z.object({ continue: z.string().optional() }),
  items: z.array(anObject),
});

export async function compareWithList(
  request: Request,
  list: Uint8Array,
  options: AssessOptions,
): Promise<Assessment> {
  const object = anObject.parse(request.object);
  const verdict = new Verdict(options.policy, { kind: stage, object });
  let error: unknown;
  try {
    // No policy makes a possible finding more than a warning.
    verdict.addAll((await findingsAmong(object, list, options)).map(asPossible));
  } catch (thrown) {
    const isCostly = thrown instanceof BudgetExceeded;
    if (!isCostly) error = thrown;
    verdict.add(
      uncompared(
        isCostly ? `reading them goes past ${thrown.message}` : 'stagedoor met a bug, which its log has',
      ),
    );
  }
  return { request: withoutObjects(request), summary: summarize(verdict), error };
}

async function findingsAmong(
  object: JsonObject,
  list: Uint8Array,
  { policy, lookup }: AssessOptions,
): Promise<Finding[]> {
  const { metadata, items: deployed } = stageList.parse(JSON.parse(decode(list)));
  if (metadata.continue) return [uncompared(`there are more than ${MAX_COMPARED}`)];
  const sources = { facts: lookup?.facts };
  // The Stages are played only once, so the schema is asked for first.
  const target = targetOf(read(stage, object).value.spec?.resourceRef);
  if (lookup) await untilSettled(lookup, () => resolveKind(target, sources));
  const { findings, unfinished } = withBudget(new Budget(REVIEW_ALLOWANCE), () =>
    compareStages([object], { policy, sources, allowance: COMPARISON_ALLOWANCE, deployed }),
  );
  return [...findings.map(({ finding }) => finding), ...unfinished.map(uncompared)];
}
