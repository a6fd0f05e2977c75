import type { Finding } from '../../findings/finding.ts';
import { Path } from '../../findings/path.ts';
import { defineRule } from '../../findings/rule.ts';
import { didYouMean } from '../../text/phrases.ts';
import { quote } from '../../text/printable.ts';
import { stage } from '../stage/example.ts';
import { isRecord } from './schema.ts';
import { fits, type Shape, shapeAt, valueAt } from './shape.ts';

const wrongType = defineRule({
  id: 'object/type',
  severity: 'deny',
  summary: 'A value has the wrong type.',
  explanation:
    'A controller cannot decode the object. `null` counts as absent, except as an item of a list. Other rules say nothing of a malformed part.',
  bad: stage({ selector: { matchLabels: { ready: true } } }),
  good: stage({ selector: { matchLabels: { ready: 'true' } } }),
});

const unknownField = defineRule({
  id: 'object/unknown-field',
  severity: 'warn',
  needs: 'file',
  summary: 'A file has a field that its kind does not.',
  explanation:
    'It is most likely misspelt, and does nothing. The webhook keeps quiet: the API server has already checked the field against the installed CRD, which may be newer than we are.',
  bad: stage({ wieght: 2 }),
  good: stage({ weight: 2 }),
});

export function* typeFaults(value: unknown, shape: Shape, path = Path.root): Iterable<Finding> {
  if (!fits(value, shape)) {
    yield { ...wrongType.at(path, mismatch(value, shape)), offending: value };
    return;
  }
  for (const member of members(value, shape, path)) {
    if (member.shape) yield* typeFaults(member.value, member.shape, member.path);
  }
}

export function* unknownFields(value: unknown, shape: Shape, path = Path.root): Iterable<Finding> {
  if (!fits(value, shape)) return;
  for (const member of members(value, shape, path)) {
    if (member.shape) yield* unknownFields(member.value, member.shape, member.path);
    else if (shape.is === 'object' && !shape.open) {
      const fix = didYouMean(String(member.path.segment), shape.fields.keys());
      yield unknownField.at(member.path, `unknown field${fix || '; remove it, or check its indentation'}`);
    }
  }
}

/** Whether a type fault lies on the way to `path`, or anywhere below it. */
export function holdsFault(object: object, root: Shape, path: Path): boolean {
  let value: unknown = object;
  let shape: Shape | undefined = root;
  for (const segment of path.segments()) {
    value = valueAt(value, segment);
    shape = shapeAt(shape, segment);
    if (!shape || value === undefined || (value === null && typeof segment === 'string')) return false;
    if (!fits(value, shape)) return true;
  }
  const [first] = typeFaults(value, shape);
  return first !== undefined;
}

interface Member {
  value: unknown;
  shape: Shape | undefined;
  path: Path;
}

function* members(value: unknown, shape: Shape, path: Path): Iterable<Member> {
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++)
      yield { value: value[i], shape: shapeAt(shape, i), path: path.index(i) };
  } else if (isRecord(value)) {
    for (const name in value) {
      if (value[name] === null || value[name] === undefined) continue;
      const at = shape.is === 'map' ? path.key(name) : path.child(name);
      yield { value: value[name], shape: shapeAt(shape, name), path: at };
    }
  }
}

const EXPECTED: Record<Shape['is'], { name: string; fix: string }> = {
  object: { name: 'an object', fix: 'write its fields as "name: value"' },
  map: { name: 'a map', fix: 'write its entries as "key: value"' },
  list: { name: 'a list', fix: 'start each item with "- "' },
  string: { name: 'a string', fix: 'put it in quotes' },
  timestamp: { name: 'a time', fix: 'write it like 2026-03-01T10:00:00Z' },
  integer: { name: 'a whole number', fix: 'write digits that fit 64 bits, with no quotes, fraction or unit' },
  boolean: { name: 'true or false', fix: 'write it with no quotes' },
};

function mismatch(value: unknown, shape: Shape): string {
  const { name, fix } = EXPECTED[shape.is];
  return `must be ${name}, not ${found(value)}; ${value === null ? 'fill in or remove this item' : fix}`;
}

function found(value: unknown): string {
  if (typeof value === 'string') return `the string ${quote(value)}`;
  if (typeof value === 'number' || typeof value === 'boolean' || value === null) return String(value);
  return Array.isArray(value) ? 'a list' : 'an object';
}
