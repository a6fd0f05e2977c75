// A path through the fields of a kind, as jq and CEL take it.
import { printable } from '../../core/wording.ts';
import { typeNoun } from '../../kubernetes/schema/nouns.ts';
import { isGoType, type Schema, UNKNOWN } from '../../kubernetes/schema/schema.ts';
import { omitsZero } from '../../kubernetes/storage/decode.ts';

/** Where in an object the values of an expression come from. */
export interface TypedPath {
  readonly schema: Schema;
  /** As jq writes it, for messages. It is empty for the object itself, and absent for a computed value. */
  readonly text?: string;
  /** Set while each step was a field, so that the path has one value at most. */
  readonly isPlain?: boolean;
  /** Set while each step was a field that every stored object has. */
  readonly isAlwaysSet?: boolean;
  /** Set for a field that is left out when it is false, 0 or empty. */
  readonly omitsZero?: boolean;
  /** Set for a name, a label or the like, which holds neither a comma nor a wildcard. */
  readonly isName?: boolean;
}

/** For values whose source is unsure. Nothing is ever reported of them. */
export const ANYWHERE: TypedPath = { schema: UNKNOWN };

/** Nearly every path starts with one of these. */
export const TOP_LEVEL_FIELDS = ['metadata', 'spec', 'status'];

/** Bounds the text of a path into a recursive schema. */
const LONGEST_PATH = 1000;

const NAME_FIELD = /^(?:name|namespace|\w+Name|image|kind|type)$/;
const HOLDS_NAMES = /\.metadata\.(?:labels|finalizers)$|\.nodeSelector$/;

export function rootOf(schema: Schema): TypedPath {
  return { schema, text: '', isPlain: true, isAlwaysSet: true };
}

export function nameOf({ text }: TypedPath): string {
  return text === undefined ? 'the value' : printable(text) || 'the object';
}

/** Where `.name` leads, or nothing if there can be no such field. */
export function fieldOf(from: TypedPath, name: string): TypedPath | undefined {
  const { schema, text, isPlain = false, isAlwaysSet = false } = from;
  if (text === undefined || text.length > LONGEST_PATH) return ANYWHERE;
  if (schema.type === 'unknown')
    return {
      schema,
      text: `${text}.${name}`,
      isPlain: isPlain && /^\w+$/.test(name),
      isName: name === 'phase',
    };
  if (schema.type === 'map')
    return { schema: schema.items, text: `${text}["${name}"]`, isPlain, isName: HOLDS_NAMES.test(text) };
  if (schema.type !== 'object') return undefined;
  const field = schema.fields.get(name);
  if (!field) return schema.open ? fieldOf({ ...from, schema: UNKNOWN }, name) : undefined;
  return {
    schema: field,
    text: `${text}.${name}`,
    isPlain,
    isAlwaysSet: isAlwaysSet && schema.alwaysSet?.includes(name) === true,
    omitsZero: omitsZero(schema, name),
    isName: name === 'phase' || (isGoType(schema) && NAME_FIELD.test(name)),
  };
}

/** Where `.[]` leads. */
export function itemsOf({ schema, text }: TypedPath): TypedPath {
  if (text === undefined || (schema.type !== 'list' && schema.type !== 'map')) return ANYWHERE;
  return {
    schema: schema.items,
    text: text.length > LONGEST_PATH ? text : `${text}[]`,
    isName: HOLDS_NAMES.test(text),
  };
}

/** A list of the values at `items`. */
export function listOf({ schema, text }: TypedPath): TypedPath {
  if (text === undefined || text.length > LONGEST_PATH) return ANYWHERE;
  return { schema: { type: 'list', items: schema }, text: `[${text || '.'}]` };
}

/** The same values, but perhaps only some of them, or others in their place. */
export function someOf(path: TypedPath): TypedPath {
  return path.text === undefined ? path : { schema: path.schema, text: path.text };
}

export function isNumber({ schema }: TypedPath): boolean {
  return schema.type === 'integer' || schema.type === 'number';
}

export function isTime({ schema }: TypedPath): boolean {
  return schema.type === 'string' && schema.format === 'date-time';
}

export function isQuantity({ schema }: TypedPath): boolean {
  return schema.type === 'string' && schema.format === 'quantity';
}

export function describeType(path: TypedPath): string {
  return `${nameOf(path)} is ${typeNoun(path.schema)}`;
}
