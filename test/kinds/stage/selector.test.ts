// Selectors, weights and delays, held against the fields of the Stage's kind.
import { describe, expect, test } from 'vitest';
import { judge } from '../../../src/admission/judge.ts';
import { STANDARD_POLICY } from '../../../src/admission/policy.ts';
import { stage, stagePatching } from '../../../src/kinds/stage/example.ts';
import { stage as kind } from '../../../src/kinds/stage/index.ts';
import { readCrd } from '../../../src/kubernetes/schema/from-crd.ts';

const status = {
  type: 'object',
  properties: {
    phase: { type: 'string', enum: ['New', 'Done'] },
    count: { type: 'integer' },
    extra: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  },
};
const crds = readCrd({
  spec: {
    group: 'example.com',
    names: { kind: 'Widget', plural: 'widgets', shortNames: ['wg'] },
    versions: [
      { name: 'v1', schema: { openAPIV3Schema: { type: 'object', properties: { status } } } },
      { name: 'v1alpha1', served: false },
    ],
  },
});

const on = (apiGroup: string, name: string) => ({ resourceRef: { apiGroup, kind: name } });
const [JOB, WIDGET, SERVICE] = [on('batch/v1', 'Job'), on('example.com/v1', 'Widget'), on('v1', 'Service')];
const jq = (key: string, operator: string, ...values: string[]) => ({ key, operator, values });
const cel = (expression: string) => ({ cel: { expression } });
const matching = (terms: object[], spec = {}) => stage({ selector: { matchExpressions: terms }, ...spec });
const READY = '.status.conditions[] | select(.type == "Ready") | .status';

/** Missing guards have tests of their own. */
const rules = new Map([['stage/cel-unguarded', 'off']]);

function said(object: object, policy = {}): string[] {
  const { refusals, warnings } = judge({ kind, object, crds }, { ...STANDARD_POLICY, rules, ...policy });
  return Object.entries({ deny: refusals, warn: warnings }).flatMap(([level, { kept }]) =>
    kept.map(({ rule, message }) => `${level} ${rule.id.replace('stage/', '')}: ${message}`),
  );
}

const one = (pattern: RegExp) => [expect.stringMatching(pattern)];

describe('a term', () => {
  test.each([
    [
      jq('.status.phase', 'In', 'Running', 'pending'),
      {},
      /^warn selector-value: .*never "pending"; write "Pending"$/,
    ],
    [
      jq('.status.phase', 'NotIn', 'Completed'),
      {},
      /write "Failed", "Pending", "Running", "Succeeded" or "Unknown"$/,
    ],
    [jq(READY, 'In', 'true'), {}, /^warn selector-value: .*write "True"$/],
    [jq('.spec.hostNetwork', 'In', 'True'), {}, /is true or false, and so never "True"; write "true"$/],
    [jq('.status.phase == "Failed"', 'In', 'True'), {}, /write "true"$/],
    [jq('.metadata.finalizers', 'In', 'a.io/b'), {}, /is a list .*write \[\] after it/],
    [jq('.status.conditions[] | select(.status == true)', 'Exists'), {}, /never true; write "True"$/],
    [jq('select("3" == .spec.parallelism)', 'Exists'), JOB, /is a whole number, .*with no quotes$/],
    [jq('.spec.completions - .status.succeeded', 'In', '0'), JOB, /^warn jq-number-in/],
    [
      jq('.status.containerStatuses[].state.runing', 'Exists'),
      {},
      /^warn jq-unknown-field: .*did you mean running\?/,
    ],
    [jq('.status.conditions[] | select(.typ == "Ready")', 'Exists'), {}, /did you mean type\?/],
    [jq('.kind', 'In', 'Pod'), {}, /without their kind/],
    [jq('.status.conditions[].type', 'In', 'ready'), {}, /never sets .* write "Ready"$/],
    [jq('.metadata.ownerReferences[].kind', 'In', 'job'), {}, /write "Job"$/],
    [jq('.status.phase | IN("Pending", "Runing")', 'In', 'true'), {}, /write "Running"$/],
    [jq('.status.conditions[] | select(type == "Ready")', 'Exists'), {}, /write \.type$/],
    [jq('type', 'In', 'kwok'), {}, /^warn selector-value: .*labels\["type"\]$/],
    [jq('example.com/pool', 'Exists'), {}, /^deny jq: .*labels\["example.com\/pool"\]$/],
    [jq('.metadata.labels.n > 3', 'In', 'true'), {}, /pipe it through tonumber$/],
    [jq('.metadata.deletionTimestamp', 'In', 'null'), {}, /use DoesNotExist$/],
    [jq('.metadata.finalizers | select(contains("a"))', 'Exists'), {}, /^warn jq-type: .*contains fails/],
    [jq('.metadata.labels[0]', 'Exists'), {}, /^warn jq-type: .*name a key$/],
    [jq('.status.phase[]', 'Exists'), {}, /^warn jq-type: .*remove \[\]$/],
    [jq('.spec.priority + "s"', 'Exists'), {}, /^warn jq-type: .*tostring first$/],
    [jq('.status | select(has("podIp"))', 'Exists'), {}, /did you mean podIP\?$/],
    [jq('.spec.volumes | length', 'Exists'), {}, /^warn jq-condition-exists: .*counts 0/],
    [cel('!has(self.status.phase)'), {}, /^warn selector-always-set/],
    [cel('has(self.status.reason) && !has(self.status.reason)'), {}, /^warn selector-contradiction/],
    [cel('self.status.startTime < Now()'), JOB, /^warn cel-type: .*timestamp\(\.\.\.\)$/],
    [cel('self.spec.completions * 0.5 > 1.0'), JOB, /^warn cel-type: .*double\(\.\.\.\)$/],
    [cel("self.metadata.finalizers.contains('a')"), JOB, /^warn cel-type: .*fails on a list/],
    [jq('.status.state', 'In', 'New'), WIDGET, /^warn jq-unknown-field: .*use phase, count or extra$/],
    [jq(READY.replace('==', '='), 'In', 'True'), {}, /^warn jq-assignment/],
    [jq('.status.phase = "Running"', 'In', 'true'), {}, /^warn jq-assignment/],
    [jq('.status.phase', 'DoesNotExist'), {}, /^warn selector-always-set/],
    [jq('.status.loadBalancer', 'DoesNotExist'), SERVICE, /^warn selector-always-set: .*a field inside it$/],
    [
      jq('.metadata.labels.job-type', 'In', 'a'),
      {},
      /^deny jq-key-with-dash: .*write .metadata.labels\["job-type"\]$/,
    ],
    [jq('.metadata.labels.zone-1 | tostring', 'Exists'), {}, /^deny jq-key-with-dash/],
    [jq('.metadata.labels.job-type', 'DoesNotExist'), {}, /^warn jq-key-with-dash/],
    [jq('try (.metadata.labels.job-type) catch "a"', 'In', 'a'), {}, /^warn jq-key-with-dash/],
    [cel("self.status.phase == 'running'"), {}, /^warn selector-value: .*write "Running"$/],
    [cel("self.status.phase in ['New', 'done']"), WIDGET, /write "Done"$/],
    [cel('self.metadata.deletionTimestamp != null'), {}, /year 1.*has\(/],
    [
      cel("self.status.conditions.exists(c, c.typ == 'Failed')"),
      JOB,
      /^warn cel-unknown-field: .*did you mean type\?/,
    ],
    [cel("self.status.conditions.filter(c, true)[0].status == 'true'"), JOB, /write "True"$/],
    [cel('has(self.status.Phase)'), WIDGET, /always false; did you mean phase\?/],
    [cel('self.status.phase'), WIDGET, /^warn cel-selector-type/],
  ])('%j gets one finding', (term, spec, pattern) =>
    expect(said(matching([term], spec))).toEqual(one(pattern)),
  );

  test.each([
    [jq('.status.phase', 'In', '', 'Pending'), {}],
    [jq('.status.phase // "none"', 'In', 'none'), {}],
    [jq('.status.phase | ascii_downcase', 'In', 'pending'), {}],
    [jq('.status.phase[0:3]', 'In', 'Run'), {}],
    [jq('.status.phase | select(. == "Failed")', 'DoesNotExist'), {}],
    [jq('select(.spec.hostNetwork) | .status.phase', 'DoesNotExist'), {}],
    [jq('.status.phase', 'DoesNotExist'), on('v1', 'Node')],
    [jq('.status', 'DoesNotExist'), WIDGET],
    [jq('.spec.template.metadata.name', 'DoesNotExist'), JOB],
    [jq('.status.succeeded % 2', 'In', '0'), JOB],
    [jq('.status.succeeded + 1', 'In', '1'), JOB],
    [jq('.status.phase = "x" | .status.phase', 'In', 'x'), {}],
    [jq('.status.extra.any.thing', 'In', 'x'), WIDGET],
    [jq('.metadata.labels.app', 'Exists'), on('other.example.com/v1', 'Gadget')],
    [jq('.status.conditions[].type', 'In', 'NotReady', 'example.com/Ready'), {}],
    [jq('.metadata.ownerReferences[].kind', 'In', 'TFJob', 'Jet'), {}],
    [jq('.metadata.finalizers | select(contains(["a"]))', 'Exists'), {}],
    [jq('.spec.containers[] | .ports | length | select(. > 0)', 'Exists'), {}],
    [jq('.spec | select(type == "object")', 'Exists'), {}],
    [cel('!has(self.status.nodeInfo)'), on('v1', 'Node')],
    [cel("self.status.capacity['cpu'] * 2 == Quantity('4')"), on('v1', 'Node')],
    [cel('self.spec.completions > 0.5'), JOB],
    [cel("self.status.phase != ''"), {}],
    [cel("[{'x': 1}].all(self, self.x == 1)"), JOB],
    [cel("self.metadata.labels.all(key, key != 'a')"), JOB],
  ])('%j gets none', (term, spec) => expect(said(matching([term], spec))).toEqual([]));
});

describe('terms together', () => {
  const DELETED = '.metadata.deletionTimestamp';

  test.each([
    [jq(DELETED, 'Exists'), jq(DELETED, 'DoesNotExist')],
    [jq('.status.phase', 'In', 'Pending'), jq('.status | .["phase"]', 'In', 'Running')],
    [jq(READY, 'NotIn', 'True', 'False'), jq(READY, 'In', 'True')],
    [jq('.status.reason', 'DoesNotExist'), cel("self.status.reason == 'Evicted'")],
    [cel("self.status.phase == 'Pending' && self.status.phase == 'Running'"), cel('true')],
  ])('%j rules out %j', (...terms) =>
    expect(said(matching(terms))).toEqual(one(/^warn selector-contradiction/)),
  );

  test('matchLabels counts as a term', () => {
    const selector = {
      matchLabels: { app: 'a' },
      matchExpressions: [jq('.metadata.labels.app', 'NotIn', 'a')],
    };
    expect(said(stage({ selector }))).toEqual(one(/selector-contradiction/));
  });

  test.each([
    ['matchLabels', 'labels'],
    ['matchAnnotations', 'annotations'],
  ])('an empty value in %s asks that the key be there', (field, map) => {
    const beside = (...term: [string, ...string[]]) =>
      said(
        stage({
          selector: { [field]: { app: '' }, matchExpressions: [jq(`.metadata.${map}.app`, ...term)] },
        }),
      );
    expect(beside('DoesNotExist')).toEqual(one(/selector-contradiction/));
    expect(beside('In', 'a')).toEqual(one(/selector-contradiction/));
    expect(beside('Exists')).toEqual([]);
  });

  test.each([
    [jq('.status.phase', 'In', 'Pending', 'Running'), jq('.status.phase', 'NotIn', 'Pending')],
    [jq('.metadata.finalizers[]', 'In', 'a.io/a'), jq('.metadata.finalizers[]', 'In', 'a.io/b')],
    [jq('.status.reason', 'DoesNotExist'), jq('.status.reason', 'NotIn', 'Evicted')],
    [jq('.status.reason', 'DoesNotExist'), cel("self.status.reason == ''")],
    [jq('.spec.containers[0].command', 'Exists'), jq('.spec.containers[1].command', 'DoesNotExist')],
    [
      cel("self.status.phase == 'Pending' || self.status.phase == 'Running'"),
      jq('.status.phase', 'In', 'Running'),
    ],
  ])('%j goes with %j', (...terms) => expect(said(matching(terms))).toEqual([]));
});

describe('a delay or a weight', () => {
  const waiting = (expressionFrom: string) => stage({ delay: { durationFrom: { expressionFrom } } });
  const weighing = (expressionFrom: string) => stage({ weightFrom: { expressionFrom } });

  test.each([
    [waiting('.spec.priority | tostring'), /number with no unit/],
    [waiting('"\\(.spec.priority)"'), /number with no unit/],
    [waiting('.metadata.annotations.wait // 5000'), /write "5000ms"/],
    [waiting('if .spec.hostNetwork then "5s" else "5" end'), /"5" is no duration/],
    [weighing('.spec.hostNetwork'), /^warn jq-weight-type: .*true or false/],
    [waiting('.spec.terminationGracePeriodSeconds // 30'), /^warn jq-delay-type: the value is a number/],
    [waiting('300'), /^warn jq-delay-type/],
    [waiting('"1d"'), /^warn jq-delay-type: "1d" is no duration/],
    [waiting('300ms'), /^deny jq: this field holds jq.*'"300ms"'/],
    [weighing('.metadata.annotations.weight | tonumber'), /^warn jq-weight-type/],
    [stage({ ...WIDGET, delay: { durationFrom: cel('self.status.count') } }), /^warn cel-delay-number/],
  ])('that KWOK cannot use gets a finding (%#)', (object, pattern) =>
    expect(said(object)).toEqual(one(pattern)),
  );

  test.each([
    waiting('.spec.terminationGracePeriodSeconds | "\\(.)s"'),
    waiting('"300ms"'),
    waiting('.metadata.deletionTimestamp'),
    weighing('.spec.priority // 1'),
    weighing('2.0'),
    weighing('.metadata.annotations.rate | tonumber * 100'),
    stage({ delay: { durationFrom: cel('size(self.spec.containers) * 1000 * 1000') } }),
    stage({ delay: { durationFrom: cel('size(self.spec.containers) * int(duration("5s"))') } }),
    stage({ weight: 99, steps: [] }),
    stage({ delay: { durationFrom: cel('size(self.spec.containers) * 1000000000') } }),
  ])('that it can use gets none (%#)', (object) => expect(said(object)).toEqual([]));
});

describe('the kind', () => {
  test.each([
    [
      'v1',
      'Deployment',
      'runs only if another Stage has made KWOK load apps; did you mean apiGroup: apps/v1?',
    ],
    ['v2', 'HorizontalPodAutoscaler', 'load autoscaling; did you mean apiGroup: autoscaling/v2?'],
    ['batch/v1beta1', 'Job', 'did you mean apiGroup: batch/v1?'],
    ['extensions/v1beta1', 'Deployment', 'did you mean apiGroup: apps/v1?'],
    ['example.com/v1', 'Wigdet', 'did you mean kind: Widget?'],
    ['exmaple.com/v1', 'Widget', 'did you mean apiGroup: example.com/v1?'],
    ['v1beta1', 'Gadget', 'load its group; write apiGroup as group/version'],
    ['v1', 'PVC', 'never runs; did you mean kind: PersistentVolumeClaim?'],
    ['apps/v1', 'Job', 'never runs; did you mean apiGroup: batch/v1?'],
    ['app/v1', 'Deployment', 'never runs; did you mean apiGroup: apps/v1?'],
    ['apps/v1', 'Deploymnet', 'never runs; did you mean kind: Deployment?'],
    ['example.com/v1alpha1', 'Widget', 'never runs; did you mean apiGroup: example.com/v1?'],
    ['example.com/v1', 'wg', 'never runs; did you mean kind: Widget?'],
  ])('%s has no %s', (group, name, ending) => {
    expect(said(stage(on(group, name)))).toEqual([expect.stringContaining(ending)]);
    expect(said(stage(on(group, name)))[0]).toMatch(/^warn kind-not-served/);
  });

  test.each([
    ['apps/', 'deployments'],
    ['serving.knative.dev/v1', 'Service'],
    ['resource.k8s.io/v1beta2', 'ResourceClaim'],
    ['scheduling.k8s.io/v1', 'Workload'],
    ['batch/v1beta1', 'CronJob'],
    ['extensions/v1beta1', 'ingresses'],
    ['example.com/v1', 'Gadget'],
  ])('%s may have %s', (group, name) => expect(said(stage(on(group, name)))).toEqual([]));

  test.each([
    [stagePatching({ template: 'phase: New' }, WIDGET), /^warn unknown-subresource/],
    [
      stagePatching({ template: 'phase: New', subresource: '', type: 'strategic' }, WIDGET),
      /^deny strategic-on-custom/,
    ],
    [
      stagePatching({ root: 'labels', subresource: '', template: 'a: b' }),
      /^warn patch-root: .*write root: metadata/,
    ],
    [stagePatching({ root: 'Status' }), /^warn patch-root: .*did you mean status\?/],
  ])('decides where a patch can go (%#)', (object, pattern) => expect(said(object)).toEqual(one(pattern)));
});

describe('an older KWOK', () => {
  const next = { statusTemplate: 'phase: Running' };
  const term = jq('.status.phase', 'In', 'Pending');

  test.each([
    ['0.7', '0.8', stage({}), /^deny kwok-version: steps came with KWOK 0.8, and 0.7 lacks it/],
    ['0.6', '0.7', matching([{ jq: term }], { next }), /^deny kwok-version: jq came with KWOK 0.7/],
    ['0.6', '0.7', matching([{ jq: term, ...term }], { next }), /^warn kwok-version: jq/],
    [
      '0.5',
      '0.6',
      stage({ next, weightFrom: { expressionFrom: '.spec.priority' } }),
      /^warn kwok-version: weightFrom/,
    ],
    [
      '0.5',
      '0.6',
      matching([jq('.metadata.name | trim', 'Exists')], { next }),
      /^deny kwok-version: jq's trim\/0/,
    ],
    ['0.7', '0.8', stage({ next: { ...next, delete: true } }), /^warn after-delete: .*use KWOK 0.8/],
  ])('%s lacks what %s has (%#)', (before, added, object, pattern) => {
    expect(said(object, { kwokVersion: before })).toEqual(one(pattern));
    expect(said(object, { kwokVersion: added })).toEqual([]);
  });
});

test.each([
  [matching([{ ...jq(READY, 'In'), values: [true] }]), `write "True" for a condition's status`],
  [stage({ next: { finalizers: ['example.com/hold'], delete: true } }), 'add, remove or empty'],
])('the advice for a wrong type leads to what works (%#)', (object, advice) => {
  expect(said(object)).toEqual([expect.stringContaining(advice)]);
});
