import type { Capture, Pattern, PatternEntry } from '../tree.ts';
import type { Cursor } from './cursor.ts';
import { parseKey } from './object.ts';

export function parsePattern(cursor: Cursor): Pattern {
  if (cursor.at('[')) return cursor.nested(parseArrayPattern);
  if (cursor.at('{')) return cursor.nested(parseObjectPattern);
  return parseCapture(cursor);
}

function parseCapture(cursor: Cursor): Capture {
  const { start, end, value: name } = cursor.expect('variable', 'a pattern: $name, [...] or {...}');
  return { type: 'capture', start, end, name };
}

function parseArrayPattern(cursor: Cursor): Pattern {
  const { start } = cursor.token;
  const items = cursor.between('[', ']', () => cursor.list(',', parsePattern));
  return { type: 'array pattern', start, end: cursor.end, items };
}

function parseObjectPattern(cursor: Cursor): Pattern {
  const { start } = cursor.token;
  const entries = cursor.between('{', '}', () => cursor.list(',', parseEntry));
  return { type: 'object pattern', start, end: cursor.end, entries };
}

function parseEntry(cursor: Cursor): PatternEntry {
  const key = cursor.at('variable') ? parseCapture(cursor) : parseKey(cursor);
  let value;
  if (key.type !== 'capture' || cursor.at(':')) {
    cursor.expect(':');
    value = parsePattern(cursor);
  }
  return { type: 'pattern entry', start: key.start, end: cursor.end, key, value };
}
