// The one model of a kind's fields, whether they come from zod, OpenAPI, a CRD or the built-in snapshot.

/** What an object of some kind can hold at one place. The graph may have cycles. */
export type Schema = ObjectSchema | MapSchema | ListSchema | ScalarSchema | UnknownSchema;

interface Described {
  /** Only our own kinds keep theirs, for their CRDs. */
  readonly description?: string | undefined;
}

export interface ObjectSchema extends Described {
  readonly type: 'object';
  /** The Go type of a built-in kind's part, such as `io.k8s.api.core.v1.PodSpec`. */
  readonly name?: string | undefined;
  readonly fields: ReadonlyMap<string, Schema>;
  /** It may hold other fields besides these, of which nothing is known. */
  readonly open?: boolean;
  readonly required?: readonly string[] | undefined;
  /** By field. For a built-in kind these are mostly the zero values that Go writes out, such as `""` and `{}`. */
  readonly defaults?: ReadonlyMap<string, unknown>;
  /** Fields that the API server gives every stored object, such as a Pod's `status.phase`. */
  readonly alwaysSet?: readonly string[] | undefined;
}

interface MapSchema extends Described {
  readonly type: 'map';
  readonly items: Schema;
}

export interface ListSchema extends Described {
  readonly type: 'list';
  readonly items: Schema;
  /** Whether a strategic patch merges the list, instead of replacing it. */
  readonly merges?: boolean;
  /** The field by which a strategic patch tells the items of such a list apart, if they are objects. */
  readonly mergeKey?: string | undefined;
}

export interface ScalarSchema extends Described {
  readonly type: 'string' | 'integer' | 'number' | 'boolean' | 'int-or-string';
  /**
   * OpenAPI's, such as `date-time`, `byte` or `int32`. There are two more: `quantity`, a string that may be
   * written as a number, and `micro-time`, a time with exactly six decimals.
   */
  readonly format?: string | undefined;
  readonly enum?: readonly string[] | undefined;
  /** Whether the API server refuses a value outside `enum`. For the status of a built-in kind, it seldom does. */
  readonly enforcesEnum?: boolean;
  /** The values that Kubernetes itself uses in a field that takes any, such as a condition's type. */
  readonly wellKnown?: readonly string[] | undefined;
}

/** Open-ended or not known: nothing may be said of what lies below. */
interface UnknownSchema extends Described {
  readonly type: 'unknown';
}

export const UNKNOWN: Schema = { type: 'unknown' };

/** The schema of one field, entry or item; nothing for a field that is not declared. */
export function schemaAt(schema: Schema, segment: string | number): Schema | undefined {
  if (schema.type === 'object') return schema.fields.get(String(segment));
  return schema.type === 'list' || schema.type === 'map' ? schema.items : undefined;
}

/** Whether the API server decodes it into a Go struct, as it does a built-in kind and the metadata of any kind. */
export function isGoType(schema: Schema): boolean {
  return schema.type === 'object' && schema.name !== undefined;
}

/** Such as `Container`. It is empty for anything but a Go struct. */
export function goTypeOf(schema: Schema): string {
  return (schema.type === 'object' && schema.name?.split('.').at(-1)) || '';
}

export function isCollection({ type }: Schema): boolean {
  return type === 'object' || type === 'map' || type === 'list';
}

export function mayBeString({ type }: Schema): boolean {
  return type === 'string' || type === 'int-or-string' || type === 'unknown';
}
