// Writes on which the model of storage must agree with a real API server. No result is written down: the server gives it.
import type { OBJECTS } from './objects.ts';

const main = (data: unknown, type = 'merge') => ({ type, data });
const via = (subresource: string, data: unknown, type = 'merge') => ({ type, subresource, data });
const status = (fields: unknown, type = 'merge') => via('status', { status: fields }, type);
const strategic = (fields: unknown) => status(fields, 'strategic');
const spec = (fields: object, type = 'strategic') => main({ spec: fields }, type);
const metadata = (fields: object, type = 'merge') => main({ metadata: fields }, type);
const json = (op: string, path: string, more = {}) => main([{ op, path, ...more }], 'json');
const conditions = (...types: string[]) =>
  strategic({ conditions: types.map((type) => ({ type, status: 'True' })) });

const [userDeletes, stageDeletes] = [{}, { gracePeriodSeconds: 0 }];
const [hold, release] = [metadata({ finalizers: ['example.com/hold'] }), metadata({ finalizers: null })];
const TIME = '2026-01-01T03:04:05.678+02:00';
const everywhere = {
  metadata: { labels: { a: 'b' }, annotations: { c: 'd' }, finalizers: ['example.com/hold'] },
};

const ADDRESSES = [
  'not-an-ip',
  '010.0.0.1',
  '999.0.0.1',
  '1.2.3',
  ' 1.2.3.4',
  '::1',
  '1:2',
  'FD00::1',
  '00000::1',
  '::ffff:1.2.3.4',
  'fe80::1%eth0',
];
const ingresses = ADDRESSES.map((ip) => status({ loadBalancer: { ingress: [{ ip, ipMode: 'VIP' }] } }));

export const WRITES: [keyof typeof OBJECTS, string, ...object[]][] = [
  [
    'Pod',
    'the order of merged conditions',
    conditions('A', 'B', 'C'),
    conditions('D'),
    conditions('C', 'E', 'A'),
    conditions('B', 'F'),
    conditions('G', 'A'),
  ],
  [
    'Pod',
    'directives',
    conditions('A', 'B'),
    strategic({ conditions: [{ type: 'A', $patch: 'delete' }] }),
    strategic({ conditions: [{ $patch: 'replace' }, { type: 'C', status: 'True' }] }),
    strategic({ $patch: 'replace', phase: 'Running' }),
    strategic({ $patch: 'add' }),
  ],
  [
    'Pod',
    'directives with nothing stored',
    strategic({
      conditions: [
        { type: 'A', $patch: 'delete' },
        { type: 'B', status: 'True', reason: null },
      ],
    }),
  ],
  ['Pod', 'a condition with no type', conditions('A'), strategic({ conditions: [{ status: 'True' }] })],
  ['Pod', 'an empty list', conditions('A'), strategic({ conditions: [] }), status({ conditions: [] })],
  [
    'Pod',
    'zero values',
    strategic({
      reason: '',
      containerStatuses: [{ name: 'app', started: false, state: { terminated: { exitCode: 0, signal: 0 } } }],
    }),
  ],
  [
    'Pod',
    'times',
    strategic({ startTime: TIME }),
    strategic({ startTime: '' }),
    strategic({ startTime: '2026-01-01' }),
    strategic({ startTime: null }),
  ],
  [
    'Pod',
    'addresses',
    strategic({ podIP: '10.0.0.2', hostIP: '10.0.0.1' }),
    strategic({ podIP: '10.0.0.3' }),
    strategic({ podIP: null }),
    status({ podIP: null, podIPs: [{ ip: '10.0.0.4' }] }),
  ],
  [
    'Pod',
    'wrong types',
    strategic({ phase: 1 }),
    strategic({ conditions: {} }),
    strategic('text'),
    strategic({ containerStatuses: [{ name: 'app', restartCount: 1.5 }] }),
  ],
  [
    'Pod',
    'unknown fields',
    strategic({ phaze: 'Running', Phase: 'Running', message: 'kept' }),
    strategic({ phase: 'Runing' }),
  ],
  [
    'Pod',
    'ephemeral containers',
    spec({ ephemeralContainers: [{ name: 'a', image: 'a:1' }] }),
    ...[
      { name: 'a', image: 'a:1' },
      { name: 'b' },
      { name: 'a', image: 'a:2' },
      { name: 'b', image: 'b' },
    ].map((one) =>
      via('ephemeralcontainers', { ...everywhere, spec: { ephemeralContainers: [one] } }, 'strategic'),
    ),
  ],
  ['Pod', 'a null status', conditions('A'), strategic(null)],
  [
    'Pod',
    'the wrong resource',
    main({ status: { phase: 'Running' } }),
    via('status', { ...everywhere, spec: { nodeName: 'other' } }),
    via('nothing', {}),
  ],
  [
    'Pod',
    'what may change in the spec',
    spec({ containers: [{ name: 'app', image: 'example.com/app:2' }] }),
    spec({ activeDeadlineSeconds: 9 }),
    json('add', '/spec/tolerations/-', { value: { key: 'a', operator: 'Exists' } }),
  ],
  [
    'Pod',
    'what may not',
    spec({ containers: [{ name: 'more', image: 'a' }] }),
    json('add', '/spec/tolerations/-', { value: { key: 'a', operator: 'Exists' } }),
    spec({ tolerations: [] }),
    spec({ nodeSelector: { a: 'b' } }),
    spec({ restartPolicy: null }),
    spec({ containers: [{ name: 'app', command: ['a'] }] }),
  ],
  [
    'Pod',
    'finalizers',
    hold,
    metadata({ finalizers: ['example.com/more'] }, 'strategic'),
    metadata({ finalizers: ['plain'] }),
    metadata({ finalizers: ['a b/c'] }),
  ],
  [
    'Pod',
    'a negative index',
    hold,
    json('add', '/metadata/finalizers/-1', { value: 'a.b/c' }),
    json('remove', '/metadata/finalizers/-2'),
    json('remove', '/metadata/finalizers/-2'),
  ],
  [
    'Pod',
    'a grace period',
    hold,
    userDeletes,
    metadata({ finalizers: ['example.com/late'] }),
    release,
    stageDeletes,
  ],
  ['Pod', 'a finalizer after no grace', hold, userDeletes, stageDeletes, stageDeletes, release],
  ['Pod', 'deletion once done', strategic({ phase: 'Failed' }), userDeletes],
  [
    'Pod',
    "the server's own metadata",
    metadata({ name: 'other' }),
    metadata({ uid: 'other' }),
    metadata({ generation: 7, creationTimestamp: TIME }),
    metadata({ deletionTimestamp: TIME }),
  ],
  [
    'Node',
    'quantities',
    strategic({
      capacity: {
        cpu: 0.5,
        memory: '1024Mi',
        pods: 1000,
        'example.com/a': '2000m',
        'ephemeral-storage': '1.5Gi',
      },
    }),
    strategic({ capacity: { cpu: '1500m', memory: '1536' } }),
    strategic({ capacity: { memory: '1GB' } }),
  ],
  [
    'Node',
    'a cordon and taints',
    spec({ unschedulable: true, taints: [{ key: 'a', effect: 'NoSchedule' }] }),
    spec({ unschedulable: false, taints: [{ key: 'b', effect: 'NoExecute' }] }),
    spec({ taints: [{ key: 'c', effect: 'Never' }] }),
  ],
  [
    'Node',
    'addresses',
    strategic({ addresses: [{ type: 'InternalIP', address: '10.0.0.1' }] }),
    strategic({
      addresses: [
        { type: 'Hostname', address: 'a' },
        { type: 'InternalIP', address: '10.0.0.2' },
      ],
    }),
    conditions('Ready'),
  ],
  [
    'Node',
    'labels',
    metadata({ labels: { a: '' } }),
    metadata({ labels: { 'a b': 'c' } }),
    metadata({ labels: { a: true } }),
    metadata({ annotations: { A: 'any text' } }),
    metadata({ labels: { a: null } }),
  ],
  [
    'ConfigMap',
    'JSON patches',
    json('copy', '/data/b', { from: '/data/a' }),
    json('move', '/data/c', { from: '/data/a' }),
    json('test', '/data/b', { value: '2' }),
    json('remove', '/data/a'),
    json('add', '/binaryData/a', { value: '' }),
    json('add', '/data/b/c', { value: '' }),
    json('change', '/data/b'),
    main({}, 'json'),
  ],
  ['ConfigMap', 'a test for what is not there', json('test', '/data/z', { value: null })],
  ['ConfigMap', 'no status', status({}), main({ status: { a: 1 } }), main({ data: { a: 2 } }), userDeletes],
  ['Pod', 'its own address', ...ADDRESSES.map((podIP) => status({ podIP }))],
  ['Pod', 'its list of addresses', status({ podIPs: [{ ip: 'none' }] })],
  ['Pod', "its host's address", status({ hostIP: 'none' }), status({ hostIPs: [{ ip: 'none' }] })],
  ['Service', 'addresses', ...ingresses],
  ['Ingress', 'addresses', ...ingresses],
  ['Namespace', 'deletion', userDeletes, stageDeletes],
  [
    'Service',
    'an ingress',
    status({ loadBalancer: { ingress: [{ hostname: 'example.com' }] } }),
    status({ loadBalancer: null }),
    via('status', everywhere),
  ],
  [
    'Claim',
    'binding',
    spec({ volumeName: 'a' }),
    status({ phase: 'Bound', capacity: { storage: '1Gi' } }),
    userDeletes,
    release,
  ],
  [
    'Claim',
    'resizing',
    status({ allocatedResourceStatuses: { storage: 'Growing' } }),
    status({ allocatedResourceStatuses: { storage: 'NodeResizePending' } }),
  ],
  ['Job', 'no labels', { type: 'merge', data: { metadata: { labels: null } } }],
  ['Volume', 'a phase', status({ phase: 'Available' })],
  [
    'Deployment',
    'counters',
    status({ replicas: 2, readyReplicas: 0, collisionCount: 0 }),
    status({ replicas: 0 }),
    conditions('Available'),
    via('status', everywhere),
  ],
  [
    'Deployment',
    'scale',
    spec({ replicas: 0 }),
    via('scale', { spec: { replicas: 4 } }),
    metadata({ annotations: { a: 'b' } }),
  ],
  [
    'Job',
    'counters',
    status({ active: 1, ready: 0, succeeded: 0, startTime: TIME }),
    via('status', everywhere),
  ],
  [
    'Widget',
    'pruning and defaults',
    status({
      phaze: 'Ready',
      closed: { a: 1 },
      extra: { a: { b: 1 } },
      conditions: [{ type: 'A', more: 1 }],
    }),
    status({ tier: null }),
    main({ other: 1, metadata: { other: 1 } }),
  ],
  [
    'Widget',
    'types',
    status({ ratio: 1, port: 'http', seenAt: TIME }),
    status({ ratio: '1' }),
    status({ port: true }),
    status({ counts: { a: 'b' } }),
    status({ tags: 'a' }),
    status({ seenAt: 'today' }),
  ],
  [
    'Widget',
    'constraints',
    status({ phase: 'Melted' }),
    status({ phase: '' }),
    status({ code: 'A' }),
    status({ code: 'abcdef' }),
    spec({ size: 0 }, 'merge'),
    spec({ size: null }, 'merge'),
    spec({ size: 2 }, 'merge'),
  ],
  [
    'Widget',
    'lists',
    status({ tags: ['a', 'a'] }),
    status({ conditions: [{ type: 'A' }, { type: 'A' }] }),
    status({ conditions: [{}] }),
    status({ tags: [], conditions: [{ type: 'B' }] }),
    status({ tags: [null] }),
  ],
  [
    'Widget',
    'the wrong resource',
    main({ status: { phase: 'Melted' } }),
    via('status', { ...everywhere, spec: { size: 0 } }),
    strategic({ phase: 'Ready' }),
  ],
  ['Widget', 'deletion', metadata({ finalizers: ['plain'] }), stageDeletes, userDeletes, release],
  [
    'Gadget',
    'no status subresource',
    main({ status: { phase: 'Ready' } }),
    status({ phase: 'Queued' }),
    json('add', '/status/code', { value: null }),
  ],
];
