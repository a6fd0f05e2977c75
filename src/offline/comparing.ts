// The findings among the Stages of one set, as `check`, `audit` and `simulate` report them.
import type { Compared } from '../admission/compare.ts';
import type { Policy } from '../admission/policy.ts';
import { Verdict } from '../admission/verdict.ts';
import type { Allowance } from '../core/budget.ts';
import type { Finding } from '../core/finding.ts';
import { stage as stageKind } from '../kinds/stage/index.ts';
import type { JsonObject } from '../kubernetes/json.ts';
import type { ApiResource } from '../kubernetes/schema/resource.ts';
import type { FileObject } from './input/objects.ts';
import type { Judge } from './judging.ts';
import { identityOf, type Outcome, type ReportedFinding, reportedFindings } from './outcome.ts';

/** Some seconds of work: no write waits for a command. */
export const OFFLINE_ALLOWANCE: Allowance = { steps: 30_000_000, bytes: 256_000_000 };

/** Each Stage, with its place if it is in a file. */
export type StageSet = Map<JsonObject, FileObject | undefined>;

interface SetContext {
  readonly policy: Policy;
  readonly judge: Judge;
  readonly crds?: readonly ApiResource[];
  readonly deployed?: readonly JsonObject[];
}

/** The simulator is imported here, since a run with no Stage does not need it. */
export async function compareSet(
  set: StageSet,
  { policy, judge, crds, deployed }: SetContext,
): Promise<Outcome[]> {
  const { compareStages } = await import('../admission/compare.ts');
  const compared = await judge.withFacts((facts) =>
    compareStages([...set.keys()], {
      policy,
      sources: { crds, facts },
      allowance: OFFLINE_ALLOWANCE,
      deployed,
    }),
  );
  return outcomesOf(compared, set, policy);
}

export function outcomesOf({ findings, unfinished }: Compared, set: StageSet, policy: Policy): Outcome[] {
  return [
    ...findings.flatMap(({ object, finding }) => aboutStage(finding, policy, object, set.get(object))),
    ...unfinished.map((why): Outcome => ({ type: 'note', message: `some Stages were not compared: ${why}` })),
  ];
}

/** The finding, with the level that the policy has for its Stage and its place in that Stage's file. */
export function aboutStage(
  finding: Finding,
  policy: Policy,
  object: JsonObject,
  inFile?: FileObject,
): ReportedFinding[] {
  const verdict = new Verdict(policy, { kind: stageKind, object });
  verdict.add(finding);
  return reportedFindings(verdict, identityOf(object, stageKind.kind), inFile?.locate.bind(inFile));
}
