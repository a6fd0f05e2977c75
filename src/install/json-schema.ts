// JSON Schemas, made from the zod schemas: those for editors, and the part that the Helm chart shares with them.
import * as z from 'zod';
import { policySchema } from '../admission/policy-file.ts';
import { kinds } from '../kinds/index.ts';
import { apiVersionOf } from '../kubernetes/schema/resource.ts';
import { jsonSchemaOf } from '../kubernetes/schema/zod.ts';
import { knownIds } from '../offline/catalogue/index.ts';
import { STAGE_TEST, stageTestSchema } from '../offline/stage-test/schema.ts';
import { valuesSchema } from './values.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** An editor reads YAML 1.2, in which `on` and `off` are text. */
const ON_OR_OFF = { enum: ['on', 'off', true, false] };

/** stagedoor's own files. Nothing in one says what it is, so each has a schema of its own. */
const FILES = new Map<string, () => z.ZodType>([
  ['policy', () => policySchema(knownIds())],
  ['values', valuesWithPolicy],
]);

export const SCHEMA_NAMES = ['manifests', ...FILES.keys()];

export function editorSchema(name: string): JsonSchema {
  const file = FILES.get(name);
  const schema = file ? configJsonSchema(file(), ON_OR_OFF) : manifestsSchema();
  return { $schema: 'http://json-schema.org/draft-07/schema#', title: `stagedoor ${name}`, ...schema };
}

/** Each kind's schema holds only for objects of that kind, so any other document passes. */
function manifestsSchema(): JsonSchema {
  const ofKinds = kinds.map((kind) => ({
    if: objectOf(apiVersionOf(kind), kind.kind),
    then: jsonSchemaOf(kind.schema),
  }));
  const test = z.toJSONSchema(stageTestSchema, { target: 'draft-7', io: 'input' });
  delete test.$schema;
  return { allOf: [...ofKinds, { if: objectOf(STAGE_TEST.apiVersion, STAGE_TEST.kind), then: test }] };
}

function objectOf(apiVersion: string, kind: string): JsonSchema {
  const properties = { apiVersion: { const: apiVersion }, kind: { const: kind } };
  return { type: 'object', properties, required: Object.keys(properties) };
}

/** The values, with their policy spelt out. */
export function valuesWithPolicy(): z.ZodType {
  const policy = z.union([policySchema(knownIds()), z.string()]).optional();
  return valuesSchema.extend({ policy: policy.describe(valuesSchema.shape.policy.description ?? '') });
}

/** A file as it is written, with the ids that a policy in it may name. `toggle` is what switches a default. */
export function configJsonSchema(schema: z.ZodType, toggle?: JsonSchema): JsonSchema {
  return z.toJSONSchema(schema, {
    target: 'draft-7',
    io: 'input',
    override({ jsonSchema, path }) {
      const key = path.findLast((step) => step === 'rules' || step === 'defaults');
      if (!key || !jsonSchema.propertyNames) return;
      // The catalogue is in the order in which its files were loaded, which any change to an import can alter.
      jsonSchema.propertyNames = { enum: knownIds()[key].toSorted() };
      if (key === 'defaults' && toggle) jsonSchema.additionalProperties = toggle;
    },
  });
}
