import { STANDARD_POLICY } from '../../../src/admission/policy.ts';
import { contextOf } from '../../../src/kinds/stage/context.ts';

const GROUPS = { Job: 'batch/v1', Deployment: 'apps/v1', Widget: 'example.com/v1' };

/** What the rules know of a Stage for this kind, with no cluster. */
export function contextFor(kind: string, settings = {}) {
  return contextOf(
    { resourceRef: { apiGroup: GROUPS[kind] ?? 'v1', kind } },
    { ...STANDARD_POLICY, ...settings },
  );
}
