// The checker never refuses what works: a Stage that it refuses for what it writes fails when it is played, or has
// that part of its patch ignored.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { OBJECTS, WIDGET_CRD } from '../kubernetes/storage/objects.ts';
import { simulated, stage } from './simulating.ts';

const RULES = /^stage\/(patch-(value|enum)|template-(yaml|json-patch|status-level|type|arguments))$/;

const value = fc.constantFrom(
  ...[
    'Running',
    'Ready',
    'True',
    '"True"',
    'yes',
    '3',
    '"3"',
    '1.5',
    '4Gi',
    '4GB',
    'null',
    '""',
    '[]',
    '{}',
    '[a]',
    '{a: b}',
    'a: b',
  ],
  ...['2026-01-01T00:00:00Z', '2026-01-01', 'NoSchedule', '3000000000'],
  ...[
    'Now',
    'Now | Quote',
    '.metadata.name',
    '.metadata.name | Quote',
    '.metadata.labels.absent',
    '.metadata.labels.size',
    '.metadata.labels',
    'len .metadata.name',
    'toJson .metadata.labels',
    'upper 3',
    'gt .metadata.name 1',
    'now | unixEpoch',
    'printf "%dGi" 4',
    'eq 1 1',
  ].map((code) => `{{ ${code} }}`),
);

/** By kind and root: lines with `$` for the value. */
const LINES = {
  Pod: {
    status: [
      'phase: $',
      'message: $',
      'startTime: $',
      'conditions: $',
      'conditions:\n- type: Ready\n  status: $',
      'containerStatuses:\n- name: app\n  ready: $',
      'containerStatuses:\n- name: app\n  restartCount: $',
      'status:\n  phase: $',
    ],
    metadata: ['labels:\n  a: $', 'annotations: $', 'finalizers: $'],
  },
  Node: {
    status: ['capacity:\n  memory: $', 'nodeInfo: $', 'addresses:\n- address: $\n  type: Hostname'],
    spec: ['unschedulable: $', 'taints:\n- key: a\n  effect: $'],
  },
  Deployment: {
    status: ['replicas: $', 'conditions:\n- type: A\n  lastUpdateTime: $'],
    spec: ['paused: $', 'replicas: $'],
  },
  Widget: {
    status: [
      'phase: $',
      'ratio: $',
      'port: $',
      'seenAt: $',
      'note: $',
      'tags: $',
      'counts:\n  a: $',
      'extra: $',
    ],
    spec: ['size: $'],
  },
};

const wrapping = fc.constantFrom(
  ...Array(4).fill('$'),
  '{{ if .metadata.labels.absent }}\n$\n{{ end }}',
  '{{ if .metadata.name }}\n$\n{{ end }}',
  '{{ range .metadata.finalizers }}\n$\n{{ end }}',
);

const fill = (text: string, inner: string) => text.replace('$', () => inner);

const places = Object.entries(LINES).flatMap(([kind, roots]) =>
  Object.entries(roots).map(([root, lines]) => ({ kind, root, lines })),
);

const patches = fc.constantFrom(...places).chain(({ kind, root, lines }) => {
  const line = fc
    .tuple(wrapping, fc.constantFrom(...lines), value)
    .map(([outer, text, inner]) => fill(outer, fill(text, inner)));
  return fc.record({
    kind: fc.constant(kind),
    root: fc.constant(root),
    subresource: fc.constantFrom(...(root === 'status' ? ['status', 'status', ''] : ['', '', 'status'])),
    type: fc.constantFrom(undefined, undefined, undefined, 'merge', 'json'),
    template: fc.array(line, { minLength: 1, maxLength: 2 }).map((all) => all.join('\n')),
  });
});

it('never plays well a Stage that the checker refuses for what it writes', async () => {
  let refused = 0;
  const property = fc.asyncProperty(patches, async ({ kind, ...patch }) => {
    const object = { ...OBJECTS[kind], metadata: { name: 'web', labels: { size: '3' } } };
    const { findings, own } = await simulated(
      [WIDGET_CRD, stage('write', { steps: [{ patch }] }, object)],
      [object],
      { maxPlays: 1 },
    );
    const refusal = findings.find(({ level, rule }) => level === 'error' && RULES.test(rule));
    if (!refusal) return;
    refused++;
    expect(own.map(({ rule }) => rule).join(), refusal.message).toMatch(/simulate\/(failed|dropped-field)/);
  });
  await fc.assert(property, { numRuns: 400 });
  expect(refused).toBeGreaterThan(100);
});
