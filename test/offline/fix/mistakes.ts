// Objects with one mistake, and what `check --fix` must make of each. Every rule that has a fix needs a row.
import { hook, hookReporting, hookSelecting, BY_NAME } from '../../../src/kinds/execution-hook/example.ts';
import { hookActionRunning, hookActionWith } from '../../../src/kinds/hook-action/example.ts';
import { nodeConfiguredBy } from '../../../src/kinds/node/example.ts';
import { stage, stageMatching, stagePatching } from '../../../src/kinds/stage/example.ts';

export interface Mistake {
  rule: string;
  bad: object;
  /** Absent where the mistake has several readings, and must be left alone. */
  good?: object;
  /** Set where the rule runs only on a KWOK config. */
  inConfigMap?: true;
}

/** `build` makes the object from what is written. */
function mistake(rule: string, build: (written) => object, wrong: unknown, ...right: unknown[]): Mistake {
  return { rule, bad: build(wrong), good: right.length > 0 ? build(right[0]) : undefined };
}

const RUNNING = { statusTemplate: 'phase: Running\n' };
const DEPLOYMENTS = { resourceRef: { apiGroup: 'apps/v1', kind: 'Deployment' } };
const LABELLED = 'labels: {ready: "true"}';

const typed = (fields) => ({ ...stage({}), ...fields });
const aimedAt = ([apiGroup, kind]) => stage({ resourceRef: { apiGroup, kind } });
const withOperator = (operator) => stageMatching({ key: '.metadata.deletionTimestamp', operator });
const withEvent = (type) => stage({ steps: [{ event: { type, reason: 'Started' } }] });
const sentTo = (subresource) => stagePatching({ subresource });
const replicasAt = (root) => (subresource) =>
  stagePatching({ root, template: 'replicas: 1', subresource }, DEPLOYMENTS);
const withRoot = (root) => stagePatching({ root, template: LABELLED, subresource: undefined });
const inShell = (script) => hookActionRunning('sh', '-c', script);

export const MISTAKES: Mistake[] = [
  mistake('hook-action/shell-quotes', inShell, '"dbctl pause && sync"', 'dbctl pause && sync'),
  mistake('hook-action/shell-quotes', inShell, "echo it's done"),

  mistake('file/near-miss', typed, { apiVersion: 'kwok.x-k8s.io/v1' }, {}),
  mistake('file/near-miss', typed, { kind: 'stage', apiVersion: 'kwok/v1alpha1' }, {}),
  mistake('file/near-miss', typed, { apiVersion: undefined }, {}),
  mistake('file/near-miss', typed, { kind: 'State', spec: { size: 1 } }),
  { ...mistake('file/config-api-group', aimedAt, [undefined, 'Pod'], ['v1', 'Pod']), inConfigMap: true },

  mistake('object/unknown-field', stage, { wieght: 2 }, { weight: 2 }),
  mistake('object/unknown-field', stage, { immediate_next_stage: true }, { immediateNextStage: true }),
  mistake('object/unknown-field', stage, { wieght: 2, weight: 3 }),
  mistake('object/unknown-field', stage, { wieght: 'heavy' }),
  mistake('object/unknown-field', stage, { delay: { durationSeconds: 2 } }),
  mistake(
    'object/unknown-field',
    stage,
    { resourceRef: { apiVersion: 'apps/v1', kind: 'Deployment' } },
    DEPLOYMENTS,
  ),
  mistake(
    'object/unknown-field',
    stage,
    { next: { ...RUNNING, delay: { durationMilliseconds: 5 } } },
    { next: RUNNING, delay: { durationMilliseconds: 5 } },
  ),
  mistake(
    'object/unknown-field',
    stage,
    { next: { delete: true }, ...RUNNING },
    { next: { delete: true, ...RUNNING } },
  ),
  mistake(
    'object/unknown-field',
    (patch) => stagePatching(patch),
    { subresource: undefined, subresorce: 'status' },
    {},
  ),
  mistake('object/unknown-field', hookActionWith, { timeoutseconds: 5 }, { timeoutSeconds: 5 }),

  mistake('object/type', (ready) => stage({ selector: { matchLabels: { ready } } }), true, 'true'),
  mistake('object/type', (weight) => stage({ weight }), '2', 2),
  mistake('object/type', (weight) => stage({ weight }), '2s'),
  mistake('object/type', (immediateNextStage) => stage({ immediateNextStage }), 'true', true),

  mistake('stage/resource-ref', aimedAt, ['batch', 'Job'], ['batch/v1', 'Job']),
  mistake('stage/resource-ref', aimedAt, ['core/v1', 'Pod'], ['v1', 'Pod']),
  mistake('stage/resource-ref', aimedAt, ['example.com', 'Widget']),
  mistake('stage/kind-not-served', aimedAt, [undefined, 'Deployment'], ['apps/v1', 'Deployment']),
  mistake('stage/kind-not-served', aimedAt, ['apps/v1beta1', 'Deployment'], ['apps/v1', 'Deployment']),
  mistake('stage/kind-not-served', aimedAt, ['apps/v1', 'Deploymnet'], ['apps/v1', 'Deployment']),
  mistake('stage/kind-not-served', aimedAt, ['batch/v1', 'Deployment']),
  mistake('stage/generic-controller', aimedAt, ['v1', 'pods'], ['v1', 'Pod']),
  mistake('stage/operator', withOperator, 'exists', 'Exists'),
  mistake('stage/operator', withOperator, 'DoesNotExists', 'DoesNotExist'),
  mistake('stage/operator', withOperator, 'NotExists'),
  mistake('stage/operator', withOperator, '!Exists'),
  mistake('stage/event-type', withEvent, 'normal', 'Normal'),
  mistake('stage/event-type', withEvent, 'Info'),
  mistake('stage/patch-type', (type) => stagePatching({ type }), 'Strategic', 'strategic'),
  mistake('stage/status-subresource', sentTo, undefined, 'status'),
  mistake('stage/status-subresource', sentTo, null, 'status'),
  mistake('stage/status-subresource', sentTo, 'Status', 'status'),
  mistake('stage/status-subresource', sentTo, 'binding'),
  mistake('stage/status-ignored', replicasAt('status'), undefined, 'status'),
  mistake('stage/spec-ignored', replicasAt('spec'), 'status', undefined),
  mistake('stage/unknown-subresource', replicasAt('status'), 'stauts', 'status'),
  mistake('stage/patch-root', withRoot, '.metadata', 'metadata'),
  mistake('stage/patch-root', withRoot, 'Metadata', 'metadata'),
  mistake('stage/patch-root', withRoot, 'metadata.labels'),
  mistake(
    'stage/draft-field',
    stage,
    { impersonationConfig: { username: 'kubelet' }, next: RUNNING },
    { next: { ...RUNNING, statusPatchAs: { username: 'kubelet' } } },
  ),
  mistake('stage/draft-field', stage, { isStatusSubresource: true, next: RUNNING }, { next: RUNNING }),
  mistake('stage/draft-field', stage, { isStatusSubresource: false, next: RUNNING }),

  mistake(
    'execution-hook/selection-type',
    (type) => hook({ podSelection: { type, ...BY_NAME } }),
    'nameList',
    'NamesList',
  ),
  mistake(
    'execution-hook/selection-type',
    (type) => hook({ podSelection: { type, ...BY_NAME } }),
    'selector',
  ),
  mistake(
    'execution-hook/label-selector',
    (operator) => hookSelecting({ matchExpressions: [{ key: 'app', operator, values: ['pg'] }] }),
    'not in',
    'NotIn',
  ),
  mistake(
    'execution-hook/error-type',
    (errorType) => hookReporting({ podName: 'pg-0', containerName: 'db', error: { errorType } }),
    'timeout',
    'Timeout',
  ),
  mistake('node/version-in-spec', nodeConfiguredBy, { resourceVersion: '42', uid: '7d1f' }, {}),
];
