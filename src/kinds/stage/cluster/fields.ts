import type { Finding } from '../../../findings/finding.ts';
import type { ClusterFacts } from '../../../kubernetes/facts.ts';
import { findCode } from '../../../kwok/code.ts';
import type { Spec } from '../../../kwok/stage.ts';
import type { Target } from '../../../kwok/target.ts';
import type { ServedKind } from '../../../schema/resource.ts';
import { checkJqPaths } from '../jq/index.ts';
import { knownFields } from '../known-fields.ts';

/** The jq rules again, now with the kind's whole schema. It gives only what they could not see without it. */
export function* checkFields(
  spec: Spec,
  target: Target,
  served: ServedKind,
  facts: ClusterFacts,
): Iterable<Finding> {
  for (const { code, ignored } of findCode(spec, [])) {
    if (code.language !== 'jq' || ignored) continue;
    const fields = facts.fieldsOf(served);
    if (!fields) return;
    const findings = [...checkJqPaths(code, fields)];
    if (findings.length === 0) continue;
    const said = new Set([...checkJqPaths(code, knownFields(target))].map(placeOf));
    yield* findings.filter((finding) => !said.has(placeOf(finding)));
  }
}

function placeOf({ rule, place }: Finding): string {
  return `${rule.id} ${place?.offset ?? ''}`;
}
