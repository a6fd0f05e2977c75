// Makes up values: the least that a schema allows, and what meets a requirement.
import { spend } from '../../core/budget.ts';
import { isRecord } from '../../core/record.ts';
import { type JsonObject, listAt, recordAt, withFields } from '../../kubernetes/json.ts';
import { builtInKinds } from '../../kubernetes/schema/built-in.ts';
import { apiVersionOf } from '../../kubernetes/schema/resource.ts';
import { goTypeOf, isGoType, type Schema, schemaAt, UNKNOWN } from '../../kubernetes/schema/schema.ts';
import { valueAt } from '../../kubernetes/schema/value.ts';
import { fill } from '../../kubernetes/storage/defaults.ts';
import {
  alternativesOf,
  type Condition,
  holds,
  type Item,
  not,
  type Requirement,
  type Scalar,
  valuesAt,
} from '../requirements/condition.ts';

/** The text of a field of which nothing more is known. */
export const ANY_TEXT = 'sample';

const EXAMPLES = new Map([
  ['date-time', '2026-01-01T00:00:00Z'],
  ['micro-time', '2026-01-01T00:00:00.000000Z'],
  ['quantity', '1'],
  ['byte', 'c2FtcGxl'],
]);

const labels = { app: ANY_TEXT };

/** By Go type: what the API server asks for, and its OpenAPI does not say. */
const ALSO_REQUIRED = new Map<string, JsonObject>([
  ['Container', { image: 'example.com/app:1.0' }],
  ['LabelSelector', { matchLabels: labels }],
  ['PodTemplateSpec', { metadata: { labels } }],
  ['JobSpec', { template: { spec: { restartPolicy: 'Never' } } }],
  ['CronJobSpec', { schedule: '0 * * * *' }],
  ['ServiceSpec', { ports: [{ port: 80 }] }],
  ['Taint', { effect: 'NoSchedule' }],
]);

/** Deep enough for a CronJob's container. */
const MAX_DEPTH = 12;
const MAX_LENGTH = 100;

export function minimal(schema: Schema, depth = 0): unknown {
  spend();
  if (schema.type === 'string') return schema.enum?.[0] ?? EXAMPLES.get(schema.format ?? '') ?? ANY_TEXT;
  if (schema.type === 'list') return [minimal(schema.items, depth + 1)];
  if (schema.type === 'boolean') return false;
  if (schema.type === 'map' || schema.type === 'unknown') return {};
  if (schema.type !== 'object') return 1;
  // OpenAPI has a built-in kind's spec and template as optional, though none is valid without them.
  const names =
    depth > MAX_DEPTH ? [] : [...(schema.required ?? []), ...(isGoType(schema) ? ['spec', 'template'] : [])];
  const fields = [...schema.fields].filter(([name]) => names.includes(name));
  const required = Object.fromEntries(fields.map(([name, field]) => [name, minimal(field, depth + 1)]));
  return fill(ALSO_REQUIRED.get(goTypeOf(schema)) ?? {}, required);
}

/** Nothing for a field that the kind does not have. */
function schemaBelow(schema: Schema, segment: string | number): Schema | undefined {
  const isOpen = schema.type === 'unknown' || (schema.type === 'object' && schema.open);
  if (!isOpen && (schema.type === 'list') !== (typeof segment === 'number')) return undefined;
  return schemaAt(schema, segment) ?? (isOpen ? UNKNOWN : undefined);
}

/** `value`, changed to meet the requirement if its schema allows that. The caller checks whether it did. */
export function meet(value: unknown, requirement: Requirement, schema: Schema): unknown {
  spend(10);
  const [step, ...path] = requirement.path;
  if (step === undefined) return leaf(requirement, schema);
  const rest = { ...requirement, path };
  const below = schemaBelow(schema, typeof step === 'object' ? 0 : step);
  if (!below) return value;
  if (typeof step === 'string') {
    const holder = recordAt(value ?? minimal(schema));
    return completed(withFields(holder, { [step]: meet(valueAt(holder, step), rest, below) }), schema);
  }
  if (typeof step === 'object')
    return (rest.negated ? inNoItem : inSomeItem)(listAt(value), step, rest, below);
  if (step < 0 || step >= MAX_LENGTH) return value;
  const items = resized(listAt(value), Math.max(step + 1, listAt(value).length), below);
  return items.with(step, meet(items[step], rest, below));
}

function meetAll(value: unknown, condition: Condition, schema: Schema): unknown {
  const [requirements = []] = alternativesOf(condition);
  return requirements.reduce((made, one) => (holds(one, made) ? made : meet(made, one, schema)), value);
}

/** An item that is there is used if it has nothing to lose, so that a Pod's own container gets the resource. */
function inSomeItem(
  items: readonly unknown[],
  { where }: Item,
  rest: Requirement,
  schema: Schema,
): unknown[] {
  const isFree = (item: unknown): boolean => valuesAt(item, rest.path).every((value) => value === ANY_TEXT);
  const isKeyed = alternativesOf(where).flat().length > 0 && rest.path.length > 0;
  const index = items.findIndex((item) => holds(where, item) && (isKeyed || isFree(item)));
  if (index !== -1) return items.with(index, meet(items[index], rest, schema));
  const item = meetAll(newItem(schema, items.length), where, schema);
  return [...items, holds(rest, item) ? item : meet(item, rest, schema)];
}

function inNoItem(items: readonly unknown[], { where }: Item, rest: Requirement, schema: Schema): unknown[] {
  return items.flatMap((item) => {
    if (!holds(where, item) || holds(rest, item)) return [item];
    if (rest.path.length > 0) return [meet(item, rest, schema)];
    return isRecord(item) ? [meetAll(item, not(where), schema)] : [];
  });
}

/** The items of most lists must differ in name. */
function newItem(schema: Schema, index: number): unknown {
  const item = minimal(schema);
  return isRecord(item) && item.name && index > 0 ? { ...item, name: `${ANY_TEXT}-${index + 1}` } : item;
}

/** Sets the fields that must agree with one that was just set. */
function completed(object: JsonObject, schema: Schema): JsonObject {
  const type = goTypeOf(schema);
  // An extended resource, such as a GPU, cannot be requested without a limit.
  if (type === 'ResourceRequirements') {
    const extended = Object.entries(recordAt(object, 'requests')).filter(([name]) => name.includes('/'));
    return extended.length > 0 ? fill(object, { limits: Object.fromEntries(extended) }) : object;
  }
  if (type !== 'OwnerReference' || object.apiVersion !== ANY_TEXT || object.kind === ANY_TEXT) return object;
  const owner = builtInKinds().find(({ kind }) => kind === object.kind);
  return { ...object, apiVersion: owner ? apiVersionOf(owner) : 'example.com/v1' };
}

function resized(items: readonly unknown[], length: number, schema: Schema): unknown[] {
  return Array.from({ length }, (_, index) => items[index] ?? newItem(schema, index));
}

/** Nothing where the field must be absent, or no value is found. */
function leaf(requirement: Requirement, schema: Schema): unknown {
  const known = schema.type === 'string' ? schema.enum : undefined;
  const candidates = requirement.ofLength
    ? scalarsFor(requirement).map((length) => ofLength(Number(length), schema))
    : (known ?? [...scalarsFor(requirement).map((value) => typed(value, schema)), example(schema)]);
  return candidates.find((candidate) => holds(requirement, candidate));
}

/** A value that is not its type's zero, which a built-in kind would leave out. */
function example(schema: Schema): unknown {
  if (schema.type === 'map') return { [ANY_TEXT]: example(schema.items) };
  if (schema.type === 'unknown') return ANY_TEXT;
  return schema.type === 'boolean' ? true : minimal(schema);
}

function scalarsFor({ test, values: [value], negated }: Requirement): Scalar[] {
  if (value === undefined) return [];
  if (test === 'matches') return [textMatching(String(value))];
  const number = Number(value);
  if (test === '<' || test === '>') return [number, Math.floor(number) + 1, Math.ceil(number) - 1];
  if (test === 'in') return negated && typeof value === 'number' ? [value + 1] : [value];
  // A name or a label must start and end with a letter or a digit.
  const before = test !== 'startsWith' && /^\W/.test(String(value)) ? ANY_TEXT : '';
  const after = test !== 'endsWith' && /\W$/.test(String(value)) ? ANY_TEXT : '';
  return [`${before}${String(value)}${after}`];
}

function typed(value: Scalar, { type }: Schema): Scalar {
  if (type === 'integer' || type === 'number') return Number(value);
  if (type === 'boolean') return String(value) === 'true';
  return type === 'string' ? String(value) : value;
}

function ofLength(length: number, schema: Schema): unknown {
  if (!(length >= 0 && length <= MAX_LENGTH)) return undefined;
  if (schema.type === 'string') return 'a'.repeat(length);
  const items = resized([], length, schemaAt(schema, 0) ?? UNKNOWN);
  if (schema.type !== 'map') return items;
  return Object.fromEntries(items.map((item, index) => [`${ANY_TEXT}-${index + 1}`, item]));
}

/** Takes the first of each choice and one of each repeat, which is enough for the patterns in selectors. */
function textMatching(pattern: string): string {
  const text = pattern
    .slice(0, 200)
    .replace(/\((?:\?:)?([^()|]*)[^()]*\)|\|.*/g, '$1')
    .replace(
      /\\(.)|\[(.)[^\]]*\]|(\.)|[$^*+?]|\{[\d,]*\}/g,
      (_, escaped?: string, first?: string, dot?: string) =>
        dot || escaped === 'w' ? 'a' : escaped === 'd' ? '1' : (escaped ?? first ?? ''),
    );
  return /\W$/.test(text) && !pattern.endsWith('$') ? `${text}${ANY_TEXT}` : text;
}
