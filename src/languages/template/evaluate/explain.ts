// Words the errors of a run in terms of the template and the object, where Go speaks of its own types.
import type { Span } from '../../../core/span.ts';
import { printable, quote } from '../../../core/wording.ts';
import { nounFor } from '../signature.ts';
import type { Chain, Command, Field, Operand, Variable } from '../tree.ts';
import type { WrongArgument } from './errors.ts';
import { Dict, goTypeOf, Integer, JsonNumber, type Value } from './value.ts';

export interface Source {
  readonly text: string;
  /** What messages call the data, such as `this Pod`. */
  readonly subject: string;
}

const LONGEST_PATH = 120;

/** Such as `the string "x"`, or `a list`. */
export function describe(value: Value): string {
  if (value === null) return 'null';
  if (typeof value === 'string') return `the string ${quote(value)}`;
  if (value instanceof JsonNumber) return `the object's number ${value.text} (a json.Number)`;
  return nounFor(goTypeOf(value));
}

/** The one operand that a pipeline or a command consists of, if there is no more to it. */
export function unwrapped(node: Operand | Command): Operand | Command {
  if (node.type === 'pipeline' && node.commands.length === 1) return unwrapped(node.commands[0]);
  return node.type === 'command' && node.args.length === 0 ? unwrapped(node.head) : node;
}

/** `node` gave the value. If it is a path, `start` is the value that its fields are taken from. */
export function wrongArgument(
  source: Source,
  name: string,
  { value, wanted }: WrongArgument,
  node: Operand | Command | undefined,
  start: Value | undefined,
): string {
  if (value === null)
    return `${name} of nothing: ${node ? whyNothing(source, node, start) : `it needs ${wanted}`}`;
  const isNamed = node && node.type !== 'string' && node.type !== 'command' && node.type !== 'pipeline';
  const got = isNamed ? `${written(source, node)} is` : 'it gets';
  return `${name} needs ${wanted}, and ${got} ${describe(value)}${conversion(value, wanted)}`;
}

function whyNothing(source: Source, node: Operand | Command, start: Value | undefined): string {
  if (!('fields' in node) || !(start instanceof Dict) || start.path === undefined) {
    return `${written(source, node)} has no value`;
  }
  let value: Value | undefined = start;
  for (const field of node.fields) value = value instanceof Dict ? value.get(field) : undefined;
  const path = printable([start.path, ...node.fields].join('.'), LONGEST_PATH);
  return value === null ? `${path} is null in ${source.subject}` : `${source.subject} has no ${path}`;
}

function conversion(value: Value, wanted: string): string {
  const isNumber = value instanceof JsonNumber || value instanceof Integer;
  if (wanted === 'a string' && isNumber) return '; convert it with toString';
  if (wanted === 'a time') return '; use now, or read a string with toDate';
  return isNumber && wanted.endsWith('an int') ? '; convert it with int' : '';
}

/** For the field at `index` of a path, which is taken from `value`. */
export function noSuchField(
  source: Source,
  node: Field | Variable | Chain,
  index: number,
  value: Value,
): string {
  const rest = node.fields.slice(index);
  const holder = written(source, { start: node.start, end: node.end - rest.join('.').length - 1 });
  return `${holder} is ${describe(value)}, which has no field ${quote(rest[0] ?? '')}`;
}

export function notAFunction(source: Source, node: Operand): string {
  return `${written(source, node)} is no function, so it takes no arguments and nothing can be piped into it`;
}

function written({ text }: Source, { start, end }: Span): string {
  const source = text.slice(start, end);
  return source === '' || source === '.' ? 'the dot' : printable(source);
}
