// What is known of a value without running the template.
import type { Printed } from './printed.ts';

export type Type = AnyType | StringType | ScalarType | ListType | MapType;

interface Known {
  /** It may be missing, in which case it prints as `<no value>`. */
  readonly optional?: boolean;
  /** Names a sparse field: one that is often missing, as labels are, so that most uses need a test first. */
  readonly sparse?: string | undefined;
  /** Where it lies in the input, such as `.status.phase`. It is followed only if the input itself has one. */
  readonly path?: string | undefined;
  /** It is a quantity such as `256Gi`. */
  readonly hasUnit?: boolean | undefined;
  /** Some of the texts that it may print as, such as the fallback of a `default`. */
  readonly candidates?: readonly string[] | undefined;
  /** Text that the template builds in a way that is not followed. It may hold line breaks and indentation. */
  readonly opaque?: boolean;
  /** The variable that holds this time, so that a wrong format is reported once, however often it is printed. */
  readonly variable?: string;
}

interface AnyType extends Known {
  readonly type: 'any';
}

interface StringType extends Known {
  readonly type: 'string';
  /** Its text, with holes for what is not known. */
  readonly printed?: Printed | undefined;
  /** A text in the same format, as one time is for another. */
  readonly sample?: string | undefined;
  /** Its enum. Unlike a candidate, any of these values may never occur in the objects that reach the template. */
  readonly values?: readonly string[] | undefined;
  /** Its common values, if it has no enum. */
  readonly wellKnown?: readonly string[] | undefined;
  /** It is a name, a quantity or the like, and never the JSON of a list or a map. */
  readonly isWord?: boolean;
}

interface ScalarType extends Known {
  /** Every number in the input is a `json.Number`, which Go takes for a kind of string. */
  readonly type: 'json.Number' | 'int' | 'int64' | 'float64' | 'bool' | 'time' | 'nil';
  /** What a constant prints as. */
  readonly literal?: string | undefined;
}

export interface ListType extends Known {
  readonly type: 'list';
  readonly items: Type;
  /** Set for a list that is written out in the template. */
  readonly elements?: readonly Type[];
  /** Set for a field of the input that has at least one item. */
  readonly isNeverEmpty?: boolean;
}

export interface MapType extends Known {
  readonly type: 'map';
  readonly shape: Shape;
}

/** The fields of a map. Their types are looked up late, since they may lead back to the map. */
export interface Shape {
  /** Such as "a Container". */
  readonly name: string;
  readonly names: () => Iterable<string>;
  readonly field: (name: string) => Type | undefined;
  /** The type of every other key's value; nothing if there can be no other key. */
  readonly rest: Type | undefined;
  /** The path that was probably meant by a name that it lacks, such as `metadata.name`. */
  readonly nearest?: (name: string) => string | undefined;
  /** Why a field that one would expect is not there. */
  readonly explain?: (name: string) => string | undefined;
  /** The entries of a `dict`, until `set` or `merge` changes it. */
  readonly entries?: Map<string, Type>;
  changed?: boolean;
}

export const ANY: Type = { type: 'any' };
/** A field that the input cannot have. Printed bare, it is `<no value>`. */
export const NO_VALUE: Type = { type: 'any' };
export const OPAQUE: Type = { type: 'any', opaque: true };
export const STRING: StringType = { type: 'string' };
export const INT: Type = { type: 'int' };

/** More would only cost time: one wrong candidate is enough for a finding. */
const MAX_CANDIDATES = 8;

export function mapOf(rest: Type): MapType {
  return { type: 'map', shape: { name: 'a map', names: () => [], field: () => undefined, rest } };
}

export function dictOf(entries: Map<string, Type>): MapType {
  const shape: Shape = {
    name: 'a dict',
    names: () => entries.keys(),
    field: (name) => (shape.changed ? undefined : entries.get(name)),
    rest: ANY,
    entries,
  };
  return { type: 'map', shape };
}

export function isCollection(type: Type): type is ListType | MapType {
  return type.type === 'list' || type.type === 'map';
}

export function optional(type: Type): Type {
  return type.optional || type.type === 'any' ? type : { ...type, optional: true };
}

/** The type after a test has shown the value to be present. The test may also have ruled out any candidate. */
export function present(type: Type): Type {
  return type.optional || type.candidates ? { ...type, optional: false, candidates: undefined } : type;
}

export function withoutCandidates(type: Type): Type {
  return type.candidates ? { ...type, candidates: undefined } : type;
}

/** What a value prints as, if that is the same every time. */
export function constantOf(type: Type | undefined): string | undefined {
  if (type?.type === 'string') return type.printed?.holes.length === 0 ? type.printed.text : undefined;
  return type && 'literal' in type ? type.literal : undefined;
}

/** Whether a value may print a line break. */
export function mayHoldLines(type: Type): boolean {
  if (type.type !== 'string' || !type.printed) return type.opaque ?? false;
  return type.printed.text.includes('\n') || type.printed.holes.some((hole) => hole.type.opaque);
}

/** The type of a value that is either of two. */
export function union(a: Type, b: Type, optional = Boolean(a.optional) || Boolean(b.optional)): Type {
  if (a === b) return a;
  if (a.type === 'map' && b.type === 'map') {
    const [one, other = one] = [a.shape, b.shape].filter((shape) => !isEmptyDict(shape));
    const shape = one && one === other && !one.entries ? one : mapOf(ANY).shape;
    return { type: 'map', optional, path: a.path ?? b.path, shape };
  }
  // Lists may be the rows of a table, whose columns go to different fields, so no item is a candidate.
  if (a.type === 'list' && b.type === 'list')
    return { type: 'list', optional, items: withoutCandidates(itemsOfBoth(a, b)) };
  return {
    type: a.type !== b.type || a.type === 'map' || a.type === 'list' ? 'any' : a.type,
    optional,
    hasUnit: a.hasUnit ?? b.hasUnit,
    opaque: mayHoldLines(a) || mayHoldLines(b),
    candidates: candidatesOf(a).concat(candidatesOf(b)).slice(0, MAX_CANDIDATES),
  };
}

function isEmptyDict({ entries, changed }: Shape): boolean {
  return entries?.size === 0 && !changed;
}

function itemsOfBoth(a: ListType, b: ListType): Type {
  if (a.elements?.length === 0) return b.items;
  if (b.elements?.length === 0) return a.items;
  // Lists in lists can nest as deep as the text is long.
  return a.items.type === 'list' ? ANY : union(a.items, b.items);
}

function candidatesOf(type: Type): readonly string[] {
  const constant = constantOf(type);
  return constant === undefined ? (type.candidates ?? []) : [constant];
}

const DESCRIPTIONS = {
  any: 'a value',
  string: 'a string',
  'json.Number': 'a number from the object',
  int: 'an int',
  int64: 'an int64',
  float64: 'a float',
  bool: 'a bool',
  time: 'a time',
  nil: 'nil',
  list: 'a list',
};

export function describeType(type: Type): string {
  return type.type === 'map' ? type.shape.name : DESCRIPTIONS[type.type];
}
