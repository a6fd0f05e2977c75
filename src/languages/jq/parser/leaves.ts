// The parts of the grammar that hold no query.
import type { Token } from '../lexer.ts';
import type { Capture, PlainString, Query, Step, Variable } from '../tree.ts';
import type { Cursor } from './cursor.ts';

export function parseLiteral(cursor: Cursor, value: null | boolean | number): Query {
  const { start, end, value: text } = cursor.take();
  return { type: 'literal', start, end, value, text };
}

export function atString(cursor: Cursor): boolean {
  return cursor.at('string') || cursor.at('open string');
}

export function plainString({ start, end, value }: Token): PlainString {
  return { type: 'string', start, end, value };
}

export function parseField(cursor: Cursor): Step {
  const { start, end, value: name } = cursor.take();
  return { type: 'field', start, end, name };
}

export function parseVariable(cursor: Cursor): Variable {
  const { start, end, value: name } = cursor.take();
  return { type: 'variable', start, end, name };
}

export function parseCapture(cursor: Cursor): Capture {
  const { start, end, value: name } = cursor.expect('variable', 'a pattern: $name, [...] or {...}');
  return { type: 'capture', start, end, name };
}

export function parseParameter(cursor: Cursor): string {
  return (cursor.at('variable') ? cursor.take() : cursor.expect('name', 'a parameter such as f or $x')).value;
}

export function parseBreak(cursor: Cursor): Query {
  const { start } = cursor.expect('break');
  const name = cursor.expect('variable', 'a label such as $out').value;
  return { type: 'break', start, end: cursor.end, name };
}
