import type { Finding } from '../../findings/finding.ts';
import { Path } from '../../findings/path.ts';
import { defineRule } from '../../findings/rule.ts';
import { type Schema, schemaAt } from '../../schema/schema.ts';
import { fits, isRecord, valueAt } from '../../schema/value.ts';
import { quote } from '../../text/printable.ts';
import { stage } from '../stage/example.ts';

const wrongType = defineRule({
  id: 'object/type',
  severity: 'deny',
  summary: 'A value has the wrong type.',
  explanation:
    'A controller cannot decode the object. `null` counts as absent, except as an item of a list. Other rules say nothing of a malformed part.',
  bad: stage({ selector: { matchLabels: { ready: true } } }),
  good: stage({ selector: { matchLabels: { ready: 'true' } } }),
});

export function* typeFaults(value: unknown, schema: Schema, path = Path.root): Iterable<Finding> {
  if (!fits(value, schema)) {
    yield wrongType.at(path, mismatch(value, schema)).with({ offending: value });
    return;
  }
  for (const member of members(value, schema, path)) {
    if (member.schema) yield* typeFaults(member.value, member.schema, member.path);
  }
}

/** Whether a type fault lies on the way to `path`, or anywhere below it. */
export function holdsFault(object: object, root: Schema, path: Path): boolean {
  let value: unknown = object;
  let schema: Schema | undefined = root;
  for (const segment of path.segments()) {
    value = valueAt(value, segment);
    schema = schemaAt(schema, segment);
    if (!schema || value === undefined || (value === null && typeof segment === 'string')) return false;
    if (!fits(value, schema)) return true;
  }
  const [first] = typeFaults(value, schema);
  return first !== undefined;
}

interface Member {
  value: unknown;
  schema: Schema | undefined;
  path: Path;
}

export function* members(value: unknown, schema: Schema, path: Path): Iterable<Member> {
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++)
      yield { value: value[i], schema: schemaAt(schema, i), path: path.index(i) };
  } else if (isRecord(value)) {
    for (const name in value) {
      if (value[name] === null || value[name] === undefined) continue;
      const at = schema.type === 'map' ? path.key(name) : path.child(name);
      yield { value: value[name], schema: schemaAt(schema, name), path: at };
    }
  }
}

const EXPECTED: Partial<Record<string, { name: string; fix: string }>> = {
  object: { name: 'an object', fix: 'write its fields as "name: value"' },
  map: { name: 'a map', fix: 'write its entries as "key: value"' },
  list: { name: 'a list', fix: 'start each item with "- "' },
  string: { name: 'a string', fix: 'put it in quotes' },
  'date-time': { name: 'a time', fix: 'write it like 2026-03-01T10:00:00Z' },
  integer: { name: 'a whole number', fix: 'write digits that fit 64 bits, with no quotes, fraction or unit' },
  boolean: { name: 'true or false', fix: 'write it with no quotes' },
};

function mismatch(value: unknown, schema: Schema): string {
  const { name, fix } = EXPECTED[(schema.type === 'string' && schema.format) || schema.type] ?? {
    name: schema.type,
    fix: 'correct it',
  };
  return `must be ${name}, not ${found(value)}; ${value === null ? 'fill in or remove this item' : fix}`;
}

function found(value: unknown): string {
  if (typeof value === 'string') return `the string ${quote(value)}`;
  if (typeof value === 'number' || typeof value === 'boolean' || value === null) return String(value);
  return Array.isArray(value) ? 'a list' : 'an object';
}
