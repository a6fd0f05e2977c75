// Mistakes in templates, jq and CEL. In a row, `«wrong→right»` marks what a fix changes. A row with no mark gets no fix.
import { stage, stageMatching, stagePatching } from '../../../src/kinds/stage/example.ts';
import { decide } from '../../support/review.ts';
import type { Mistake } from './mistakes.ts';

const kind = (apiGroup: string, name: string) => ({ resourceRef: { apiGroup, kind: name } });
const NODE = kind('v1', 'Node');
const JOB = kind('batch/v1', 'Job');

export const CODE_MISTAKES: (Mistake & { code: string })[] = [];

function add(stageOf: (code: string) => object, rows: string[]) {
  for (const row of rows) {
    const [bad, good] = ['$1', '$2'].map((side) => stageOf(row.replace(/«(.*?)→(.*?)»/gs, side)));
    const { refusals, warnings } = decide('validate', bad).verdict!;
    const [{ rule }] = [...refusals.kept, ...warnings.kept];
    CODE_MISTAKES.push({ rule: rule.id, bad, good: row.includes('«') ? good : undefined, code: row });
  }
}

const each = (lines: string) => `containerStatuses:\n{{ range .spec.containers }}\n- ${lines}\n{{ end }}`;

// The syntax of a template.
add(
  (template) => stagePatching({ template }),
  [
    `reason: {{ «'Ready'→"Ready"» }}`,
    '{{ if «.status.phase == "Pending"→eq .status.phase "Pending"» }}phase: Running{{ end }}',
    '{{ if «.metadata.generation > 1→gt (int .metadata.generation) 1» }}phase: Running{{ end }}',
    'observedGeneration: {{ «.metadata.generation + 1→add .metadata.generation 1» }}',
    'reason: {{ .metadata.name + "x" }}',
    '{{ if .status.phase == "Pending" && .status.podIP }}phase: Running{{ end }}',
    'reason: {{ «.metadata.labels.app-tier→index (or .metadata.labels dict) "app-tier"» | default "a" | Quote }}',
    'reason: {{ default "a" «.metadata.labels.a.b/c→(index (or .metadata.labels dict) "a.b/c")» | Quote }}',
    'observedGeneration: {{ .metadata.generation-1 }}',
    'reason: {{ .metadata.name«→ »-}}',
    'reason: {{ «→.»metadata.name }}',
    'reason: {{ .metadata.name | «toJSON→toJson» }}',
    'reason: {{ .metadata.name | QUOTE }}',
    '{{ $reason := "a" }}reason: {{ «$raeson→$reason» }}',
    '{{ $reason := "a" }}reason: {{ «→$»reason }}',
    '{{ $a := "a" }}reason: {{ $b }}',
    '{{ if .status.podIP }}reason: a{{ «elif→else if» .status.hostIP }}reason: b{{ end }}',
    each('name: a\n  resources: {{ «toYaml .resources→YAML .resources 2» }}'),
    each('name: a\n  resources: {{ «.resources | toYaml→YAML .resources 2» }}'),
    each('name: a\n  resources:\n    {{ «toYaml .resources→YAML .resources 2» }}'),
    each('name: a\n  resources: {{ «toYaml→YAML» .resources | nindent 4 }}'),
    each('{name: a, resources: {{ toYaml .resources }} }'),
  ],
);

// What a template reads.
add(
  (template) => stagePatching({ template }),
  [
    'reason: {{ «.Status.PodIP→.status.podIP» | Quote }}',
    'reason: {{ «.ObjectMeta.Name→.metadata.name» }}',
    'reason: {{ «.Name→.metadata.name» }}',
    'reason: {{ .name }}',
    'reason: {{ .spec.nonsense }}',
    'startTime: {{ «.→»Now }}',
    each('name: {{ .«Name→name» }}'),
    each('name: {{ «→$».metadata.name }}'),
    each('name: {{ «.Metadata.Name→$.metadata.name» }}'),
    each('name: a\n  image: {{ «$→».image }}'),
    each('name: {{ $.name }}'),
    '{{ range .status.conditions }}{{ if «→$».status.phase }}reason: a{{ end }}{{ end }}',
    '{{ if eq .status.phase "«pending→Pending»" }}phase: Running{{ end }}',
    '{{ if eq .status.phase "Done" }}phase: Running{{ end }}',
    '{{ if eq .status.phase 1 }}phase: Running{{ end }}',
    '{{ if .metadata.generation | gt 1 }}phase: Running{{ end }}',
    'reason: {{ trunc «.metadata.name 5→5 .metadata.name» }}',
    'reason: {{ trunc «"5"→5» .metadata.name }}',
    'reason: {{ default «.status.reason "a"→"a" .status.reason» }}',
    'reason: {{ index .metadata.labels "a" }}',
    'reason: {{ index «.metadata.labels→(or .metadata.labels dict)» "a" | default "b" }}',
    'reason: {{ ternary "a" "b" «.spec.hostNetwork→(or .spec.hostNetwork false)» }}',
    'reason: {{ (first .spec.initContainers).name }}',
    'startTime: {{ now | dateModify "«-2d→-48h»" | Quote }}',
    '{{ $p := "Pending" }}{{ if .status.podIP }}{{ $p «:→»= "Running" }}{{ end }}phase: {{ $p }}',
  ],
);

// What a template writes.
add(
  (template) => stagePatching({ template }),
  [
    'phase: «running→Running»',
    'phase: "«Runing→Running»"',
    'phase: Completed',
    '«podIp→podIP»: 10.0.0.2',
    'podIp: 10.0.0.2\npodIP: 10.0.0.3',
    'conditions:\n- {type: Ready, status: «True→"True"»}',
    'conditions:\n- {type: «ready→Ready», status: «false→"False"»}',
    'conditions:\n- type: Ready\n  status: {{ if .status.podIP }}«True→"True"»{{ else }}«False→"False"»{{ end }}',
    'conditions:\n- type: Ready\n  status: {{ empty .status.podIP«→ | ternary "True" "False" | Quote» }}',
    'message: {{ printf "a: }}%s" .metadata.name }}',
    'conditions:\n«  →- »type: Ready\n  status: "True"',
    'reason: «1.10→"1.10"»',
    'reason: {{ .metadata.generation«→ | Quote» }}',
    'reason: «"→»{{ .metadata.name | Quote }}«"→»',
    'message: {{ printf "failed: %s" .metadata.name«→ | Quote» }}',
    'startTime: {{ now«→ | Quote» }}',
    'startTime: {{ now | date "2006-01-02« 15:04:05→T15:04:05Z07:00»" | Quote }}',
    'podIPs:\n- «→ip: »{{ PodIP | Quote }}',
    each('name: a\n  ready: «"true"→true»'),
    each('name: a\n  restartCount: {{ $.metadata.generation« | Quote→» }}'),
    each('name: a\n  restartCount: «"→»{{ $.metadata.generation }}«"→»'),
    each('name: a\n  restartCount: {{ .name | Quote }}'),
    each('name: a\n  restartCount: "010"'),
    each('name: a\n  resources: {{ .resources«→ | toJson» }}'),
    each('name: a\n  resources: {{ YAML .resources «1→2» }}'),
    each('name: a\n  resources: {{ YAML .resources«→ 2» }}'),
    'containerStatuses:\n{{- range .spec.containers «-→»}}\n- name: a\n  ready: true\n{{- end }}',
    'containerStatuses:\n{{- range .spec.containers «-→»}}\n- name: a\n{{- end «-→»}}\nphase: Running',
    'containerStatuses:\n{{ range .spec.containers «-→»}}\n  - name: a\n    ready: true\n{{ end }}',
    'reason: a\n{{- if .status.podIP «-→»}}\nphase: Running\n{{- end }}',
    '«status:\n  →»phase: Running\n«  →»conditions:\n{{ range list 1 }}\n«  →»- {type: Ready, status: "True"}\n{{ end }}',
  ],
);

// A JSON patch.
add(
  (template) => stagePatching({ type: 'json', template }),
  [
    '- {op: «Add→add», path: /phase, value: Running}',
    '- {op: add, path: «.status.podIp→/podIP», value: 10.0.0.2}',
    '- op: add\n  path: /containerStatuses«[0]→/0»/ready\n  value: true',
    '- {op: add, path: "«containerStatuses[0].Ready→/containerStatuses/0/ready»", value: true}',
    '- {op: add, path: /containerStatuses/ready, value: true}',
  ],
);

// The metadata.
add(
  (template) => stagePatching({ root: 'metadata', subresource: undefined, template }),
  [
    'annotations:\n  spec: {{ toJson .spec«→ | Quote» }}',
    'annotations:\n  spec: «"→»{{ toJson .spec«→ | Quote» }}«"→»',
    'labels:\n  done: «true→"true"»',
  ],
);

// A key in a pointer.
add(
  (template) => stagePatching({ type: 'json', root: 'metadata', subresource: undefined, template }),
  ['- {op: add, path: /labels/example.com«/→~1»done, value: a}'],
);

// The taints of a Node.
add(
  (template) => stagePatching({ root: 'spec', subresource: undefined, template }, NODE),
  [
    'taints:\n{{ range .spec.taints }}\n- {{ .«→ | toJson» }}\n{{ end }}',
    'taints:\n{{ range .spec.taints }}\n- key: a\n  value: {{ «.value→or .value "" | Quote» }}\n  effect: NoSchedule\n{{ end }}',
  ],
);

// A jq key.
add(
  (key) => stageMatching({ key, operator: 'Exists' }),
  [
    '«→.»spec.nodeName',
    '.metadata.labels«.app-tier→["app-tier"]»',
    '.metadata.labels«.zone-1→["zone-1"]»',
    '.metadata.annotations«.example\\.com/skip→["example.com/skip"]»',
    '.spec.containers[].resources.limits«.example.com/gpu→["example.com/gpu"]»',
    '.spec.containers[].resources.limits.cpu/2',
    'example.com/skip',
    '«.Status.PodIP→.status.podIP»',
    '.spec.containers«→[]».resources.«limit→limits».cpu',
    '.spec.containers | «→.[]».name',
    '.spec.containers.nonsense',
    '.phase',
    '.status.conditions[] | select(«.status→».type == "Ready")',
    `.status.conditions[] | select(.type == «'Ready'→"Ready"»)`,
    '.status.conditions[] | select(.type «=→==» "Ready")',
    '.status.conditions[] | select(.type ==«=→» "Ready")',
    '.status.conditions[] | select(«→.»type == "Ready")',
    '.status.conditions[] | select(.type == "Ready" «&&→and» .status == "«true→True»")',
    '.status.conditions[] | select(.reason «||→or» .message)',
    '.status.reason || "none"',
    '.status.conditions«[?(@.type=="Ready")]→[] | select(.type=="Ready")».status',
    '.status.conditions[«*→»].type',
    '«$→».status.podIP',
    '«{→».status.podIP«}→»',
    '.spec.containers | select(«len→length» > 1)',
    '.spec.containers[] | «selct→select»(.image)',
    '.spec.tolerations[] | select(key == "a")',
  ],
);

const term = (row: string) => {
  const [key, ...values] = row.split(' In ');
  return stageMatching({ key, operator: 'In', values });
};

// A jq key and its values.
add(term, [
  '.status.phase In «pending→Pending»',
  '.status.phase In Starting',
  '.spec.hostNetwork In «True→true»',
  '.spec.hostNetwork«→ // false» In false',
  '.metadata.finalizers«→[]» In example.com/a',
  '.metadata.generation«→ | tostring» In 1 In 2',
  '.metadata.generation In first',
  '.metadata.name«→ | test("^web-.*$")» In «web-*→true»',
  '.metadata.name In web-* In db',
  '.status.observedGeneration«→ == .metadata.generation» In «.metadata.generation→true»',
]);

// A delay.
add(
  (expressionFrom) => stage({ delay: { durationFrom: { expressionFrom } } }),
  ['«30s→"30s"»', '.metadata.annotations.seconds | tonumber'],
);

// A weight.
add(
  (expressionFrom) => stage({ weightFrom: { expressionFrom } }),
  ['.spec.containers | length«→ | tostring»'],
);

// CEL on a Pod.
add(
  (expression) => stageMatching({ cel: { expression } }),
  [
    '«len→size»(self.spec.containers) > 1',
    '«object→self».status.phase «=→==» "Pending"',
    '«→self.»status.phase == "Pending" «and→&&» true',
    `self.status.phase == '«pending→Pending»'`,
    'self.«Status.PodIp→status.podIP» != ""',
    'self.metadata.name.«startswith→startsWith»("a")',
    'self.spec.containers«.0→[0]».name == "a"',
    '«→"app-tier" in self.metadata.labels && »self.metadata.labels«.app-tier→["app-tier"]» == "a"',
    '«→"a" in self.metadata.labels && »(self.metadata.labels["a"]) == "a"',
    '«→(!("a" in self.metadata.labels) || »self.metadata.labels["a"] != ("a")«→)»',
    'oldObject.status.phase == "Pending"',
  ],
);

// CEL on a Job.
add(
  (expression) => stageMatching({ cel: { expression } }, JOB),
  [
    'self.«Spec.Paralelism→spec.parallelism» > 1',
    '«→(!has(self.status.startTime) || »self.status.startTime == null«→)»',
    'self.status.succeeded < 1',
  ],
);
