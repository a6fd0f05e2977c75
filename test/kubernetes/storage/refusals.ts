// Writes near the edge of the API server's validation. No result is written down: the server gives it.
import { OBJECTS, OTHER_OBJECTS } from './objects.ts';

const patch =
  (root: string, subresource: string) =>
  (fields: object, type = 'merge') => ({
    type,
    subresource,
    data: JSON.parse(JSON.stringify({ [root]: fields })),
  });
const [status, spec, metadata] = [patch('status', 'status'), patch('spec', ''), patch('metadata', '')];
const json = (op: string, path: string, more = {}) => ({
  type: 'json',
  subresource: 'status',
  data: [{ op, path, ...more }],
});
const other = (kind: string) => OTHER_OBJECTS.find((one) => one.kind === kind);
const withSpec = (object, fields: object) => ({ ...object, spec: { ...object.spec, ...fields } });
const each = (name: string, ...values: unknown[]) => values.map((value) => status({ [name]: value }));

const [EARLY, LATE] = ['2026-01-01T00:00:00Z', '2026-01-02T00:00:00Z'];
const held = (...types: string[]) => types.map((type) => ({ type, status: 'True' }));
const complete = { conditions: held('SuccessCriteriaMet', 'Complete'), completionTime: LATE };
const failed = { conditions: held('FailureTarget', 'Failed') };
const ips = (...addresses: string[]) => addresses.map((ip) => ({ ip }));
const ingress = (one: object) => status({ loadBalancer: { ingress: [one] } });
const taints = (...items: object[]) =>
  spec({ taints: items.map((item) => ({ key: 'a', effect: 'NoSchedule', ...item })) });
const owner = { apiVersion: 'v1', kind: 'Node', name: 'a', uid: '1', controller: true };
const app = (state: object) => status({ containerStatuses: [{ name: 'app', state }] });
const restarts = [1, 0].flatMap((exitCode) => [app({ terminated: { exitCode } }), app({ running: {} })]);

const counts = [
  { replicas: -1 },
  { readyReplicas: 1 },
  { replicas: 2, readyReplicas: 3 },
  { replicas: 2, updatedReplicas: 3 },
  { replicas: 2, currentReplicas: 3 },
  { replicas: 2, fullyLabeledReplicas: 3 },
  { replicas: 2, readyReplicas: 1, availableReplicas: 2 },
  { replicas: 2, readyReplicas: 2, availableReplicas: 2, collisionCount: 2 },
  { replicas: 1 },
  { collisionCount: 1 },
  { numberReady: -1 },
  { numberReady: 5 },
  { observedGeneration: -1 },
].map((fields) => status(fields));

/** Each has a title, an object, and the writes to it in order. */
export const REFUSALS = [
  [
    'addresses',
    OBJECTS.Pod,
    status({ podIPs: [{}] }),
    status({ podIP: '10.0.0.2', podIPs: ips('10.0.0.2') }, 'strategic'),
    status({ podIP: '10.0.0.3', podIPs: ips('10.0.0.3') }, 'strategic'),
    ...each(
      'podIPs',
      ips('10.0.0.2', 'fd00::2'),
      ips('10.0.0.2', '10.0.0.2'),
      ips('10.0.0.2', '::ffff:1.2.3.4'),
    ),
    status({ hostIPs: ips('10.0.0.1') }),
    status({ hostIP: '10.0.0.1', hostIPs: ips('10.0.0.1') }),
    status({ hostIP: '10.0.0.9' }),
    status({ hostIPs: ips('10.0.0.1', '10.0.0.9') }),
  ],
  [
    'names',
    OBJECTS.Pod,
    ...each('conditions', held('Not Ready'), held('example.com/ready'), held('')),
    ...each('qosClass', 'Guaranteed', 'BestEffort'),
    ...each('nominatedNodeName', 'Node_1', 'node-1'),
  ],
  ...['Always', 'OnFailure', 'Never'].map((restartPolicy): [string, object, ...object[]] => [
    `restarts under ${restartPolicy}`,
    withSpec(OBJECTS.Pod, { restartPolicy }),
    ...restarts,
  ]),
  [
    'owners',
    OBJECTS.ConfigMap,
    ...[
      [{ ...owner, uid: undefined }],
      [{ ...owner, name: '' }],
      [owner, { ...owner, uid: '2' }],
      [owner],
    ].map((ownerReferences) => metadata({ ownerReferences })),
    patch('data', '')({ 'a/b': 'c' }),
  ],
  [
    'taints and ranges',
    OBJECTS.Node,
    ...[
      { value: '<no value>' },
      { value: 'b' },
      { key: 'a b' },
      { key: undefined },
      { effect: undefined },
    ].map((one) => taints(one)),
    taints({}, { value: 'b' }),
    taints({}, { effect: 'NoExecute' }),
    ...['10.0.1.0', '10.0.1.0/33', '10.0.1.0/24', '10.0.2.0/24'].map((podCIDR) => spec({ podCIDR })),
    ...['a', 'b'].map((providerID) => spec({ providerID })),
  ],
  [
    'amounts and addresses',
    OBJECTS.Node,
    ...each(
      'allocatable',
      { memory: '-2Gi' },
      { cpu: -0.5 },
      { cpu: '-0' },
      { pods: 1.5 },
      { 'a.b/gpu': '500m' },
      { cpu: 0.5 },
    ),
    ...each(
      'addresses',
      ...['a', 'b'].map((address) => [
        { type: 'Hostname', address },
        { type: 'Hostname', address: 'a' },
      ]),
    ),
  ],
  [
    'an ingress',
    OBJECTS.Service,
    ...['10.0.0.1', 'LB.example.com', 'lb.example.com'].map((hostname) => ingress({ hostname })),
    ingress({ hostname: 'a', ipMode: 'VIP' }),
    ingress({ ip: '10.0.0.1', ipMode: 'vip' }),
    ingress({ ip: '10.0.0.1' }),
  ],
  ['no load balancer', withSpec(OBJECTS.Service, { type: 'ClusterIP' }), ingress({ ip: '10.0.0.1' })],
  ['a phase', OBJECTS.Namespace, ...each('phase', 'Terminating', 'Active')],
  [
    'binding',
    OBJECTS.Claim,
    status({ capacity: { storage: '-1Gi' } }),
    ...['a', 'b'].flatMap((name) => [spec({ volumeName: name }), spec({ storageClassName: name })]),
    spec({ accessModes: ['ReadWriteMany'] }),
  ],
  ...[
    OBJECTS.Deployment,
    ...['ReplicaSet', 'StatefulSet', 'DaemonSet', 'ReplicationController'].map(other),
  ].map((workload): [string, unknown, ...object[]] => [
    'counts',
    workload,
    ...counts,
    spec({ replicas: -1 }),
  ]),
  [
    'success',
    OBJECTS.Job,
    status(complete),
    status({ active: 1, ready: 2 }),
    status({ active: 1, ready: 1, startTime: EARLY }),
    ...each('startTime', LATE, null),
    status({ completionTime: LATE }),
    status(complete),
    status({ ...complete, active: 0 }),
    status({ active: 0, ready: 0, succeeded: 1, failed: 1 }),
    ...['succeeded', 'failed'].flatMap((name) => each(name, 0)),
    ...[
      { conditions: held('Complete') },
      { completionTime: undefined },
      { completionTime: '2025-01-01T00:00:00Z' },
      { terminating: 1 },
      { completedIndexes: '0' },
      { conditions: held('SuccessCriteriaMet', 'Complete', 'FailureTarget') },
      {},
      { completionTime: '2027-01-01T00:00:00Z' },
    ].map((fields) => status({ ...complete, ...fields })),
    status({ conditions: null, completionTime: null }),
  ],
  [
    'failure',
    OBJECTS.Job,
    status({ startTime: EARLY, conditions: held('Failed') }),
    status({ startTime: EARLY, ...failed, completionTime: LATE }),
    status({ startTime: EARLY, conditions: held('FailureTarget') }),
    status({ conditions: held('Suspended') }),
    status({ conditions: held('Failed') }, 'strategic'),
  ],
  ['suspension', withSpec(OBJECTS.Job, { suspend: true }), ...each('startTime', EARLY, LATE, null)],
  [
    'indexes',
    withSpec(OBJECTS.Job, { completionMode: 'Indexed', completions: 3, parallelism: 3 }),
    ...each('completedIndexes', '0-3', '0-0', '1,0', 'all', '0-2', '0,2'),
    ...each('succeeded', 2, 1),
  ],
  [
    'numbers',
    OBJECTS.Widget,
    ...each('share', 0.3, 0.35, 0.7, 1.1, -0.1),
    ...each('small', 3_000_000_000),
    ...each('size', 'big', 5, 'x'),
    ...each('pair', [], ['a'], ['a', 'b', 'c']),
    ...each('choice', {}, { a: '1' }, { b: '1' }),
  ],
  [
    'formats',
    OBJECTS.Widget,
    ...each('uuid', 'c0ffee00000040008000000000000000', 'c0ffee00'),
    ...each('duration', '1h30m', '3 days', '0', '30', 'PT5M', 'soon', '5x'),
    ...each('cidr', '10.0.0.0/8', '10.0.0.0', 'fd00::/64', '10.0.0.0/33'),
    ...each('mac', '00:1a:2b:3c:4d:5e', '00-1A-2B-3C-4D-5E', '001a.2b3c.4d5e', '00:1a', '00:1a:2b:3c:4d:5g'),
    ...each('uri', 'https://example.com/a', '/a', 'example.com', 'kwok://a', ''),
    ...each('hostname', 'example.com', 'web', 'web-0', 'a-b', 'web-0.example.com', 'a_b', '10.0.0.1'),
    ...each('ipv4', '10.0.0.1', '010.0.0.1', '::1', '10.0.0'),
    ...each('date', '2026-01-01', '2026-02-30'),
    ...each('email', 'a@example.com', 'a'),
  ],
  [
    'the end of a list',
    OBJECTS.Widget,
    status({ tags: ['a'] }),
    ...['-', 'length', '0'].map((last) => json('replace', `/status/tags/${last}`, { value: 'b' })),
    json('remove', '/status/tags/-'),
    json('copy', '/status/ratio', { from: '/status/tags/length' }),
  ],
];

const { Pod, Service, Claim, Volume, Deployment, Job, ConfigMap } = OBJECTS;
const [container] = Pod.spec.containers;

/** New objects, as an apply sends them. */
export const CREATES = [
  ...Object.values(OBJECTS),
  ...[Pod, Service, Claim, Volume, Deployment, Job, OBJECTS.Node].map((object) => ({ ...object, spec: {} })),
  ...[[{ name: 'a' }], [{ image: 'a' }], [container, container]].map((containers) =>
    withSpec(Pod, { containers }),
  ),
  { ...Service, spec: { clusterIP: 'None' } },
  withSpec(Claim, { resources: {} }),
  withSpec(Volume, { capacity: undefined }),
  withSpec(Deployment, { selector: { matchLabels: { app: 'other' } } }),
  withSpec(Job, { template: { spec: { containers: [container] } } }),
  ...['Upper', 'a.b', 'a-'].flatMap((name) =>
    [ConfigMap, Service].map((object) => ({ ...object, metadata: { name } })),
  ),
];
