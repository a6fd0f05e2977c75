// Strings and objects, and the patterns that mirror them.
import { KEYWORDS, type Token, type TokenType } from '../lexer.ts';
import type {
  Capture,
  Entry,
  Group,
  ObjectQuery,
  Pattern,
  PatternEntry,
  PlainString,
  Query,
  StringQuery,
} from '../tree.ts';
import type { Cursor } from './cursor.ts';
import { parseEntryValue, parseQuery } from './query.ts';
import { parseGroup, parseVariable } from './term.ts';

export function atString(cursor: Cursor): boolean {
  return cursor.at('string') || cursor.at('open string');
}

export function parseString(cursor: Cursor): StringQuery {
  if (cursor.at('string')) return plainString(cursor.take());
  const { start } = cursor.token;
  const parts: Query[] = [];
  while (cursor.at('open string')) {
    parts.push(plainString(cursor.token), cursor.interpolated(start, parseQuery));
  }
  parts.push(plainString(cursor.take()));
  return { type: 'interpolation', start, end: cursor.end, parts };
}

function plainString({ start, end, value }: Token): PlainString {
  return { type: 'string', start, end, value };
}

const BARE_KEYS = new Set<TokenType>(['name', ...KEYWORDS]);

export function parseObject(cursor: Cursor): ObjectQuery {
  const { start } = cursor.token;
  const entries = cursor.between('{', '}', parseEntries);
  return { type: 'object', start, end: cursor.end, entries };
}

/** The last entry may have a comma after it too. */
function parseEntries(cursor: Cursor): Entry[] {
  const entries: Entry[] = [];
  while (!cursor.at('}')) {
    entries.push(parseEntry(cursor));
    if (!cursor.accept(',')) break;
  }
  return entries;
}

function parseEntry(cursor: Cursor): Entry {
  const key = cursor.at('variable') ? parseVariable(cursor) : parseKey(cursor);
  let value;
  if (key.type === 'group' || cursor.at(':')) {
    cursor.expect(':');
    value = parseEntryValue(cursor);
  }
  return { type: 'entry', start: key.start, end: cursor.end, key, value };
}

/** The keys that objects and patterns share. A variable is read in one and declared in the other. */
function parseKey(cursor: Cursor): StringQuery | Group {
  if (BARE_KEYS.has(cursor.token.type)) return plainString(cursor.take());
  if (atString(cursor)) return parseString(cursor);
  if (cursor.at('(')) return parseGroup(cursor);
  throw cursor.unexpected('a key: a name, a string, a variable or (...)');
}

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
  const entries = cursor.between('{', '}', () => cursor.list(',', parsePatternEntry));
  return { type: 'object pattern', start, end: cursor.end, entries };
}

function parsePatternEntry(cursor: Cursor): PatternEntry {
  const key = cursor.at('variable') ? parseCapture(cursor) : parseKey(cursor);
  let value;
  if (key.type !== 'capture' || cursor.at(':')) {
    cursor.expect(':');
    value = parsePattern(cursor);
  }
  return { type: 'pattern entry', start: key.start, end: cursor.end, key, value };
}
