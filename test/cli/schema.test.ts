import fs from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import formats from 'ajv-formats';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { editorSchema } from '../../src/install/json-schema.ts';
import { DEFAULT_VALUES } from '../../src/install/values.ts';
import { hookNaming } from '../../src/kinds/execution-hook/example.ts';
import { hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { nodeConfiguredBy, nodeWith } from '../../src/kinds/node/example.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { catalogue } from '../../src/offline/catalogue/index.ts';
import { ROOT, stagedoor } from '../support/stagedoor.ts';

// Ajv is strict: it refuses a schema with a keyword that JSON Schema lacks.
const ajv = formats(new Ajv({ allowUnionTypes: true }));
const manifests = JSON.parse((await stagedoor(['schema'])).stdout);
const validators = {
  manifests: ajv.compile(manifests),
  policy: ajv.compile(editorSchema('policy')),
  values: ajv.compile(editorSchema('values')),
};

const STAGE_TEST = parse(fs.readFileSync(path.join(ROOT, 'examples/simulate/job.test.yaml'), 'utf8'));

/** The place of the first mistake. */
function mistakeIn(name, document) {
  const validate = validators[name];
  if (validate(document)) return undefined;
  const [{ instancePath, params, propertyName }] = validate.errors;
  return [instancePath, params.additionalProperty ?? propertyName].filter(Boolean).join(' ');
}

it.each([
  [stage({ wieght: 2 }), '/spec wieght'],
  [stage({ weight: 1.5 }), '/spec/weight'],
  [stage({ isStatusSubresource: true }), '/spec isStatusSubresource'],
  [stage({ selector: { matchLabels: { ready: true } } }), '/spec/selector/matchLabels/ready'],
  [stage({ steps: [{ patch: { type: 'apply' } }] }), '/spec/steps/0/patch/type'],
  [hookNaming({ pod: 'pg-0' }), '/spec/podSelection/podContainerNamesList/0 pod'],
  [hookActionWith({ action: { httpGet: {} } }), '/action httpGet'],
  [nodeConfiguredBy({ key: 'a' }), '/spec/configSource/configMap key'],
  [nodeWith({ metadata: { creationTimestamp: null }, spec: { taints: [] } }), undefined],
  [{ ...stage({ wieght: 2 }), apiVersion: 'kargo.akuity.io/v1alpha1' }, undefined],
  [{ spec: { wieght: 2 } }, undefined],
  [['a'], undefined],
  [STAGE_TEST, undefined],
  [{ ...STAGE_TEST, cases: [{ ...STAGE_TEST.cases[0], expect: [{ play: 'a' }] }] }, '/cases/0/expect/0 play'],
])('judges %j', (document, expected) => {
  expect(mistakeIn('manifests', document)).toBe(expected);
});

it('accepts the good example of every rule', () => {
  const marked = [...catalogue.values()].filter(({ good }) => mistakeIn('manifests', good) !== undefined);
  expect(marked.map(({ id }) => id)).toEqual([]);
});

it('accepts the policy in the docs, read as an editor reads it, and the default values', () => {
  const page = fs.readFileSync(path.join(import.meta.dirname, '../../docs/policy.md'), 'utf8');
  const policy = parse(/```yaml\n(rules:[^`]*)/.exec(page)[1]);
  expect(mistakeIn('policy', policy)).toBeUndefined();
  expect(mistakeIn('values', { ...DEFAULT_VALUES, policy })).toBeUndefined();
});

it.each([
  ['policy', { rules: { 'stage/jqq': 'warn' } }, '/rules stage/jqq'],
  ['values', { replica: 1 }, 'replica'],
  ['values', { policy: { rule: {} } }, '/policy rule'],
])('marks in the %s %j', (name, document, expected) => {
  expect(mistakeIn(name, document)).toBe(expected);
});

it('lists the rule ids in an order that does not depend on imports', () => {
  const ids = [...catalogue.keys()].sort();
  expect(JSON.stringify(editorSchema('policy'))).toContain(JSON.stringify(ids));
});

function undescribed(schema) {
  const fields = Object.entries(schema.properties ?? {});
  const below = [...fields.map(([, field]) => field), schema.items ?? [], schema.anyOf ?? []].flat();
  return [
    ...fields.filter(([, field]) => !field.description).map(([name]) => name),
    ...below.flatMap(undescribed),
  ];
}

it('describes every field of the kinds and of the policy', () => {
  const schemas = [...manifests.allOf.map(({ then }) => then), editorSchema('policy')];
  expect(schemas.flatMap(undescribed)).toEqual([]);
});
