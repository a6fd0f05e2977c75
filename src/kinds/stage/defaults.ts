import { Path } from '../../core/path.ts';
import { actionsOf, implicitType, isPatchAction, NEXT } from '../../kwok/actions.ts';
import { API_GROUP, type Stage } from '../../kwok/stage.ts';
import { targetOf } from '../../kwok/target.ts';
import { type Default, defineDefault } from '../default.ts';

const apiGroup = defineDefault({ id: 'stage/api-group', on: true, summary: '`resourceRef.apiGroup: v1`.' });

const weight = defineDefault({ id: 'stage/weight', on: true, summary: '`weight: 0`.' });

const statusSubresource = defineDefault({
  id: 'stage/status-subresource',
  on: true,
  summary:
    '`next.statusSubresource: status`, where `next` exists. An empty one is kept: it means the main resource.',
});

// Both are off because they lie inside atomic lists, where a default makes every `kubectl apply` a change.
const TYPES = {
  patch: defineDefault({
    id: 'stage/patch-type',
    on: false,
    summary:
      "A patch's `type`: `strategic` for `v1` Pods and Nodes, else `merge`. GitOps tools see it as drift.",
  }),
  apply: defineDefault({
    id: 'stage/apply-type',
    on: false,
    summary: "An apply's `type: apply`. GitOps tools see it as drift.",
  }),
};

export function* defaults({ spec }: Stage): Iterable<Default> {
  if (!spec) return;
  const { resourceRef, next } = spec;
  if (resourceRef && resourceRef.apiGroup === undefined) {
    yield apiGroup(API_GROUP, 'v1');
  }
  if (spec.weight === undefined) yield weight(Path.spec.child('weight'), 0);
  if (next && next.statusSubresource === undefined)
    yield statusSubresource(NEXT.child('statusSubresource'), 'status');
  for (const action of actionsOf(spec)) {
    if (!isPatchAction(action) || action.shorthand || action.body.type) continue;
    yield TYPES[action.type](action.path.child('type'), implicitType(action.type, targetOf(resourceRef)));
  }
}
