import { defineRule, type Rule } from '../../../findings/rule.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import type { Target } from '../../../kwok/target.ts';
import type { Problem } from '../../../languages/problem.ts';
import type { Outline } from '../../../languages/yaml/outline.ts';
import { series } from '../../../text/phrases.ts';
import { quote } from '../../../text/printable.ts';
import { stage, stagePatching } from '../example.ts';
import { knownFields } from '../known-fields.ts';

const jsonPatchNotList = defineRule({
  id: 'stage/template-json-patch',
  severity: 'deny',
  summary: 'A patch of type `json` is not a list.',
  explanation: 'A JSON Patch is a list of operations. Fields to merge need the type `merge` or `strategic`.',
  bad: stagePatching({ type: 'json', template: 'phase: Running' }),
  good: stagePatching({ type: 'json', template: '- {op: add, path: /phase, value: Running}' }),
});

const applyWithoutKind = defineRule({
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

const wrongLevel = defineRule({
  id: 'stage/template-status-level',
  severity: 'deny',
  summary: 'A status patch is nested one level too deep, or not deep enough.',
  explanation:
    'KWOK puts the output under the key that `root` names, and a `statusTemplate` under `status`. The API server ' +
    'drops fields that land elsewhere, without an error. For kinds other than Pod and Node this is a warning.',
  bad: stagePatching({ template: 'status:\n  phase: Running' }),
  good: stagePatching({ template: 'phase: Running' }),
});

export interface Fault extends Problem {
  readonly rule: Rule;
  /** The fault is that something is missing, which a branch that was not looked at may supply. */
  readonly isAbsence?: boolean;
  /** The kind's fields are not known, so the output may be right after all. */
  readonly doubtful?: boolean;
}

/** What the output of one template must look like. */
export interface ShapeCheck {
  faultIn(outline: Outline): Fault | undefined;
  /** Whether a glance at the output shows that it has no fault, which saves reading it. */
  rulesOut?(text: string): boolean;
}

/** What may stand beside `status` in a patch, whatever the kind. */
const OBJECT_KEYS = new Set(['apiVersion', 'kind', 'metadata', 'spec', 'status']);

export function shapeCheckFor(code: TemplateCode, target: Target): ShapeCheck | undefined {
  if (code.action === 'apply') return { faultIn: missingKind };
  if (code.type === 'json') return { faultIn: notAList };
  if (!['', 'merge', 'strategic'].includes(code.type)) return undefined;
  if (code.root === 'status')
    return { faultIn: (outline) => tooDeep(outline, target), rulesOut: lacksStatusKey };
  if (code.root !== '' || (!target.typed && code.subresource !== 'status')) return undefined;
  return { faultIn: (outline) => tooShallow(outline, target) };
}

function missingKind({ shape, offset, keys, complete }: Outline): Fault | undefined {
  if (!complete || shape === 'unknown') return undefined;
  const missing = ['apiVersion', 'kind'].filter((wanted) => !keys.some(({ name }) => name === wanted));
  if (missing.length === 0) return undefined;
  const message = `the object to apply has no ${series(missing, 'or')}; write a whole object, with both at its top level`;
  return { rule: applyWithoutKind, offset, message, isAbsence: true };
}

function notAList({ shape, offset, keys }: Outline): Fault | undefined {
  if (shape !== 'map' && shape !== 'scalar') return undefined;
  const fix = keys.some(({ name }) => name === 'op')
    ? 'start each operation with "- "'
    : 'write items such as "- {op: add, path: /a, value: b}", or set the type to merge';
  return { rule: jsonPatchNotList, offset, message: `a json patch must be a list of operations; ${fix}` };
}

function tooDeep({ keys }: Outline, { typed }: Target): Fault | undefined {
  const key = keys.find(({ name }) => name === 'status');
  if (!key) return undefined;
  const message =
    'the output already goes under status, so this sets status.status; remove this key and outdent its fields';
  return { rule: wrongLevel, offset: key.offset, message, doubtful: !typed };
}

/** When a text starts with a key in the first column, so do all its top-level keys. */
function lacksStatusKey(text: string): boolean {
  return /^(?: *\n)*[a-z]/i.test(text.slice(0, 100)) && !/^["']?status/m.test(text);
}

function tooShallow({ keys }: Outline, target: Target): Fault | undefined {
  const object = knownFields(target);
  const status = object.type === 'object' ? object.fields.get('status') : undefined;
  const key = keys.find(({ name }) =>
    status?.type === 'object' ? status.fields.has(name) : !OBJECT_KEYS.has(name) && !name.startsWith('$'),
  );
  if (!key) return undefined;
  const message = `${quote(key.name)} lands outside the status, and is dropped; set root: status, or nest it under status:`;
  return { rule: wrongLevel, offset: key.offset, message, doubtful: !target.typed };
}
