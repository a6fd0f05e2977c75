import { describe, expect, it } from 'vitest';
import { Budget, withBudget } from '../../../../src/core/budget.ts';
import {
  APPLY,
  BACKUP,
  check,
  CLAIM,
  DEPLOYMENT,
  finding,
  findings,
  JOB,
  JSON_PATCH,
  METADATA,
  NODE,
  SERVICE,
  SPEC,
  WHOLE,
  WIDGET,
} from './support.ts';

/** A status for each container, with these lines after its name. */
const statuses = (lines) =>
  `containerStatuses:\n{{- range .spec.containers }}\n- name: {{ .name }}\n${lines}\n{{- end }}`;
const secret = (lines) => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ .metadata.name }}\n${lines}`;

function findsOne(rule, rows) {
  it.each(rows)('%j: %s', (text, level, words, options?) => {
    expect(findings(text, options)).toEqual([finding(`${level} ${rule}`, words)]);
  });
}

describe('output that is not YAML', () => {
  findsOne('template-yaml', [
    ['\n\n  phase: Failed\n  reason: Evicted\n', 'deny', '4:9: not YAML'],
    ['phase: Failed\n\treason: {{ .metadata.name }}', 'deny', 'a tab'],
    ['message: "{{ Quote .metadata.name }}"', 'deny', 'prints quotes of its own'],
    ['message: "{{ toJson .metadata.labels }}"', 'warn', 'prints quotes of its own'],
    ['message: "{{ join "," .metadata.finalizers | Quote }}"', 'deny', 'prints quotes of its own'],
    ['message: Error: {{ .metadata.name }} died', 'deny', 'put it in quotes'],
    ['message: {{ if .spec.nodeName }}{{ else }}[{{ end }}', 'warn', 'never closed'],
    ['message: {{ Quote .metadata.name }}{{ trim .status.reason }}', 'warn', 'already ended'],
    ['message: "{{ YAML (dict "a" 1) }}"', 'warn', 'not YAML'],
    ['message: {{ printf "exit: %s" .metadata.name }}', 'deny', 'Quote'],
    ['phase: Failed\nmessage: {{- .metadata.name }}', 'deny', 'space after the colon'],
    ['startTime: {{ Now -}}\nphase: Running', 'deny', 'two lines are joined'],
    [
      '{{ if .spec.hostNetwork -}}\nreason: Host\n{{- end -}}\nphase: Running',
      'warn',
      'two lines are joined',
    ],
    [
      `${statuses('  ready: true').replace('end }}', 'end -}}')}\nphase: Running`,
      'warn',
      'two lines are joined',
    ],
    ['podIPs:\n{{ range .spec.containers -}}\n- ip: {{ PodIP }}\n{{- end }}', 'warn', 'two lines are joined'],
    [statuses('   ready: true'), 'warn', '4:9'],
    [statuses(' ready: true'), 'warn', '4:2'],
    ['phase: Failed\n{{ if .spec.hostNetwork }}\n  reason: Host\n{{ end }}', 'warn', '3:9'],
    ['capacity: {{ YAML .status.allocatable }}', 'warn', 'prints several lines', NODE],
    ['accessModes:\n  {{ YAML .spec.accessModes }}', 'warn', 'prints several lines', CLAIM],
    ['startTime: {{ `{{ Now }}` }}', 'deny', 'escaped for Helm'],
    ['a: {{ .spec.a }} b: 1', 'deny', '', WIDGET],
    ['{"phase": "Running" "reason": {{ Quote .metadata.name }}}', 'deny', '","'],
  ]);

  it('still gives the other mistakes', () => {
    const text = [
      'phase: Runing',
      'conditons:',
      '- {type: Ready, status: True}',
      'containerStatuses:',
      '{{ range .spec.containers }}',
      '- name: {{ .Name }}',
      '   ready: "yes"',
      '{{ end }}',
    ].join('\n');
    expect(findings(text)).toEqual([
      finding('warn patch-enum', '1:8'),
      finding('warn patch-field', '2:1'),
      finding('warn patch-value', '3:25'),
      finding('warn template-field', '6:12'),
      finding('deny template-yaml', '7:9'),
      finding('deny patch-value', '7:11'),
    ]);
  });
});

describe('a field that the kind lacks', () => {
  findsOne('patch-field', [
    ['podIp: {{ PodIP }}', 'warn', 'did you mean podIP?'],
    [statuses('  waiting: {reason: BackOff}'), 'warn', 'nest it under state'],
    [
      statuses('  state:\n    terminated:\n    exitCode: 1\n    finishedAt: {{ Now }}'),
      'warn',
      'nest it under terminated',
    ],
    [statuses('  phase: Running'), 'warn', 'outdent it'],
    [
      '{{ if .spec.hostNetwork }}\nhostIP: a\n{{ else if .spec.hostPID }}\nhostIp: b\n{{ else }}\nhostIP: c\n{{ end }}',
      'warn',
      '4:1',
    ],
    [
      '{{ define "c" }}- {type: Ready, state: "True"}{{ end }}conditions:\n{{ template "c" }}',
      'warn',
      '1:33',
    ],
    ['{{ dict "replica" .spec.replicas | toJson }}', 'warn', 'did you mean replicas?', DEPLOYMENT],
    ['conditions:\n- status: "True"\ntype: Ready', 'warn', 'nest it under conditions'],
    [
      statuses('  state:\n    terminated:\n    reason: A\n    exitCode: 1'),
      'warn',
      'nest it under terminated',
    ],
    ['success: 1', 'warn', 'JobStatus', JOB],
    ['ingress:\n- ip: 10.0.0.1', 'warn', 'nest it under loadBalancer', SERVICE],
    ['capacity:\n{{ YAML .spec.resources.requests }}', 'warn', 'land beside capacity', CLAIM],
    ['capacity:\n  {{ YAML .status.allocatable }}', 'warn', 'land beside capacity', NODE],
    ['metadata:\n  labels: {a: b}', 'warn', 'already under metadata', METADATA],
    ['label: {a: b}', 'warn', 'did you mean labels?', { ...WIDGET, ...METADATA }],
    ['Phase: Done', 'warn', 'did you mean phase?', BACKUP],
    ['conditions:\n- $patch: replace', 'warn', 'only a strategic patch', JOB],
    [secret('stringdata: {a: b}'), 'warn', 'did you mean stringData?', APPLY],
    ['- {op: add, path: /podIp, value: a}', 'warn', 'write /podIP', JSON_PATCH],
    ['- {op: add, path: /status/phase, value: Running}', 'warn', 'write /phase', JSON_PATCH],
    [
      '- {op: add, path: /conditions/-, value: {type: A, staus: "True"}}',
      'warn',
      'did you mean status?',
      JSON_PATCH,
    ],
  ]);
});

describe('a value of the wrong type or format', () => {
  findsOne('patch-value', [
    ['conditions:\n- type: Ready\n  status: True', 'deny', 'write "True"'],
    [
      'conditions:\n- type: Ready\n  status: false\n{{ range .spec.readinessGates }}\n- type: A\n{{ end }}',
      'deny',
      'write "False"',
    ],
    [
      'conditions:\n- type: Ready\n  status: {{ ternary "True" "False" (empty .spec.hostNetwork) }}',
      'warn',
      'Quote',
    ],
    [
      'conditions:\n- type: Ready\n  status: {{ if .spec.hostNetwork }}True{{ else }}Unknown{{ end }}',
      'warn',
      '"True"',
    ],
    [
      'conditions:\n{{ range NodeConditions }}\n- type: A\n  status: {{ .status }}\n{{ end }}',
      'warn',
      'Quote',
      NODE,
    ],
    ['conditions:\n  type: Ready', 'deny', 'start each item'],
    [statuses('  restartCount: "0"'), 'deny', 'write 0'],
    [statuses('  state: running'), 'deny', 'state is a map'],
    [statuses('  state:\n  - running: {}'), 'deny', 'with no "- "'],
    ['podIPs:\n- {{ PodIP }}', 'warn', 'an item of podIPs is a map'],
    ['podIPs: {{ PodIP | Quote }}', 'deny', 'podIPs is a list'],
    ['podIPs: {{ PodIPsWith "n" false "u" "a" "b" | toJson }}', 'warn', 'an item of podIPs is a map'],
    ['startTime: {{ now }}', 'deny', 'is not an RFC 3339 time'],
    ['startTime: {{ now | quote }}', 'deny', 'is not an RFC 3339 time'],
    ['startTime: {{ now | date "2006-01-02 15:04:05" }}', 'warn', 'is not an RFC 3339 time'],
    ['startTime: {{ now | unixEpoch }}', 'warn', 'as a number'],
    [
      '{{ $now := now }}startTime: {{ $now }}\nconditions:\n- type: A\n  lastProbeTime: {{ $now }}',
      'deny',
      '1:29',
    ],
    [
      '{{ range .spec.containers }}{{ if .tty }}\n- name: a{{ else }}\n- name: b{{ end }}{{ end }}',
      'warn',
      'status is a map',
    ],
    ['startTime: now', 'deny', '"now" is not'],
    ['startTime: {{ .status.startTime | default "" | Quote }}', 'warn', 'is not an RFC 3339 time'],
    ['phase:Running', 'deny', 'a space after each colon'],
    ['- {op: add, path: /phase, value: Running}', 'deny', 'set type: json'],
    ['capacity: {memory: 8GB}', 'deny', 'is not a quantity', NODE],
    ['capacity:\n  memory: {{ .metadata.labels.memory }}GB', 'warn', 'is not a quantity', NODE],
    ['nodeInfo: {kubeletVersion: 1.30}', 'deny', 'write "1.30"', NODE],
    ['unschedulable: "true"', 'deny', 'write true', { ...NODE, ...SPEC }],
    ['replicas: {{ .spec.replicas | Quote }}', 'deny', 'no quotes', DEPLOYMENT],
    ['replicas: "{{ .spec.replicas }}"', 'deny', 'no quotes', DEPLOYMENT],
    ['succeeded: true', 'deny', 'a whole number', JOB],
    ['succeeded: 1.5', 'deny', 'a whole number', JOB],
    ['succeeded: 3000000000', 'deny', 'of 32 bits', JOB],
    ['completedIndexes: 0', 'deny', 'write "0"', JOB],
    ['accessModes: ReadWriteOnce', 'deny', 'is a list', CLAIM],
    ['accessModes: {{ .spec.accessModes | Quote }}', 'deny', 'is a list', CLAIM],
    ['capacity: {{ .spec.resources.requests.storage }}', 'warn', 'is a map', CLAIM],
    ['labels: {ready: true}', 'deny', 'write "true"', METADATA],
    ['annotations:\n  count: {{ len .spec.containers }}', 'deny', 'Quote', METADATA],
    ['labels:\n  at: {{ Now | Quote }}', 'warn', 'is not a label value', METADATA],
    ['bytes: {{ .spec.size }}Mi', 'warn', 'a whole number', BACKUP],
    ['bytes: {{ .metadata.name }}', 'warn', 'a whole number', BACKUP],
    ['status: [a]', 'deny', 'status is a string, and this is a list', BACKUP],
    ['finishedAt: 2026-01-01', 'deny', 'is not an RFC 3339 time', BACKUP],
    [secret('data: {password: hunter-2}'), 'deny', 'b64enc', APPLY],
    [secret('data:\n  user: admin-{{ .metadata.name }}'), 'warn', 'b64enc', APPLY],
    [secret('data:\n  user: {{ .metadata.uid }}'), 'warn', 'b64enc', APPLY],
    ['apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {port: 80}', 'deny', 'write "80"', APPLY],
    [
      'apiVersion: coordination.k8s.io/v1\nkind: Lease\nmetadata: {name: a}\nspec:\n  renewTime: {{ Now }}',
      'warn',
      'six',
      APPLY,
    ],
    ['- {op: add, path: /labels/a, value: 1}', 'deny', 'write "1"', { ...JSON_PATCH, ...METADATA }],
    ['- {op: add, path: /conditions, value: {type: A}}', 'deny', 'is a list', JSON_PATCH],
  ]);

  findsOne('template-bare-collection', [
    ['accessModes: {{ .spec.accessModes }}', 'warn', '[a b]', CLAIM],
    ['capacity:\n  {{ .status.allocatable }}', 'warn', 'map[a:b]', NODE],
    ['seen: {{ .metadata.labels }}', 'warn', 'toJson', WIDGET],
  ]);

  findsOne('patch-enum', [
    ['phase: Completed', 'warn', 'Succeeded'],
    ['conditions:\n- {type: Ready, status: "true"}', 'warn', 'write "True"'],
    ['phase: {{ .metadata.labels.phase | default "running" }}', 'warn', 'write Running'],
    [
      '{{ $p := "Running" }}{{ if .spec.hostPID }}{{ $p = "Faild" }}{{ end }}phase: {{ $p | Quote }}',
      'warn',
      'Failed',
    ],
    ['addresses:\n- {type: InternalIp, address: a}', 'warn', 'write InternalIP', NODE],
    ['phase: bound', 'warn', 'write Bound', CLAIM],
    ['phase: Finished', 'deny', 'refuses it', BACKUP],
    ['{{ if .spec.paused }}phase: Paused{{ end }}', 'warn', 'refuses it', BACKUP],
    ['taints:\n- {key: a, effect: NoScheduling}', 'deny', 'write NoSchedule', { ...NODE, ...SPEC }],
    ['taints:\n- {key: a, effect: SomethingNewer}', 'warn', 'NoExecute', { ...NODE, ...SPEC }],
  ]);
});

describe('what the API server validates', () => {
  findsOne('patch-value', [
    ['podIP: ${PodIP}', 'warn', 'not an IP address'],
    ['loadBalancer:\n  ingress:\n  - ip: {{ .metadata.name }}.lb', 'warn', 'not an IP address', SERVICE],
    ['labels:\n  my label: a', 'warn', 'not a valid key', METADATA],
    [
      'apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ .metadata.name }}_a',
      'warn',
      'is not a valid name',
      APPLY,
    ],
    ['status: {{ list "a" }}', 'warn', 'this is a list', BACKUP],
    [secret('data:\n  a: key of {{ .metadata.name }}'), 'warn', 'not base64', APPLY],
    ['startTime: {{ now | htmlDate }}', 'warn', 'not an RFC 3339 time'],
    ['podIPs:\n- {{ PodIP }}', 'warn', 'under the key ip'],
  ]);
  findsOne('patch-enum', [
    ['conditions:\n- type: Completed', 'warn', 'write Complete', JOB],
    ['conditions:\n- type: Ready\n  status: {{ empty .spec.nodeName | Quote }}', 'warn', 'write "True"'],
  ]);
  findsOne('patch-missing-field', [
    ['taints:\n- key: a', 'warn', 'requires effect', { ...NODE, ...SPEC }],
    [secret('  ownerReferences:\n  - {apiVersion: v1, kind: Pod, name: a}'), 'warn', 'requires uid', APPLY],
  ]);
  findsOne('kind-not-served', [
    ['apiVersion: v1\nkind: Job\nmetadata: {name: a}', 'warn', 'apiVersion: batch/v1', APPLY],
  ]);
});

describe('what is lost or left out', () => {
  findsOne('template-later-document', [[secret(`---\n${secret('')}`), 'warn', '5:1: KWOK ignores', APPLY]]);
  findsOne('patch-repeated-key', [
    ['conditions: [{type: A}]\nconditions: [{type: B}]', 'warn', '2:1: "conditions" is written twice'],
    ['conditions:\n- type: A\n  type: B', 'warn', 'start each item'],
  ]);
  findsOne('spec-ignored', [
    ['labels: {a: b}', 'warn', '"labels"', { ...DEPLOYMENT, root: 'metadata' }],
    [
      '- {op: add, path: /metadata/annotations/a, value: b}',
      'warn',
      '"annotations"',
      { ...BACKUP, ...JSON_PATCH, root: '' },
    ],
  ]);
  findsOne('patch-field', [
    ['allocatable:\ncpu: 1', 'warn', 'nest it under allocatable', NODE],
    ['taints: []', 'warn', 'it belongs under spec', NODE],
  ]);
  findsOne('patch-repeated-key', [
    [
      '{{ range .spec.containers }}\ncontainerStatuses:\n- name: {{ .name }}\n{{ end }}',
      'warn',
      'move the key above',
    ],
    [
      'parts:\n{{ range $p := .spec.parts }}\n  name: {{ $p.name }}\n  size: {{ $p.size }}\n{{ end }}',
      'warn',
      '"name"',
      WIDGET,
    ],
  ]);

  findsOne('patch-missing-field', [
    ['conditions:\n- status: "True"', 'warn', 'by its type'],
    ['conditions:\n- type: Ready\n- status: "True"', 'warn', '3:3'],
    ['containers:\n- image: nginx', 'warn', 'by its name', SPEC],
    ['conditions:\n- {type: Ready, status: "True"}', 'warn', 'requires reason in', BACKUP],
    ['apiVersion: v1\nkind: ConfigMap\nmetadata: {labels: {a: b}}', 'warn', 'has no name', APPLY],
  ]);

  findsOne('template-status-level', [
    ['status:\n  startTime: {{ Now }}', 'deny', 'sets status.status'],
    ['{{ $a := 1 }}\n  # note\n  "status": {}', 'deny', '3:3', { type: 'merge' }],
    ['status:\n{{ if . }}  reason: A\n{{ else if . }}  reason: B{{ end }}', 'deny', ''],
    ['{{ if . }}\nreason: A\n{{ else }}\nstatus: {}\n{{ end }}', 'warn', ''],
    ['status: {ready: true}', 'warn', '', WIDGET],
    ['podIP: {{ PodIP }}\nphase: Running', 'deny', 'lands outside the status', { root: '' }],
    ['ready: true', 'warn', '', { ...WIDGET, root: '' }],
  ]);

  findsOne('status-ignored', [
    ['metadata: {labels: {a: b}}\nstatus: {phase: Nope}', 'warn', '2:1', { ...BACKUP, ...WHOLE }],
    ['- {op: add, path: /status/phase, value: Running}', 'warn', '', { ...JSON_PATCH, ...WHOLE }],
  ]);

  findsOne('spec-ignored', [['spec: {unschedulable: true}', 'warn', '', { ...NODE, root: '' }]]);

  findsOne('template-json-patch', [
    ['op: add\npath: /a', 'deny', 'start each operation', JSON_PATCH],
    ['text', 'deny', '', JSON_PATCH],
    ['{{ if . }}op: add{{ end }}', 'warn', '', JSON_PATCH],
    ['- {op: set, path: /reason, value: A}', 'deny', 'replace', JSON_PATCH],
    ['- {op: move, path: /reason}', 'deny', 'has no from', JSON_PATCH],
    ['- {path: /reason, value: A}', 'deny', 'has no op', JSON_PATCH],
    ['- {op: add, path: reason, value: A}', 'warn', 'write /reason', JSON_PATCH],
    ['- {op: add, path: /conditions/Ready/status, value: A}', 'deny', 'write an index', JSON_PATCH],
    ['- {op: add, path: /labels/a.io/b, value: c}', 'deny', 'a.io~1b', { ...JSON_PATCH, ...METADATA }],
  ]);

  findsOne('template-apply-kind', [
    [
      'apiVersion: v1\nmetadata:\n  name: a\n  ownerReferences:\n  - {apiVersion: v1, kind: Pod, name: a, uid: b}',
      'deny',
      'has no kind',
      APPLY,
    ],
    ['metadata:\n  name: a\n{{ if . }}data: {}\n{{ end }}', 'deny', '', APPLY],
    ['# nothing', 'deny', '', APPLY],
    [`{{ if .spec.hostPID }}\n${secret('{{ end }}')}`, 'warn', '', APPLY],
  ]);
});

describe('what works gets no finding', () => {
  it.each([
    // Conditions that depend on each other.
    ['phase: {{ if .spec.hostPID }}Running{{ end }}{{ if not .spec.hostPID }}Failed{{ end }}'],
    ['{"podIPs": [{{ range $i, $c := .spec.containers }}{{ if $i }},{{ end }}{"ip": "a"}{{ end }}]}'],
    [
      'podIPs: [{{ range $i, $c := .spec.containers }}{ip: a}{{ if lt (add1 $i) (len $.spec.containers) }}, {{ end }}{{ end }}]',
    ],
    ['podIPs: {{ range $i, $c := .spec.containers }}{{ if eq $i 0 }}[{{ else }},{{ end }}{ip: a}{{ end }}]'],
    [
      '{{ range $i, $c := .spec.containers }}{{ if eq $i 0 }}\ncontainerStatuses:{{ end }}\n- name: {{ .name }}{{ end }}',
    ],
    ['reason: A\n{{ if .spec.volumes }}podIPs:{{ end }}\n{{ range .spec.volumes }}- ip: a\n{{ end }}'],
    ['podIPs:{{ range .spec.volumes }}\n- ip: 10.0.0.2{{ end }}{{ if not .spec.volumes }} []{{ end }}'],
    ['podIPs:{{ if not .spec.volumes }} []{{ end }}{{ range .spec.volumes }}\n- ip: 10.0.0.2{{ end }}'],
    ['podIPs:{{ range .spec.volumes }}\n- ip: 10.0.0.2{{ else }} []{{ end }}'],
    ['conditions:\n{{ if .spec.hostPID }}- type: A{{ else }}- type: B{{ end }}\n  status: "True"'],
    ['{{ if .spec.hostPID }}reason: A{{ else }}{{ fail "no" }}: : :{{ end }}'],
    // A key again, to no harm.
    ['phase: Pending\nphase: Running'],
    ['phase: 1\nphase: Running'],
    ['phase: 1\n{{ if .spec.hostPID }}phase: Running{{ else }}phase: Failed{{ end }}'],
    ['{{ $now := Now }}{{ range .spec.containers }}\nstartTime: {{ $now }}\n{{ end }}'],
    ['{{ range .status.podIPs }}\npodIP: {{ .ip }}\n{{ break }}{{ end }}'],
    ['{{ range .status.conditions }}{{ if eq .type "Ready" }}\nreason: {{ .reason }}\n{{ end }}{{ end }}'],
    [
      '{{ range .status.conditions }}{{ if ne .type "Ready" }}{{ continue }}{{ end }}\nreason: {{ .reason }}\n{{ end }}',
    ],
    ['{{ range slice .status.podIPs 0 1 }}\npodIP: {{ .ip }}\n{{ end }}'],
    [
      'labels:\n{{ range $k, $v := .metadata.labels }}\n  {{ $k }}: {{ $v }}\n  a.io/{{ $k }}: b\n{{ end }}',
      METADATA,
    ],
    ['message: {{ range .spec.containers }}{{ .name }} {{ end }}'],
    // Values.
    ['startTime: {{ now | Quote }}\nreason: {{ .metadata.name }}\nmessage: "ports {{ .spec.containers }}"'],
    ['startTime: {{ now | date "2006-01-02T15:04:05Z07:00" }}'],
    ['startTime: {{ now.UTC.Format "2006-01-02T15:04:05.000Z" | quote }}'],
    ['startTime: {{ now | date "2006-01-02" }}T00:00:00Z'],
    ['startTime: 2026-01-{{ randInt 10 28 }}T00:00:00+01:00'],
    ['startTime: {{ or .status.startTime Now | toJson }}\nphase: ""\nreason: null\nconditions:'],
    [
      'reason: !!str {{ .metadata.generation }}\nmessage: >-\n  on {{ .spec.nodeName }}:\n  {{ .metadata.name }}',
    ],
    ['reason: exit-{{ len .spec.containers }}\nmessage: {{ len .spec.containers }} containers'],
    [
      '{{ $p := "none" }}{{ if .spec.hostPID }}{{ $p = "Failed" }}{{ else }}{{ $p = "Running" }}{{ end }}phase: {{ $p }}',
    ],
    ['{{ $p := .metadata.labels.phase | default "none" }}{{ if ne $p "none" }}phase: {{ $p }}{{ end }}'],
    [
      'capacity: {cpu: 1.5, memory: 1e9, pods: "110", a: {{ len .status.images }}Gi, b: {{ .metadata.labels.b }}}',
      NODE,
    ],
    ['replicas: &n {{ .spec.replicas }}\nreadyReplicas: *n\nupdatedReplicas: 1.0', DEPLOYMENT],
    ['replicas: {{ .metadata.labels.n }}\nreadyReplicas: {{ .spec.replicas | toString }}', DEPLOYMENT],
    ['replicas: {{ .metadata.name | trimPrefix "web-" }}\nreadyReplicas: {{ printf "%d" 1 }}', DEPLOYMENT],
    ['conditions:\n- &a {type: A, status: "True"}\n- <<: *a\n  type: B\n- {<<: *a}'],
    ['ratio: {{ divf 1 3 }}\nfinishedAt: 2026-01-01t00:00:00z\ndetails: {a: [1]}\nstatus: fine', BACKUP],
    ['status: Ready\nconditions: [{a: 1}]', WIDGET],
    // Whole collections, and text that is not followed.
    ['capacity:\n{{ YAML .status.allocatable 1 }}\nallocatable: {{ YAML .status.capacity 1 }}', NODE],
    ['capacity:{{ YAML .status.allocatable | trim | nindent 2 }}\n  pods: 1', NODE],
    ['{{ YAML .status }}\nphase: Running'],
    ['reason:\n{{ YAML (omit .status "conditions") }}'],
    ['conditions:\n{{- range .status.conditions }}\n- {{ YAML . 1 }}\n  reason: A\n{{- end }}'],
    ['conditions:\n{{ YAML .status.conditions }}\n- type: A'],
    ['conditions: {{ append .status.conditions (dict "type" "A") | toJson }}'],
    ['conditions: {{ list }}\npodIPs: {{ toPrettyJson .status.podIPs }}'],
    ['conditions:\n{{ .metadata.annotations.conditions }}\n  reason: A\nphase: Running'],
    ['conditions: {{ .metadata.annotations.conditions }}'],
    [
      '{{ $s := "" }}{{ range .spec.containers }}{{ $s = printf "%s\\n- name: %s" $s .name }}{{ end }}containerStatuses:{{ $s }}\n  ready: true',
    ],
    ['conditions:\n- type: A\n{{ repeat 2 " " }}status: "True"'],
    ['{{ .spec.key }}:\n  status: a\n{{ YAML .spec.more 1 }}\n  b: 1', WIDGET],
    ['phase: Running\n---\n# nothing\n---'],
    // Directives, other patches and applies.
    ['$retainKeys: [phase]\nconditions:\n- {type: A, $patch: delete}\npodIPs:\n- $patch: replace\n- {}'],
    ['conditions:\n- status: "True"', { type: 'merge' }],
    ['spec: {replicas: 1}\nstatus: {selector: a}', { ...DEPLOYMENT, root: '', subresource: 'scale' }],
    ['anything: 1', { root: 'stauts' }],
    ['status: {}', { type: 'unheard of' }],
    ['data: {a: b}', { kind: 'ConfigMap', ...WHOLE }],
    [
      '- {op: remove, path: /conditions/0}\n- {op: test, path: /phase, value: 1}\n- {op: add, path: "", value: {}}',
      JSON_PATCH,
    ],
    [
      '{{ range $i, $c := .status.conditions }}\n- {op: add, path: /conditions/{{ $i }}/reason, value: A}\n{{ end }}',
      JSON_PATCH,
    ],
    ['- {op: add, path: /labels/a.io~1b, value: c}', { ...JSON_PATCH, ...METADATA }],
    ['{{ toJson .spec.ops }}', { ...WIDGET, ...JSON_PATCH }],
    ['# ops\n{{- YAML .spec.op 0 }}\n  path: /a', { ...WIDGET, ...JSON_PATCH }],
    ['- op: add\n  path: /a\n  value:\n{{ YAML .spec.value 2 }}', { ...WIDGET, ...JSON_PATCH }],
    [secret('data:\n  a: {{ b64enc "b" }}\n  c: YQ==\nstringData: {d: e-f}'), APPLY],
    [
      'apiVersion: v1\n{{ if . }}kind: Secret{{ else }}kind: ConfigMap{{ end }}\nmetadata: {generateName: a}',
      APPLY,
    ],
    ['apiVersion: v1\n{{- YAML .spec.rest | nindent 0 }}', { ...WIDGET, ...APPLY }],
    ['- {op: test, path: /status/phase, value: Running}', { ...WHOLE, ...JSON_PATCH }],
    [
      'apiVersion: v1\nkind: Secret\nmetadata:\n  labels: {}\n  {{ with .metadata.name }}name: {{ . }}{{ end }}',
      APPLY,
    ],
    ['conditions: []\n{{ if .spec.nodeName }}\nconditions: [{type: A}]\n{{ end }}'],
    ['podIP: fd00::{{ len .spec.containers }}\npodIPs: [{ip: "::1"}]'],
    ['labels: {"not a key": null}\nownerReferences: [{uid: a, controller: false}]', METADATA],
    ['annotations: {a: b}', { ...DEPLOYMENT, root: 'metadata' }],
    [
      'conditions:\n{{ range list (list "A" "True") (list "B" "False") }}\n- {type: {{ index . 0 }}, status: "{{ index . 1 }}"}\n{{ end }}',
    ],
    [
      '{{ $end := ternary (list "Failed" "Error") (list "Succeeded" "Completed") true }}phase: {{ index $end 0 }}',
    ],
    ['{{ define "d" }}{{ if .at }}startTime: {{ .at }}{{ end }}{{ end }}{{ template "d" dict "at" false }}'],
    ['phase: Done\nstatus: {code: 200}', WIDGET],
    ['message: labels={{ toJson .metadata.labels }} and {{ toJson (dict "a" 1) }}'],
    ['startTime: {{ dig "status" "startTime" "" . | default Now | Quote }}'],
    ['{{ $none := false }}message: {{ or $none "a" }}'],
    ['out: [{{ coalesce "" }}, 1]', WIDGET],
    ['{{ $t := or .status.startTime "" }}startTime: {{ ternary Now $t (empty $t) | Quote }}'],
    ['{{ $t := or .status.startTime "never" }}{{ if .status.startTime }}startTime: {{ $t }}{{ end }}'],
    ['apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: "a:B"}', APPLY],
    ['apiVersion: v1\nkind: Node\nmetadata: {name: a}\nstatus: {phase: Running}', APPLY],
  ])('%j', (text, options?) => {
    expect(findings(text, options)).toEqual([]);
  });
});

describe('the work is linear in the text', () => {
  function stepsFor(text) {
    const budget = new Budget({ steps: 1e9, bytes: 1e9 });
    withBudget(budget, () => check(text));
    return 1e9 - budget.steps + (1e9 - budget.bytes);
  }

  const each = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

  it.each([
    [
      'nested ranges',
      (n) =>
        each(n, () => `${'{{ range $.spec.containers }}\nreason: a'.repeat(30)}${'{{ end }}'.repeat(30)}`),
    ],
    [
      'a long else-if chain',
      (n) => `{{ if . }}${each(n * 20, (i) => `\nnope${i}: 1{{ else if . }}`)}{{ end }}`,
    ],
    [
      'conditions in a row',
      (n) => each(n * 20, (i) => `{{ if . }}\nnope${i}: 1{{ else }}\nphase: ${i}{{ end }}`),
    ],
    [
      'templates that each run the next twice',
      (n) =>
        `${each(n * 20, (i) => `{{ define "${i}" }}{{ template "${i + 1}" . }}{{ template "${i + 1}" . }}{{ end }}`)}{{ template "0" . }}`,
    ],
    [
      'a variable that doubles',
      (n) => `{{ $a := "ab" }}${each(n * 20, () => '{{ $a = printf "%s%s" $a $a }}{{ $a }}')}`,
    ],
    [
      'a list that doubles',
      (n) => `{{ $a := list 1 }}${each(n * 20, () => '{{ $a = list $a $a }}{{ YAML $a }}')}`,
    ],
  ])('with %s', (_, make) => {
    expect(stepsFor(make(40))).toBeLessThan(stepsFor(make(10)) * 6);
  });
});
