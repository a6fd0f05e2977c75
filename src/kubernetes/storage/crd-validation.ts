// A CRD's own validation, but for its CEL rules. A definition is one node of its `openAPIV3Schema`.
import { isDeepStrictEqual } from 'node:util';
import { spend } from '../../core/budget.ts';
import { Path, type Segment } from '../../core/path.ts';
import { isRecord } from '../../core/record.ts';
import { counted, printable, series } from '../../core/wording.ts';
import { compileRegexp } from '../../languages/go/regexp.ts';
import { at, type JsonObject, listAt, recordAt, sizeOf, stringify, textAt } from '../json.ts';
import { typeNoun } from '../schema/nouns.ts';
import { type Schema, UNKNOWN } from '../schema/schema.ts';
import { fits, keysOf, valueAt } from '../schema/value.ts';
import { CRD_FORMATS } from './formats.ts';
import { invalid, type Rejection, show } from './rejection.ts';

const TYPES = new Map<unknown, Schema>([
  ['object', { type: 'map', items: UNKNOWN }],
  ['array', { type: 'list', items: UNKNOWN }],
  ...(['string', 'integer', 'number', 'boolean'] as const).map((type) => [type, { type }] as const),
]);

export function validateCustom(object: JsonObject, old: JsonObject, openApi: JsonObject): void {
  // A write does not answer for the top-level fields that the object has always lacked.
  const required = listAt(openApi, 'required').filter((name) => !old.metadata || at(old, String(name)));
  const rejection = firstMistake(object, old, { ...openApi, required }, Path.root);
  if (rejection) throw rejection;
}

/** The definition of one field, entry or item. It is empty if there is none. */
export function definitionAt(definition: JsonObject, segment: Segment): JsonObject {
  if (typeof segment === 'number') return recordAt(definition, 'items');
  return recordAt(at(definition, 'properties', segment) ?? definition.additionalProperties);
}

/** Passes over what is as it was `before`, as the API server's ratcheting does. */
function firstMistake(
  value: unknown,
  before: unknown,
  definition: JsonObject,
  path: Path,
): Rejection | undefined {
  spend(10);
  if (value === before || (value === null && definition.nullable === true)) return undefined;
  const complaint =
    unmetType(value, definition) ?? unmetBound(value, definition) ?? unmetShape(value, definition);
  if (complaint !== undefined) {
    if (isDeepStrictEqual(value, before)) return undefined;
    const found = typeof value === 'object' && value !== null ? '' : `, but is ${show(value)}`;
    return invalid(path.parent ? path : Path.root.child('the object'), value, complaint + found);
  }
  for (const key of keysOf(value)) {
    const place = path.along([key]);
    const mistake = firstMistake(
      valueAt(value, key),
      valueAt(before, key),
      definitionAt(definition, key),
      place,
    );
    if (mistake) return mistake;
  }
  return undefined;
}

function unmetType(value: unknown, definition: JsonObject): string | undefined {
  const schema = definition['x-kubernetes-int-or-string']
    ? ({ type: 'int-or-string' } as const)
    : TYPES.get(definition.type);
  if (schema && !fits(value, schema)) return `must be ${typeNoun(schema)}`;
  const choices = listAt(definition, 'enum');
  spend(choices.length);
  if (choices.length === 0 || choices.some((choice) => isDeepStrictEqual(choice, value))) return undefined;
  return `must be ${series(choices.slice(0, 10).map(show), 'or')}`;
}

/** What a value of the right type fails to be, such as "must be at most 10". The checker asks this of a literal. */
export function unmetBound(value: unknown, definition: JsonObject): string | undefined {
  if (typeof value === 'string') return unmetByText(value, definition);
  if (typeof value === 'number' || typeof value === 'bigint') return unmetByNumber(Number(value), definition);
  if (Array.isArray(value)) return unmetSize(value.length, 'item', definition.minItems, definition.maxItems);
  if (!isRecord(value)) return undefined;
  return unmetSize(Object.keys(value).length, 'field', definition.minProperties, definition.maxProperties);
}

function unmetSize(size: number, noun: string, least: unknown, most: unknown): string | undefined {
  if (typeof least === 'number' && size < least) return `must have at least ${counted(least, noun)}`;
  return typeof most === 'number' && size > most ? `must have at most ${counted(most, noun)}` : undefined;
}

function unmetByText(text: string, definition: JsonObject): string | undefined {
  const { format, pattern, minLength, maxLength } = definition;
  spend(text.length >> 4);
  if (CRD_FORMATS.get(format)?.(text) === false) return `must have the format ${textAt(format)}`;
  if (typeof pattern === 'string') {
    const regexp = compileRegexp(pattern);
    if (typeof regexp !== 'string' && !regexp.test(text)) return `must match ${printable(pattern, 120)}`;
  }
  // Go counts a pair of surrogates as one character.
  return unmetSize(text.replace(/[\ud800-\udbff]/g, '').length, 'character', minLength, maxLength);
}

function unmetByNumber(value: number, definition: JsonObject): string | undefined {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = definition;
  if (typeof minimum === 'number' && (exclusiveMinimum ? value <= minimum : value < minimum))
    return `must be ${exclusiveMinimum ? 'more than' : 'at least'} ${minimum}`;
  if (typeof maximum === 'number' && (exclusiveMaximum ? value >= maximum : value > maximum))
    return `must be ${exclusiveMaximum ? 'less than' : 'at most'} ${maximum}`;
  if (typeof multipleOf !== 'number') return undefined;
  // The API server allows for rounding, so 0.3 is a multiple of 0.1.
  const times = value / multipleOf;
  return Math.abs(times - Math.round(times)) > 1e-9 ? `must be a multiple of ${multipleOf}` : undefined;
}

function unmetShape(value: unknown, definition: JsonObject): string | undefined {
  const missing = listAt(definition, 'required').find((name) => at(value, String(name)) === undefined);
  if (missing !== undefined && isRecord(value)) return `needs the field ${show(missing)}`;
  if (Array.isArray(value) && hasRepeats(value, definition)) return 'has two items with the same key';

  const mistakeUnder = (other: unknown): Rejection | undefined =>
    firstMistake(value, undefined, recordAt(other), Path.root);
  const passed = (keyword: string): number =>
    listAt(definition, keyword).filter((other) => !mistakeUnder(other)).length;
  if (passed('allOf') < listAt(definition, 'allOf').length) return "must meet all of the CRD's allOf";
  if (definition.anyOf && passed('anyOf') === 0) return "must meet one of the CRD's anyOf";
  if (definition.oneOf && passed('oneOf') !== 1) return "must meet exactly one of the CRD's oneOf";
  return definition.not && !mistakeUnder(definition.not) ? 'must not meet the CRD\'s "not"' : undefined;
}

function hasRepeats(items: readonly unknown[], definition: JsonObject): boolean {
  if (!['map', 'set'].includes(textAt(definition, 'x-kubernetes-list-type'))) return false;
  spend(sizeOf(items) / 20);
  const keys = listAt(definition, 'x-kubernetes-list-map-keys');
  const identities = items.map((item) =>
    stringify(keys.length > 0 ? keys.map((key) => at(item, String(key))) : item),
  );
  return new Set(identities).size < items.length;
}
