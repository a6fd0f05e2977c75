// A CRD's own validation, but for its CEL rules.
import { isDeepStrictEqual } from 'node:util';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import formats from 'ajv-formats';
import { spend } from '../../core/budget.ts';
import { Path } from '../../core/path.ts';
import { messageOf, printable, series } from '../../core/wording.ts';
import { compileRegexp } from '../../languages/go/regexp.ts';
import { Unsupported } from '../../languages/problem.ts';
import { at, type JsonObject, listAt, recordAt, sizeOf, withFields } from '../json.ts';
import { isRecord, valueAt } from '../schema/value.ts';
import { invalid, show } from './rejection.ts';

/** Kubernetes ignores a format that it does not know, and means something else by some of the others. */
const FORMATS = ['date', 'date-time', 'byte', 'uuid', 'ipv4', 'ipv6', 'int32'] as const;

const LIST_KEYS = 'uniqueBy';

const validators = new WeakMap<JsonObject, ValidateFunction>();

/** Refuses the first mistake that `old` did not have already, as the API server's ratcheting does. */
export function validateCustom(object: JsonObject, old: JsonObject, openApi: JsonObject): void {
  const validate = validators.get(openApi) ?? compile(openApi);
  validators.set(openApi, validate);
  spend(sizeOf(object) / 20);
  if (validate(object)) return;
  for (const error of validate.errors ?? []) {
    const path = pathOf(error.instancePath, object);
    const value = at(object, ...path.segments());
    if (isDeepStrictEqual(value, at(old, ...path.segments()))) continue;
    // A write that leaves the top of the object as it was does not answer for what is missing there.
    if (!path.parent && old.metadata && !validate(old)) continue;
    throw invalid(path.parent ? path : Path.root.child('the object'), value, complaint(error, value));
  }
}

function compile(openApi: JsonObject): ValidateFunction {
  const regExp = Object.assign(goRegExp, { code: '' });
  const ajv = new Ajv({
    strict: false,
    allErrors: true,
    validateSchema: false,
    logger: false,
    code: { regExp },
  });
  formats.default(ajv, [...FORMATS]);
  ajv.addKeyword({ keyword: LIST_KEYS, type: 'array', validate: hasUniqueKeys });
  try {
    return ajv.compile(toJsonSchema(openApi));
  } catch (error) {
    throw new Unsupported(0, `this CRD's schema (${printable(messageOf(error), 200)})`);
  }
}

/** ajv tells patterns apart by their text. */
function goRegExp(pattern: string): { test(text: string): boolean; toString(): string } {
  const regexp = compileRegexp(pattern);
  if (typeof regexp === 'string') throw new Error(regexp);
  return { test: (text) => regexp.test(text), toString: () => pattern };
}

function hasUniqueKeys(keys: string[], items: unknown[]): boolean {
  const identities = items.map((item) =>
    JSON.stringify(keys.length > 0 ? keys.map((key) => at(item, key)) : item),
  );
  return new Set(identities).size === items.length;
}

/** Those that mean the same in a CRD and in JSON Schema. No others reach ajv. */
const SAME_KEYWORDS =
  /^(type|format|enum|pattern|required|multipleOf|(min|max)(imum|Length|Items|Properties))$/;

function toJsonSchema(schema: JsonObject): JsonObject {
  const nested = (value: unknown): unknown => (isRecord(value) ? toJsonSchema(value) : value);
  const keywords = Object.entries(schema).map(([keyword, value]): [string, unknown] => {
    if (/^(items|additionalProperties|not)$/.test(keyword)) return [keyword, nested(value)];
    if (/^(all|any|one)Of$/.test(keyword)) return [keyword, listAt(value).map(nested)];
    if (keyword !== 'properties') return [keyword, SAME_KEYWORDS.test(keyword) ? value : undefined];
    return [
      keyword,
      Object.fromEntries(Object.entries(recordAt(value)).map(([name, field]) => [name, nested(field)])),
    ];
  });
  const type = schema['x-kubernetes-int-or-string'] ? ['integer', 'string'] : schema.type;
  const isUnique = ['map', 'set'].includes(String(schema['x-kubernetes-list-type']));
  return withFields(Object.fromEntries(keywords), {
    type,
    nullable: type ? schema.nullable : undefined,
    exclusiveMinimum: schema.exclusiveMinimum ? schema.minimum : undefined,
    exclusiveMaximum: schema.exclusiveMaximum ? schema.maximum : undefined,
    [LIST_KEYS]: isUnique ? listAt(schema, 'x-kubernetes-list-map-keys') : undefined,
  });
}

function pathOf(pointer: string, object: JsonObject): Path {
  let [path, value]: [Path, unknown] = [Path.root, object];
  for (const token of pointer.split('/').slice(1)) {
    const name = token.replaceAll('~1', '/').replaceAll('~0', '~');
    path = Array.isArray(value) ? path.index(Number(name)) : path.child(name);
    value = valueAt(value, path.segment);
  }
  return path;
}

function complaint({ keyword, params, message = '' }: ErrorObject, value: unknown): string {
  if (keyword === 'required') return `needs the field ${show(params.missingProperty)}`;
  if (keyword === LIST_KEYS) return 'has two items with the same key';
  const allowed = series(listAt(params, 'allowedValues').slice(0, 10).map(show), 'or');
  return `${keyword === 'enum' ? `must be ${allowed}` : printable(message, 200)}, but is ${show(value)}`;
}
