import type { Path, Query, Step } from '../tree.ts';
import type { Cursor } from './cursor.ts';
import { atString, parseString } from './literals.ts';
import { parseQuery } from './query.ts';

/** A term that starts with a dot: a path from the input, or the input itself. */
export function parseDotted(cursor: Cursor): Query {
  if (cursor.at('field')) return parsePath(cursor, undefined, parseField(cursor));
  const { start, end } = cursor.expect('.');
  if (cursor.at('[') || atString(cursor)) return parsePath(cursor, undefined, parseAfterDot(cursor, start));
  return withSteps(cursor, { type: 'identity', start, end });
}

/** `base`, and the steps after it if there are any. */
export function withSteps(cursor: Cursor, base: Query): Query {
  const first = parseStep(cursor);
  return first ? parsePath(cursor, base, first) : base;
}

function parsePath(cursor: Cursor, base: Query | undefined, first: Step): Path {
  const steps = [first];
  for (let step = parseStep(cursor); step; step = parseStep(cursor)) steps.push(step);
  return { type: 'path', start: (base ?? first).start, end: cursor.end, base, steps };
}

function parseStep(cursor: Cursor): Step | undefined {
  const { type, start } = cursor.token;
  if (type === 'field') return parseField(cursor);
  if (type === '[') return parseBrackets(cursor, start);
  if (cursor.accept('.')) return parseAfterDot(cursor, start);
  if (cursor.accept('?')) return { type: 'optional', start, end: cursor.end };
  return undefined;
}

function parseField(cursor: Cursor): Step {
  const { start, end, value: name } = cursor.take();
  return { type: 'field', start, end, name };
}

function parseAfterDot(cursor: Cursor, start: number): Step {
  if (cursor.at('[')) return parseBrackets(cursor, start);
  if (!atString(cursor)) throw cursor.unexpected('a field name right after the dot');
  const key = parseString(cursor);
  return { type: 'index', start, end: cursor.end, key };
}

function parseBrackets(cursor: Cursor, start: number): Step {
  const { from, isSlice, to } = cursor.between('[', ']', parseBounds);
  const { end } = cursor;
  if (isSlice) return { type: 'slice', start, end, from, to };
  return from ? { type: 'index', start, end, key: from } : { type: 'iterate', start, end };
}

/** A slice may leave out either bound, but not both. */
function parseBounds(cursor: Cursor): { from: Query | undefined; isSlice: boolean; to: Query | undefined } {
  const from = cursor.at(']') || cursor.at(':') ? undefined : parseQuery(cursor);
  const isSlice = cursor.accept(':');
  const to = !isSlice || (from && cursor.at(']')) ? undefined : parseQuery(cursor);
  return { from, isSlice, to };
}
