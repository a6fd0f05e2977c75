// The checker beside the model of storage, on every patch that puts one of some literals in one of some fields.
import { expect, it } from 'vitest';
import { STANDARD_POLICY } from '../../../src/admission/policy.ts';
import { check } from '../../../src/kinds/stage/check.ts';
import { Rejection } from '../../../src/kubernetes/storage/rejection.ts';
import { Storage } from '../../../src/kubernetes/storage/storage.ts';
import { CRDS, OBJECTS, resourceOf } from './objects.ts';
import { CREATES } from './refusals.ts';

const LITERALS = [
  ...[
    '',
    'cleanup',
    'a.b/c',
    'two words',
    'Running',
    'NoSchedule',
    '10.0.0.2',
    '999.0.0.1',
    '1:2',
    '4Gi',
    '4GB',
  ],
  ...['2026-01-01T00:00:00Z', '2026-01-01', 3, -1, 1.5, 3_000_000_000, true, ['a'], { a: 'b' }],
].map((literal) => JSON.stringify(literal));

/** Each has `$` in place of the literal. */
const METADATA = [
  '{"labels": {"a": $}}',
  '{"annotations": {"a": $}}',
  '{"labels": {"two words": $}}',
  '{"annotations": {"two words": $}}',
  '{"finalizers": [$]}',
  '{"ownerReferences": [{"apiVersion": "v1", "kind": "Node", "name": $, "uid": "1"}]}',
];
const INGRESS = '{"loadBalancer": {"ingress": [{"ip": $}]}}';
const fields = (...names: string[]) => names.map((name) => `{"${name}": $}`);

// A Pod's spec is left out, since the checker does not know what is stored.
const FIELDS = {
  Pod: {
    status: [
      ...fields('phase', 'phaze', 'podIP', 'hostIP', 'startTime', 'conditions'),
      '{"podIPs": [{"ip": $}]}',
      '{"hostIP": "10.0.0.2", "hostIPs": [{"ip": $}]}',
      '{"conditions": [{"type": $}]}',
    ],
  },
  Node: {
    status: ['{"capacity": {"memory": $}}'],
    spec: [
      ...fields('unschedulable'),
      '{"taints": [{"key": "a", "effect": $}]}',
      '{"taints": [{"key": $, "value": $, "effect": "NoSchedule"}]}',
    ],
  },
  Claim: { status: fields('phase') },
  Service: { status: [INGRESS, INGRESS.replace('ip', 'hostname')] },
  Ingress: { status: [INGRESS] },
  ConfigMap: { data: fields('a'), status: fields('a') },
  Job: { status: ['{"active": 2, "ready": $}'] },
  Deployment: {
    status: [...fields('replicas'), '{"replicas": 2, "readyReplicas": $}'],
    spec: fields('paused'),
  },
  Widget: {
    status: fields(
      'phase',
      'ratio',
      'port',
      'seenAt',
      'tags',
      'other',
      'code',
      'share',
      'small',
      'duration',
      'cidr',
    ),
    spec: fields('size'),
  },
  Gadget: { status: fields('phase') },
};

function* patchesOf(kind: string) {
  for (const [root, texts] of Object.entries<string[]>({ ...FIELDS[kind], metadata: METADATA }))
    for (const text of texts)
      for (const literal of LITERALS)
        for (const subresource of ['', 'status'])
          yield { type: 'merge', subresource, root, template: text.replaceAll('$', literal) };
}

/** Why storage does not keep the patch whole, if it does not. */
function whyLost(written, { subresource, root, template }): string | undefined {
  const storage = new Storage(resourceOf(written));
  const patch = { type: 'merge', subresource, data: { [root]: JSON.parse(template) } } as const;
  try {
    return storage.patch(storage.create(written, 'uid', 0).object, patch, 0).dropped?.[0]?.reason();
  } catch (error) {
    if (error instanceof Rejection) return error.message;
    throw error;
  }
}

function findingsOf({ apiVersion, kind }, step: object) {
  const spec = { resourceRef: { apiGroup: apiVersion, kind }, selector: {}, steps: [step] };
  const findings = [...check({ spec }, STANDARD_POLICY, { crds: CRDS })];
  return findings.filter(({ path }) => path.pointer().startsWith('/spec/steps'));
}

it.each(Object.keys(FIELDS))('reports what storage loses of a %s, and refuses nothing else', (kind) => {
  const verdicts = [...patchesOf(kind)].map((patch) => {
    const findings = findingsOf(OBJECTS[kind], { patch });
    const isRefused = findings.some(
      ({ rule, certainty }) => rule.severity === 'deny' && certainty === 'certain',
    );
    return { patch, lost: whyLost(OBJECTS[kind], patch), isReported: findings.length > 0, isRefused };
  });
  expect(verdicts.filter(({ lost, isReported }) => lost && !isReported)).toEqual([]);
  // An empty string may change nothing, so that nothing is lost even in the wrong subresource.
  const changing = verdicts.filter(({ patch }) => !patch.template.includes('""'));
  expect(changing.filter(({ lost, isRefused }) => isRefused && !lost)).toEqual([]);
  expect(verdicts.some(({ lost }) => lost)).toBe(true);
  expect(verdicts.some(({ isReported }) => !isReported)).toBe(true);
});

it.each(Object.keys(FIELDS))('refuses the finalizers that storage refuses on a %s', (kind) => {
  for (const value of ['', 'cleanup', 'orphan', 'a.b/c', 'two words']) {
    const patch = { subresource: '', root: 'metadata', template: JSON.stringify({ finalizers: [value] }) };
    const findings = findingsOf(OBJECTS[kind], { finalizers: { add: [{ value }] } });
    expect(findings.length > 0, value).toBe(whyLost(OBJECTS[kind], patch) !== undefined);
  }
});

const COMPLETE = '- {type: Complete, status: "True", lastTransitionTime: {{ Now | Quote }} }';
const COPIED = '{{ range .status.conditions }}\n- {{ toJson . }}\n{{ end }}';
const FAILED = '[{type: FailureTarget, status: "True"}, {type: Failed, status: "True"}]';
const taints = (value: string) =>
  `taints:\n{{ range .spec.taints }}\n- key: {{ .key }}\n  effect: {{ .effect }}\n  ${value}\n{{ end }}`;

it.each([
  ['Job', 'merge', `conditions:\n${COMPLETE}`, 'Complete without SuccessCriteriaMet'],
  ['Job', 'strategic', `conditions:\n${COMPLETE}`, undefined],
  ['Job', 'merge', `conditions:\n${COPIED}\n${COMPLETE}`, undefined],
  [
    'Job',
    'merge',
    `conditions: ${FAILED}\ncompletionTime: {{ Now | Quote }}`,
    'only for a Job that is Complete',
  ],
  ['Job', 'merge', `conditions: ${FAILED}\nactive: 1`, 'set it to 0'],
  ['Job', 'merge', `conditions: ${FAILED}`, undefined],
  ['Deployment', 'merge', 'readyReplicas: 3', undefined],
  ['Deployment', 'merge', 'replicas: {{ .spec.replicas }}\nreadyReplicas: 3', undefined],
  ['Widget', 'merge', 'code: {{ .metadata.name }}\nsmall: 3000000000', undefined],
  ['Widget', 'merge', 'code: A1', 'must match ^[a-z]+$'],
  ['Node', 'merge', taints('value: {{ .value }}'), '<no value>'],
  ['Node', 'merge', taints('value: {{ or .value "" | Quote }}'), undefined],
  ['Node', 'merge', taints('{{ if .value }}value: {{ .value }}{{ end }}'), undefined],
  ['Node', 'merge', taints('{{ with .value }}value: {{ . }}{{ end }}'), undefined],
])('judges only what the text fixes: %s, %s, %j', (kind, type, template, expected) => {
  const place = kind === 'Node' ? { root: 'spec' } : { root: 'status', subresource: 'status' };
  const messages = findingsOf(OBJECTS[kind], { patch: { type, template, ...place } }).map(
    ({ message }) => message,
  );
  expect(messages).toEqual(expected ? [expect.stringContaining(expected)] : []);
});

it('reports no new object that storage takes, and those whose spec it refuses', () => {
  for (const written of CREATES.filter(({ spec }) => spec)) {
    const template = JSON.stringify({ metadata: { name: 'a' }, ...written });
    const storage = new Storage(resourceOf(written));
    const validate = () => storage.tryCreate(JSON.parse(template), '', 0);
    if (findingsOf(OBJECTS.Pod, { apply: { template } }).length > 0) expect(validate, template).toThrow();
    else expect(validate, template).not.toThrow();
  }
});

it.each([
  ['v1', 'ConfigMap', []],
  ['v1', 'configmaps', ['stage/kind-not-served']],
  ['apps/v1', 'Widget', ['stage/kind-not-served']],
])('judges an apply of a %s %s', (apiVersion, kind, rules) => {
  const template = JSON.stringify({ apiVersion, kind, metadata: { name: 'a' } });
  expect(findingsOf(OBJECTS.Pod, { apply: { template } }).map(({ rule }) => rule.id)).toEqual(rules);
});
