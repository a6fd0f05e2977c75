// Stages that compile, and fail or do something else on objects that they select.
import { describe, expect, it } from 'vitest';
import { stage } from '../../../src/kinds/stage/example.ts';
import { decide } from '../../support/review.ts';

const GROUPS = { Job: 'batch/v1', Deployment: 'apps/v1', Widget: 'example.com/v1' };

/** Each warning as `rule: message`. Nothing here is refused. */
function warnings(kind, spec) {
  const object = stage({ resourceRef: { apiGroup: GROUPS[kind] ?? 'v1', kind }, ...spec });
  const { refusals, warnings } = decide('validate', object).verdict!;
  expect(refusals.total).toBe(0);
  return warnings.kept.map(({ rule, message }) => `${rule.id}: ${message}`);
}

const one = (rule, words) => [
  expect.toSatisfy((text) => text.startsWith(`stage/${rule}: `) && text.includes(words)),
];
const matching = (...matchExpressions) => ({ selector: { matchExpressions } });
const cel = (expression) => ({ cel: { expression } });
const term = (key, operator, ...values) => ({ key, operator, values });
const status = (template, more = {}) => ({
  patch: { subresource: 'status', root: 'status', template, ...more },
});
const metadata = (template) => ({ patch: { root: 'metadata', template } });
const RUNNING = term('.status.phase', 'In', 'Running');

describe('a CEL selector', () => {
  const TIER = 'self.metadata.labels["tier"] == "web"';

  it.each([
    ['Pod', TIER, 'write "tier" in self.metadata.labels && before'],
    ['Pod', `self.status.phase == "Running" && ${TIER}`, 'without the label "tier"'],
    ['Pod', `has(self.metadata.labels) && ${TIER}`, 'without the label "tier"'],
    ['Pod', `"tier" in self.metadata.labels || ${TIER}`, 'without the label "tier"'],
    ['Node', 'self.metadata.annotations.a != "b"', 'write (!("a" in self.metadata.annotations) || ...)'],
    ['Deployment', TIER, 'write has(self.metadata.labels) && "tier" in self.metadata.labels &&'],
    [
      'Deployment',
      'self.spec.replicas > 0 && self.status.readyReplicas < 2',
      '(!has(self.status.readyReplicas) ||',
    ],
    ['Job', 'self.status.startTime == null', '(!has(self.status.startTime) ||'],
    ['Job', '!has(self.status.active) && self.status.active > 0', 'without status.active'],
    ['Widget', '!has(self.status.id)', '(!has(self.status) ||'],
    ['Widget', 'self.status.phase == "New"', 'write has(self.status) && has(self.status.phase) &&'],
    ['Widget', 'self.metadata.deletionTimestamp == null', 'without metadata.deletionTimestamp'],
  ])('on a %s is unguarded in %s', (kind, text, words) => {
    expect(warnings(kind, matching(cel(text)))).toEqual(one('cel-unguarded', words));
  });

  it.each([
    ['Pod', `${TIER} && "tier" in self.metadata.labels`],
    ['Pod', `!has(self.metadata.labels.tier) || ${TIER}`],
    ['Pod', `has(self.metadata.labels.tier) == false || ${TIER}`],
    ['Pod', `"tier" in self.metadata.labels ? ${TIER} : false`],
    ['Pod', `self.metadata.name.startsWith("web-") && ${TIER}`],
    ['Pod', 'self.status.podIP == "" && self.spec.nodeSelector["a"] == "b"'],
    ['Job', '"a" in self.metadata.labels && !self.spec.suspend'],
    ['PersistentVolumeClaim', 'self.status.phase == "Bound" && self.status.capacity["storage"] == "1Gi"'],
    ['Service', '!has(self.status.loadBalancer.ingress)'],
    ['Widget', '!has(self.status) || !has(self.status.id)'],
    ['Widget', 'has(self.status) && self.status.phase == "New" && self.spec.size > 1'],
  ])('on a %s is sound in %s', (kind, text) => {
    expect(warnings(kind, matching(cel(text)))).toEqual([]);
  });

  it.each([
    [0, { matchLabels: { app: 'shop' }, matchExpressions: [cel(TIER)] }],
    [0, { matchExpressions: [cel(TIER), term('.metadata.labels.tier', 'Exists')] }],
    [0, { matchExpressions: [cel('"tier" in self.metadata.labels'), cel(TIER)] }],
    [0, { matchExpressions: [RUNNING, cel('self.metadata.annotations["a"] == "b"')] }],
    [1, { matchExpressions: [cel(TIER), cel('"tier" in self.metadata.labels')] }],
    [1, { matchExpressions: [term('.metadata.labels.done', 'DoesNotExist'), RUNNING, cel(TIER)] }],
  ])('gets %i warnings beside the other terms of %j', (count, selector) => {
    expect(warnings('Pod', { selector })).toHaveLength(count);
  });
});

describe('a jq term', () => {
  it.each([
    ['Node', term('.spec.unschedulable', 'In', 'false'), 'absent-value', "'.spec.unschedulable // false'"],
    ['Job', term('.status.active', 'NotIn', '0'), 'absent-value', "'.status.active // 0 | tostring'"],
    ['Job', term('.status.active | tostring', 'In', '0'), 'absent-value', 'put // 0 after'],
    ['Job', term('.status.active == 0', 'In', 'true'), 'absent-value', '(.field // 0)'],
    ['Pod', term('.status.podIP', 'NotIn', ''), 'absent-value', 'when it is empty'],
    ['Pod', term('.status.podIP', 'In', 'null'), 'selector-value', 'use DoesNotExist'],
    [
      'Pod',
      term('.metadata.name', 'In', 'web.a-*'),
      'selector-value',
      `'.metadata.name | test("^web[.]a-.*$")'`,
    ],
    ['Pod', term('.metadata.labels.a', 'NotIn', '^b'), 'selector-value', `test("^b")' with NotIn ["true"]`],
    ['Widget', term('.status.phase', 'In', 'A, B'), 'selector-value', 'write "A", "B"'],
    ['Pod', term('.status.phase', 'In', '!Running'), 'selector-value', 'write NotIn ["Running"]'],
    ['Pod', term('.metadata.labels.a', 'In', 'a=b'), 'selector-value', 'the value alone'],
    [
      'Job',
      term('.status.active | tostring', 'In', '{{ .spec.parallelism }}'),
      'selector-value',
      "'.status.active == .spec.parallelism'",
    ],
    ['Job', term('.status.failed', 'In', '>= 3'), 'selector-value', "'.status.failed >= 3'"],
    [
      'Pod',
      term('.metadata.ownerReferences[].kind', 'In', 'Deployment'),
      'selector-value',
      'write "ReplicaSet"',
    ],
    [
      'Pod',
      term('.status.containerStatuses[].state.waiting.reason', 'In', 'CrashloopBackoff'),
      'selector-value',
      '"CrashLoopBackOff"',
    ],
    ['Pod', term('.metadata.name == "web-*"', 'In', 'true'), 'selector-value', 'no wildcard'],
    ['Pod', term('.metadata.creationTimestamp < now - 60', 'In', 'true'), 'selector-value', 'fromdate'],
    ['Node', term('.status.capacity.cpu > "8"', 'In', 'true'), 'selector-value', 'compared as text'],
    ['Node', term('.status.capacity.memory | tonumber > 8', 'In', 'true'), 'jq-type', 'has a unit'],
    ['Pod', term('.status.startTime + "30s"', 'Exists'), 'jq-type', 'fromdate + 30'],
    ['Pod', term('.spec.nodeName', 'DoesNotExist'), 'selector-always-set', 'bound to its Nodes'],
  ])('on a %s is wrong in %j', (kind, expression, rule, words) => {
    expect(warnings(kind, matching(expression))).toEqual(one(rule, words));
  });

  it.each([
    ['Node', term('.spec.unschedulable // false', 'In', 'false')],
    ['Node', term('.spec.unschedulable == false or .spec.unschedulable == null', 'In', 'true')],
    ['Job', term('.spec.suspend', 'In', 'false')],
    ['Job', term('.status.active | tostring', 'In', '0', 'null')],
    ['Pod', term('.status.containerStatuses[].ready', 'In', 'false')],
    ['Pod', term('.status.containerStatuses[].restartCount == 0', 'In', 'true')],
    ['Pod', term('.spec.nodeName', 'NotIn', '')],
    ['Pod', term('.metadata.annotations.cron', 'In', '0,30 * * * *')],
    ['Pod', term('.metadata.ownerReferences[].kind', 'In', 'Deployment', 'ReplicaSet')],
    ['Widget', term('.spec.commonName', 'In', '*.example.com')],
    ['Widget', term('.spec.paused', 'In', 'false')],
  ])('on a %s is sound in %j', (kind, expression) => {
    expect(warnings(kind, matching(expression))).toEqual([]);
  });
});

describe('a template', () => {
  it.each([
    [
      'Pod',
      'podIP: {{ PodIPWith .spec.nodeName .spec.hostNetwork "" "" "" }}',
      'absent-value',
      '(or .spec.hostNetwork false)',
    ],
    [
      'Node',
      '{{ if eq .spec.unschedulable false }}phase: Running{{ end }}',
      'absent-value',
      'not equal to false',
    ],
    ['Pod', '{{ if eq .status.podIP "" }}phase: Pending{{ end }}', 'absent-value', '(or .status.podIP "")'],
    ['Pod', 'message: a{{ len .spec.initContainers }}', 'absent-value', '(or .spec.initContainers list)'],
    ['Deployment', 'readyReplicas: {{ .status.replicas }}', 'absent-value', '<no value>'],
    [
      'Pod',
      'reason: {{ (index .metadata.ownerReferences 0).kind }}',
      'template-unguarded-index',
      'inside {{ if',
    ],
    [
      'Node',
      'allocatable:\n  memory: {{ sub .status.capacity.memory 2 }}Gi',
      'template-misread-argument',
      'trimSuffix',
    ],
    [
      'Pod',
      '{{ $a := 1 }}{{ range .spec.containers }}{{ $a := 2 }}{{ end }}reason: a{{ $a }}',
      'template-shadowed-variable',
      'write =',
    ],
  ])('on a %s is wrong in %j', (kind, template, rule, words) => {
    expect(warnings(kind, { steps: [status(template)] })).toEqual(one(rule, words));
  });

  it.each([
    ['Pod', '{{ if .spec.hostNetwork }}reason: {{ ternary "a" "b" .spec.hostNetwork }}{{ end }}', []],
    ['Pod', 'reason: {{ ternary "a" "b" .spec.hostNetwork }}', [term('.spec.hostNetwork', 'Exists')]],
    ['Pod', '{{ range .status.containerStatuses }}{{ if eq .ready false }}reason: a{{ end }}{{ end }}', []],
    ['Deployment', 'readyReplicas: {{ .status.replicas }}', [term('.status.updatedReplicas', 'Exists')]],
    ['Node', 'allocatable:\n  cpu: {{ sub .status.capacity.cpu 1 | Quote }}', []],
    ['Pod', '{{ $a := 1 }}{{ if .spec.nodeName }}{{ $a := 2 }}reason: a{{ $a }}{{ end }}', []],
  ])('on a %s is sound in %j', (kind, template, terms) => {
    expect(warnings(kind, { ...matching(...terms), steps: [status(template)] })).toEqual([]);
  });

  it('cannot remove one item of a list that is replaced whole', () => {
    const patch = { root: 'spec', template: 'taints: [{key: a, $patch: delete}]' };
    expect(warnings('Node', { steps: [{ patch }] })).toEqual(one('patch-value', 'print the items to keep'));
  });
});

describe('a merge patch of conditions', () => {
  const listing = (...types) =>
    `conditions:\n${types.map((type) => `- {type: ${type}, status: "True"}\n`).join('')}`;

  it.each([
    [1, 'Pod', listing('example.com/gate'), []],
    [1, 'Node', listing('Ready'), [RUNNING]],
    [0, 'Node', listing('Ready'), []],
    [0, 'Pod', listing('Initialized', 'ContainersReady', 'Ready'), [RUNNING]],
    [
      0,
      'Pod',
      `${listing('example.com/gate')}{{ range .status.conditions }}\n- {{ toJson . }}\n{{ end }}`,
      [],
    ],
    [0, 'Node', 'conditions:\n{{ range NodeConditions }}\n- type: {{ .type }}\n{{ end }}', [RUNNING]],
    [0, 'Job', listing('Suspended'), []],
  ])('gets %i warnings on a %s with %j', (count, kind, template, terms) => {
    const found = warnings(kind, { ...matching(...terms), steps: [status(template, { type: 'merge' })] });
    expect(found.filter((text) => text.includes('set type: strategic'))).toHaveLength(count);
  });
});

describe('a later step', () => {
  const ADDRESS = status('podIP: {{ PodIP }}');

  it.each([
    [ADDRESS, metadata('annotations: {a: "{{ .status.podIP | default "none" }}"}'), '.status.podIP'],
    [ADDRESS, metadata('{{ with $.status }}annotations: {a: "{{ .podIP }}"}{{ end }}'), '.status.podIP'],
    [
      status('- {op: add, path: /reason, value: a}', { type: 'json' }),
      status('message: {{ .status.reason }}'),
      '.status.reason',
    ],
    [
      metadata('labels: {a/b: c}'),
      status('reason: {{ index (or .metadata.labels dict) "a/b" }}'),
      '.metadata.labels.a/b',
    ],
    [
      { finalizers: { add: [{ value: 'a.b/c' }] } },
      { finalizers: { add: [{ value: 'a.b/d' }] } },
      'in one step',
    ],
  ])('cannot build on %j', (first, second, words) => {
    expect(warnings('Pod', { steps: [first, second] })).toEqual(one('earlier-step', words));
  });

  it.each([
    ['another field', metadata('labels: {a: b}'), status('reason: {{ .metadata.labels.c }}')],
    ['the old value', status('phase: Running'), metadata('labels: {previous-phase: "{{ .status.phase }}"}')],
    ['what was removed', metadata('labels: {a: null}'), status('reason: {{ .metadata.labels.a }}')],
    [
      'a counter',
      status('reason: a{{ .status.reason }}'),
      metadata('annotations: {a: "a{{ .status.reason }}"}'),
    ],
    ['a swap', status('reason: {{ .status.message }}'), status('message: {{ .status.reason }}')],
  ])('may read %s', (_, first, second) => {
    expect(warnings('Pod', { steps: [first, second] })).toEqual([]);
  });
});

describe('a change of finalizers', () => {
  const held = (operator, name) => term('.metadata.finalizers[]', operator, name);

  it.each([
    [1, held('In', 'a.io/cleanup'), 'remove', 'a.io/clean-up'],
    [1, held('In', 'a.io/hold'), 'remove', 'hold'],
    [1, held('NotIn', 'a.io/cleanup'), 'add', 'a.io/Cleanup'],
    [1, term('.metadata.deletionTimestamp', 'Exists'), 'add', 'a.io/cleanup'],
    [0, held('In', 'a.io/cleanup'), 'remove', 'a.io/cleanup'],
    [0, held('In', 'a.io/cleanup-1'), 'remove', 'a.io/cleanup-2'],
    [0, held('In', 'a.io/cleanup'), 'remove', 'other.io/cleanup'],
  ])('gets %i warnings where %j goes with %s %s', (count, expression, change, value) => {
    const spec = { ...matching(expression), steps: [{ finalizers: { [change]: [{ value }] } }] };
    expect(warnings('Pod', spec)).toEqual(
      Array(count).fill(expect.stringContaining('stage/finalizer-mismatch')),
    );
  });
});
