// Reads a file of settings, such as the policy, and words a mistake in it as "KEY is VALUE; FIX".
import * as z from 'zod';
import { Path } from '../core/path.ts';
import { positionAt } from '../core/span.ts';
import { didYouMean, printable, quote, series } from '../core/wording.ts';
import { findOddSpace } from '../languages/yaml/causes.ts';
import { documentsOf } from '../languages/yaml/documents.ts';
import { isEmpty, toJson, type YamlEntry, type YamlNode } from '../languages/yaml/tree.ts';

/** One document of YAML or JSON, where an empty file is an empty map. It throws as `validateConfig` does. */
export function parseConfig<Config>(text: string, schema: z.ZodType<Config>): Config {
  return validateConfig(readYaml(text) ?? {}, schema);
}

/**
 * Throws an Error about the first mistake; the caller knows the file's name. Where a schema has its own
 * error message, that is the fix, as in `z.int('write a number of seconds')`.
 */
export function validateConfig<Config>(content: unknown, schema: z.ZodType<Config>): Config {
  const result = schema.safeParse(content, { reportInput: true, error: usualFix });
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt key also shows as a missing one, and is the better thing to say.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  throw new Error(issue && describeIssue(issue));
}

function readYaml(text: string): unknown {
  const errorAt = (offset: number, message: string): Error => {
    const { line, column } = positionAt(text, offset);
    return new Error(`line ${line}, column ${column}: ${printable(message, 200)}`);
  };
  let value: unknown = null;
  for (const { start, content, unread } of documentsOf(text)) {
    if (!content.ok) throw errorAt(content.problem.span.start, content.problem.message);
    const { tree } = content;
    const problem = unread ?? findOddSpace(tree, text);
    if (problem) throw errorAt(problem.span.start, problem.message);
    if (isEmpty(tree)) continue;
    if (value !== null) throw errorAt(start, 'a second document; keep only one');
    const [repeated] = repeatedKeys(tree);
    if (repeated) throw errorAt(repeated.key.start, `the key ${quote(repeated.name)} is set twice; keep one`);
    value = toJson(tree);
  }
  return value;
}

export function* repeatedKeys(node: YamlNode): Iterable<YamlEntry> {
  if (node.type === 'list') for (const item of node.items) yield* repeatedKeys(item);
  if (node.type !== 'map') return;
  const names = new Set<string>();
  for (const entry of node.entries.filter(({ merged }) => !merged)) {
    if (names.has(entry.name)) yield entry;
    names.add(entry.name);
    yield* repeatedKeys(entry.value);
  }
}

const FIX_BY_TYPE: Partial<Record<string, string>> = {
  object: 'write a map, with one "key: value" a line',
  record: 'write a map, with one "key: value" a line',
  array: 'write a list, with "- " before each item',
  string: 'write text, in quotes if it could be read as something else',
  number: 'write a number, with no quotes or unit',
  int: 'write a whole number, with no quotes or unit',
  boolean: 'write true or false, with no quotes',
};

/** What to write instead, for a schema with no message of its own. */
export function usualFix(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return FIX_BY_TYPE[issue.expected];
    case 'invalid_value':
      return `write ${series(issue.values.map(String), 'or')}`;
    case 'unrecognized_keys': {
      const [key = ''] = issue.keys;
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return `unknown key ${quote(key)}${didYouMean(key, known) || `; use ${series(known, 'or')}`}`;
    }
    default:
      return undefined;
  }
}

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === 'unrecognized_keys') return under(issue.path, issue.message);
  if (issue.code === 'invalid_key') return under(issue.path.slice(0, -1), issue.issues[0]?.message ?? '');
  if (issue.path.length === 0 && issue.code === 'invalid_type') return `it must be a map; ${issue.message}`;
  return `${keyOf(issue.path) || 'it'} is ${shown(issue.input)}; ${issue.message}`;
}

function under(path: PropertyKey[], message: string): string {
  return path.length > 0 ? `${keyOf(path)}: ${message}` : message;
}

function keyOf(path: PropertyKey[]): string {
  return Path.root.along(path).toString();
}

export function shown(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (value === undefined) return 'missing';
  if (value === null) return 'empty';
  return Array.isArray(value) ? 'a list' : 'a map';
}
