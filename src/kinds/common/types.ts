import { defineRule, type Finding } from '../../core/finding.ts';
import { type Fix, putInQuotes, setTo } from '../../core/fix.ts';
import { Path } from '../../core/path.ts';
import { isRecord } from '../../core/record.ts';
import { quote, series } from '../../core/wording.ts';
import { formatNoun, typeNoun } from '../../kubernetes/schema/nouns.ts';
import { type Schema, schemaAt } from '../../kubernetes/schema/schema.ts';
import { fits, valueAt } from '../../kubernetes/schema/value.ts';
import { stage } from '../stage/example.ts';

const wrongType = defineRule({
  id: 'object/type',
  severity: 'deny',
  fixable: true,
  summary: 'A value has the wrong type.',
  explanation:
    'A controller cannot decode the object. `null` counts as absent, except as an item of a list. Other rules say nothing of a malformed part.',
  bad: stage({ selector: { matchLabels: { ready: true } } }),
  good: stage({ selector: { matchLabels: { ready: 'true' } } }),
});

export function* checkTypes(value: unknown, schema: Schema, path = Path.root): Iterable<Finding> {
  if (!fits(value, schema)) {
    yield wrongType.at(path, () => mismatch(value, schema), {
      subject: value,
      fix: () => requoted(value, schema),
    });
    return;
  }
  for (const member of members(value, schema, path)) {
    if (member.schema) yield* checkTypes(member.value, member.schema, member.path);
  }
}

/** Whether a value of the wrong type lies on the way to `path`, or anywhere below it. */
export function holdsWrongType(object: object, root: Schema, path: Path): boolean {
  let value: unknown = object;
  let schema: Schema | undefined = root;
  for (const segment of path.segments()) {
    value = valueAt(value, segment);
    schema = schemaAt(schema, segment);
    if (!schema || value === undefined || (value === null && typeof segment === 'string')) return false;
    if (!fits(value, schema)) return true;
  }
  const [first] = checkTypes(value, schema);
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

/** More fields than this are no help in a message. */
const MAX_NAMED = 7;

function mismatch(value: unknown, schema: Schema): string {
  const noun = schema.type === 'string' ? formatNoun(schema) : typeNoun(schema);
  const advice = value === null ? 'fill in or remove this item' : howToWrite(value, schema);
  return `must be ${noun}, not ${found(value)}; ${advice}`;
}

function howToWrite(value: unknown, schema: Schema): string {
  switch (schema.type) {
    case 'object': {
      const names = [...schema.fields.keys()];
      const fields = names.length > MAX_NAMED ? `, such as ${names[0] ?? ''}` : `: ${series(names, 'or')}`;
      return `write its field${names.length === 1 ? '' : 's'} by name${names.length > 0 ? fields : ''}`;
    }
    case 'map':
      return 'write its entries as "key: value"';
    case 'list':
      return 'start each item with "- "';
    case 'string':
      return schema.format ? 'write it like 2026-03-01T10:00:00Z' : quoting(value);
    case 'boolean':
      return 'write it with no quotes';
    default:
      return 'write digits that fit 64 bits, with no quotes, fraction or unit';
  }
}

/** The fix where only quotes are missing, or too many. */
function requoted(value: unknown, schema: Schema): Fix {
  if (schema.type === 'string')
    return !schema.format && ['number', 'boolean'].includes(typeof value) ? putInQuotes() : [];
  if (typeof value !== 'string') return [];
  if (schema.type === 'boolean')
    return /^(?:true|false)$/i.test(value) ? setTo(value.toLowerCase() === 'true') : [];
  return /^(?:0|[1-9]\d{0,14})$/.test(value) && fits(Number(value), schema) ? setTo(Number(value)) : [];
}

/** YAML reads `True` and `true` as the same boolean, so the advice must name both strings. */
function quoting(value: unknown): string {
  if (typeof value !== 'boolean') return 'put it in quotes';
  return `write "${value ? 'True' : 'False'}" for a condition's status, and otherwise "${String(value)}"`;
}

function found(value: unknown): string {
  if (typeof value === 'string') return `the string ${quote(value)}`;
  if (typeof value === 'number' || typeof value === 'boolean' || value === null) return String(value);
  return Array.isArray(value) ? 'a list' : 'a map';
}
