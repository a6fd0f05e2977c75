// The rules about what a template writes.
import { defineRule } from '../../../core/finding.ts';
import { stage, stagePatching } from '../example.ts';

const NODES = { resourceRef: { apiGroup: 'v1', kind: 'Node' } };
const TO_SPEC = { root: 'spec', subresource: undefined };

export const notYaml = defineRule({
  id: 'stage/template-yaml',
  severity: 'deny',
  fixable: true,
  summary: 'What a template prints is not YAML.',
  explanation:
    'KWOK reads the output as YAML, and the Stage fails if it cannot. Where that depends on a branch or on a ' +
    'value, this is a warning.',
  bad: stagePatching({ template: 'phase: Failed\n  reason: Evicted' }),
  good: stagePatching({ template: 'phase: Failed\nreason: Evicted' }),
});

export const laterDocument = defineRule({
  id: 'stage/template-later-document',
  severity: 'warn',
  summary: 'A template prints more than one YAML document.',
  explanation: 'KWOK reads the first, and ignores the rest.',
  bad: stagePatching({ template: 'phase: Failed\n---\nreason: Evicted' }),
  good: stagePatching({ template: 'phase: Failed\nreason: Evicted' }),
});

export const notJsonPatch = defineRule({
  id: 'stage/template-json-patch',
  severity: 'deny',
  fixable: true,
  summary: 'A patch of type `json` is not a list of operations.',
  explanation:
    'Each operation has an `op` and a `path`, which is a JSON Pointer. Fields to merge need the type `merge` or ' +
    '`strategic`.',
  bad: stagePatching({ type: 'json', template: 'phase: Running' }),
  good: stagePatching({ type: 'json', template: '- {op: add, path: /phase, value: Running}' }),
});

export const applyWithoutKind = defineRule({
  id: 'stage/template-apply-kind',
  severity: 'deny',
  summary: 'An apply has no `apiVersion` or no `kind`.',
  explanation:
    'An apply sends a whole object, of any kind. KWOK finds its resource by these two fields alone.',
  bad: stage({ steps: [{ apply: { template: 'kind: ConfigMap\nmetadata: {name: seen}' } }] }),
  good: stage({
    steps: [{ apply: { template: 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: seen}' } }],
  }),
});

export const wrongLevel = defineRule({
  id: 'stage/template-status-level',
  severity: 'deny',
  fixable: true,
  summary: 'A status patch is nested one level too deep, or not deep enough.',
  explanation:
    'KWOK puts the output under the key that `root` names, and a `statusTemplate` under `status`. The API server ' +
    'drops fields that land elsewhere, without an error. For kinds other than Pod and Node this is a warning.',
  bad: stagePatching({ template: 'status:\n  phase: Running' }),
  good: stagePatching({ template: 'phase: Running' }),
});

export const unknownField = defineRule({
  id: 'stage/patch-field',
  severity: 'warn',
  fixable: true,
  summary: 'A patch or an apply writes a field that the kind lacks.',
  explanation:
    'The API server drops the field and stores the rest. Names are case-sensitive. A newer Kubernetes may have ' +
    'the field, so this never refuses.',
  bad: stagePatching({ template: 'podIp: 10.0.0.2' }),
  good: stagePatching({ template: 'podIP: 10.0.0.2' }),
});

export const wrongValue = defineRule({
  id: 'stage/patch-value',
  severity: 'deny',
  fixable: true,
  summary: 'A patch or an apply writes a value of the wrong type or format.',
  explanation:
    'The whole patch is refused, and KWOK does not try again. The output is YAML 1.1, in which `True`, `yes` and ' +
    '`on` are bools unless they are quoted. In a branch, or where some objects get by, this is a warning.',
  bad: stagePatching({ template: 'conditions:\n- {type: Ready, status: True}' }),
  good: stagePatching({ template: 'conditions:\n- {type: Ready, status: "True"}' }),
});

export const outsideEnum = defineRule({
  id: 'stage/patch-enum',
  severity: 'deny',
  fixable: true,
  summary: "A patch or an apply writes a value outside the field's enum.",
  explanation:
    'The API server refuses the patch. In the status of a built-in kind it stores any value, which no controller ' +
    'or selector then knows; there, and in a branch, this is a warning.',
  bad: stagePatching({ ...TO_SPEC, template: 'taints:\n- {key: gpu, effect: NoScheduling}' }, NODES),
  good: stagePatching({ ...TO_SPEC, template: 'taints:\n- {key: gpu, effect: NoSchedule}' }, NODES),
});

export const missingField = defineRule({
  id: 'stage/patch-missing-field',
  severity: 'warn',
  summary: 'An item of a list, or an applied object, lacks a field that it needs.',
  explanation:
    'A strategic patch finds an item by its merge key, and fails without it once the object has such a list. A ' +
    "custom resource's list is replaced whole, so each item needs what the CRD requires. A taint needs its key and effect, and an object a name.",
  bad: stagePatching({ template: 'conditions:\n- {status: "True"}' }),
  good: stagePatching({ template: 'conditions:\n- {type: Ready, status: "True"}' }),
});

const STATUS = '- {name: {{ .name | Quote }}, ready: true}';

export const repeatedKey = defineRule({
  id: 'stage/patch-repeated-key',
  severity: 'warn',
  summary: 'A `range` prints the same key for every item, or a key is written twice.',
  explanation: 'The last of a repeated key wins, so the others are lost, with no error.',
  bad: stagePatching({ template: `{{ range .spec.containers }}\ncontainerStatuses:\n${STATUS}\n{{ end }}` }),
  good: stagePatching({ template: `containerStatuses:\n{{ range .spec.containers }}\n${STATUS}\n{{ end }}` }),
});

export const bareCollection = defineRule({
  id: 'stage/template-bare-collection',
  severity: 'warn',
  fixable: true,
  summary: 'A template prints a list or a map with no function to format it.',
  explanation:
    'Go prints a list as `[a b]`, which YAML reads as one item, and a map as `map[a:b]`, which is a string.',
  bad: stagePatching({ template: 'capacity: {{ .status.allocatable }}' }, NODES),
  good: stagePatching({ template: 'capacity: {{ toJson .status.allocatable }}' }, NODES),
});
