import { compareStages } from '../../../src/admission/compare.ts';
import { STANDARD_POLICY } from '../../../src/admission/policy.ts';
import { readCrd } from '../../../src/kubernetes/schema/from-crd.ts';
import { OFFLINE_ALLOWANCE } from '../../../src/offline/comparing.ts';

/** The findings among Stages, and then each reason why some were not compared. */
export function among(stages, { crd = undefined, deployed = [], allowance = OFFLINE_ALLOWANCE } = {}) {
  const sources = { crds: crd ? readCrd(crd) : [] };
  const { findings, unfinished } = compareStages(stages, {
    policy: STANDARD_POLICY,
    sources,
    allowance,
    deployed,
  });
  return [
    ...findings.map(({ object, finding }) => ({
      stage: object.metadata.name,
      rule: finding.rule.id.replace('simulate/', ''),
      field: finding.path.toString(),
      message: finding.message,
    })),
    ...unfinished.map((message) => ({ stage: undefined, rule: 'not-compared', message })),
  ];
}
