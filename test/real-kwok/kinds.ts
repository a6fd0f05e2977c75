// The parts that generated sets are made of: for each kind an object, and the steps of a lifecycle as people write it.

export interface Step {
  name: string;
  /** Pairs of a jq path and the value that it must have. With no value, there must be nothing. */
  when: [path: string, value?: string][];
  /** Templates for `status`. The first works, and each of the others has a slip or a liberty that authors take. */
  writes: string[];
}

export interface Kind {
  object: { apiVersion: string; kind: string; [field: string]: unknown };
  crd?: object;
  steps: Step[];
  /** Templates for the main resource, which any Stage may send too. */
  extras: string[];
}

const metadata = { name: 'one', labels: { app: 'shop' } };
const containers = [{ name: 'app', image: 'example.com/app:1' }];
const template = { metadata: { labels: metadata.labels }, spec: { containers } };

const condition = (type: string, status = 'True') =>
  `{type: ${type}, status: "${status}", reason: Simulated, message: by KWOK, lastTransitionTime: {{ Now | Quote }}}`;
const conditions = (...types: string[]) => `conditions: [${types.map((type) => condition(type)).join(', ')}]`;
const statusOf = (type: string) => `.status.conditions[]? | select(.type == "${type}").status`;

/** The template that works, and a copy of it for each replacement. */
function varied(works: string, ...replacements: [string | RegExp, string][]): string[] {
  return [works, ...replacements.map(([right, wrong]) => works.replace(right, wrong))];
}

const LABELS = [
  'metadata: {labels: {seen: "yes"}}',
  'metadata: {annotations: {example.com/by: {{ Quote .metadata.name }}}}',
  'metadata: {labels: {app: null}}',
  'metadata: {labels: {seen: two words}}',
  'metadata: {annotations: {example.com/count: 3}}',
  'metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner}]}',
];

const containerStatuses = (state: string) => `containerStatuses:
{{- range .spec.containers }}
- {name: {{ .name }}, image: {{ Quote .image }}, ready: true, restartCount: 0, state: ${state}}
{{- end }}`;

const POD: Kind = {
  object: { apiVersion: 'v1', kind: 'Pod', metadata, spec: { containers, restartPolicy: 'Never' } },
  steps: [
    {
      name: 'address',
      when: [['.status.podIP']],
      writes: varied(
        'hostIP: {{ NodeIP }}\npodIP: {{ PodIP }}',
        ['{{ PodIP }}', '10.0.0.300'],
        ['{{ NodeIP }}', '{{ .spec.nodeName }}'],
        ['podIP: {{ PodIP }}', 'podIPs: [{ip: {{ PodIP }}}]'],
        [/$/, '\npodIPs: [{ip: {{ PodIP }}}]'],
        [/$/, '\nhostIPs: [{ip: 192.0.2.1}]'],
        [/$/, '\nqosClass: Guaranteed'],
        [/$/, '\nnominatedNodeName: Not_A_Name'],
      ),
    },
    {
      name: 'start',
      when: [
        ['.status.phase', 'Pending'],
        ['.status.hostIP', '10.0.0.1'],
      ],
      writes: varied(
        `phase: Running\n${conditions('Ready')}\n${containerStatuses('{running: {startedAt: {{ Now | Quote }}}}')}`,
        ['"True"', 'True'],
        ['type: Ready, ', ''],
        ['type: Ready', 'type: not ready'],
        ['Running', 'running'],
        ['phase', 'Phase'],
        ['restartCount: 0', 'restartCount: "0"'],
        ['restartCount: 0', 'restartCount: -1'],
        ['name: {{ .name }}', 'name: other'],
        [/$/, '\npodIP: {{ PodIP }}'],
      ),
    },
    {
      name: 'finish',
      when: [['.status.phase', 'Running']],
      writes: varied(
        `phase: Succeeded\n${containerStatuses('{terminated: {exitCode: 0, reason: Completed}}')}`,
        ['Succeeded', 'Failed\nreason: Evicted'],
        ['exitCode: 0', 'exitCode: {{ .metadata.annotations.code }}'],
        ['reason: Completed', 'finishedAt: yesterday'],
        [/$/, '\nconditions: [{type: Ready, $patch: delete}]'],
      ),
    },
    {
      name: 'restart',
      when: [['.status.phase', 'Succeeded'], ['.status.reason']],
      writes: varied(`reason: Restarted\n${containerStatuses('{waiting: {reason: CrashLoopBackOff}}')}`, [
        /\n.*/s,
        '',
      ]),
    },
  ],
  extras: [...LABELS, 'spec: {activeDeadlineSeconds: 60}', 'spec: {priority: 5}', 'status: {message: lost}'],
};

const NODE: Kind = {
  object: { apiVersion: 'v1', kind: 'Node', metadata, spec: {} },
  steps: [
    {
      name: 'boot',
      when: [[statusOf('Ready')]],
      writes: varied(
        `${conditions('Ready')}\ncapacity: {cpu: 8, memory: 32Gi}\naddresses: [{type: InternalIP, address: {{ NodeIP }}}]`,
        ['32Gi', '32GB'],
        ['cpu: 8', 'cpu: -8'],
        ['cpu: 8', 'cpu: 0.5, example.com/gpu: 2'],
        ['cpu: 8', 'pods: 1.5'],
        ['32Gi', '1024Mi'],
        ['capacity', 'allocatable'],
        ['type: InternalIP, ', ''],
        ['{{ NodeIP }}', '{{ PodIP }}'],
      ),
    },
    {
      name: 'run',
      when: [[statusOf('Ready'), 'True'], ['.status.phase']],
      writes: varied(
        'phase: Running\nnodeInfo: {kubeletVersion: fake}',
        ['fake', '1.34'],
        [/$/, '\ndaemonEndpoints: {kubeletEndpoint: {port: 10250}}'],
        [/$/, '\nallocatable:\n{{ YAML .status.capacity 1 }}'],
      ),
    },
    {
      name: 'fail',
      when: [
        ['.status.phase', 'Running'],
        [statusOf('Ready'), 'True'],
      ],
      writes: varied(`conditions: [${condition('Ready', 'False')}]`, ['Ready', 'DiskPressure']),
    },
  ],
  extras: [
    ...LABELS,
    'spec: {unschedulable: true}',
    'spec: {taints: [{key: example.com/down, effect: NoSchedule}]}',
    'spec: {taints: [{key: example.com/down, value: for now, effect: NoSchedule}]}',
    'spec: {taints: [{key: example.com/down}]}',
    'spec: {podCIDR: 10.1.0.0/24}',
  ],
};

const JOB: Kind = {
  object: {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata,
    spec: { template: { spec: { containers, restartPolicy: 'Never' } } },
  },
  steps: [
    {
      name: 'start',
      when: [['.status.startTime']],
      writes: varied('startTime: {{ Now | Quote }}\nactive: 1', ['1', '-1'], [/$/, '\nready: 2']),
    },
    {
      name: 'complete',
      when: [['.status.active | tostring', '1']],
      writes: varied(
        `active: 0\nsucceeded: 1\ncompletionTime: {{ Now | Quote }}\n${conditions('SuccessCriteriaMet', 'Complete')}`,
        ['active: 0\n', ''],
        [/completionTime.*\n/, ''],
        [/conditions.*/, ''],
        [/conditions.*/, conditions('Complete')],
        [/succeeded.*/s, `failed: 1\n${conditions('Failed')}`],
        [/succeeded.*/s, `failed: 1\n${conditions('FailureTarget', 'Failed')}`],
        [/$/, '\ncompletedIndexes: "0"'],
      ),
    },
  ],
  extras: [...LABELS, 'spec: {parallelism: 2}', 'spec: {completions: 5}'],
};

const DEPLOYMENT: Kind = {
  object: {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata,
    spec: { replicas: 3, selector: { matchLabels: metadata.labels }, template },
  },
  steps: [
    {
      name: 'scale',
      when: [['.status.replicas']],
      writes: varied(
        'replicas: {{ .spec.replicas }}\nobservedGeneration: {{ .metadata.generation }}',
        ['replicas:', 'readyReplicas:'],
        ['.spec.replicas', 'Quote .spec.replicas'],
        ['.spec.replicas', 'sub .spec.replicas 1'],
      ),
    },
    {
      name: 'ready',
      when: [['.status.replicas > 0', 'true'], [statusOf('Available')]],
      writes: varied(
        `readyReplicas: 3\navailableReplicas: 3\n${conditions('Available')}`,
        ['readyReplicas: 3\n', ''],
        [/$/, '\nupdatedReplicas: 4'],
        [/$/, '\nunavailableReplicas: -1'],
      ),
    },
  ],
  extras: [...LABELS, 'spec: {replicas: 5}', 'spec: {replicas: -1}', 'spec: {paused: true}'],
};

const SERVICE: Kind = {
  object: {
    apiVersion: 'v1',
    kind: 'Service',
    metadata,
    spec: { type: 'LoadBalancer', ports: [{ port: 80 }] },
  },
  steps: [
    {
      name: 'expose',
      when: [['.status.loadBalancer.ingress']],
      writes: varied(
        'loadBalancer: {ingress: [{ip: 192.0.2.7}]}',
        ['ip: 192.0.2.7', 'hostname: lb.example.com'],
        ['192.0.2.7', 'lb.example.com'],
        ['ip:', 'hostname:'],
        ['7', '7, ipMode: Direct'],
        [/$/, `\n${conditions('Ready')}`],
        [/$/, '\nconditions: [{type: Ready, status: "True"}]'],
      ),
    },
  ],
  extras: LABELS,
};

const CLAIM: Kind = {
  object: {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata,
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  },
  steps: [
    {
      name: 'bind',
      when: [['.status.phase', 'Pending']],
      writes: varied(
        'phase: Bound\naccessModes: {{ toJson .spec.accessModes }}\ncapacity: {storage: 1Gi}',
        ['1Gi', '-1Gi'],
        ['1Gi', '1 Gi'],
        ['toJson ', ''],
        [/$/, '\nallocatedResourceStatuses: {storage: Growing}'],
      ),
    },
    { name: 'lose', when: [['.status.phase', 'Bound']], writes: varied('phase: Lost', ['Lost', 'Pending']) },
  ],
  extras: [...LABELS, 'spec: {volumeName: pv-1}', 'spec: {resources: {requests: {storage: 500Mi}}}'],
};

const BACKUP_STATUS = {
  type: 'object',
  properties: {
    phase: { type: 'string', enum: ['Running', 'Done'] },
    percent: { type: 'integer', minimum: 0, maximum: 100 },
    startedAt: { type: 'string', format: 'date-time' },
    parts: { type: 'array', items: { type: 'string' }, 'x-kubernetes-list-type': 'set' },
  },
};

const BACKUP: Kind = {
  object: { apiVersion: 'example.com/v1', kind: 'Backup', metadata, spec: { size: 2 } },
  crd: {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'backups.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Backup', plural: 'backups' },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          subresources: { status: {} },
          schema: {
            openAPIV3Schema: {
              type: 'object',
              properties: {
                spec: { type: 'object', properties: { size: { type: 'integer' } } },
                status: BACKUP_STATUS,
              },
            },
          },
        },
      ],
    },
  },
  steps: [
    {
      name: 'begin',
      when: [['.status.phase']],
      writes: varied(
        'phase: Running\nstartedAt: {{ Now | Quote }}\npercent: 0',
        ['Running', 'Started'],
        ['{{ Now | Quote }}', 'now'],
        ['phase', 'state'],
        ['0', '0.5'],
      ),
    },
    {
      name: 'end',
      when: [['.status.phase', 'Running']],
      writes: varied(
        'phase: Done\npercent: 100\nparts: [a, b]',
        ['100', '{{ mul .spec.size 100 }}'],
        ['b]', 'a]'],
        ['phase: Done\npercent: 100', 'percent: {{ add .status.percent 25 }}'],
      ),
    },
  ],
  extras: [...LABELS, 'spec: {size: 3}', 'spec: {size: large}', 'spec: {colour: blue}'],
};

/** Pods and Nodes stand twice, since most Stages are theirs. */
export const KINDS = [POD, POD, NODE, NODE, JOB, DEPLOYMENT, SERVICE, CLAIM, BACKUP];
