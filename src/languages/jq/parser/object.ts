import { KEYWORDS, type TokenKind } from '../token.ts';
import type { Entry, Group, ObjectQuery, StringQuery } from '../tree.ts';
import type { Cursor } from './cursor.ts';
import { parseEntryValue } from './query.ts';
import { atString, parseString, plainString } from './string.ts';
import { parseGroup, parseVariable } from './term.ts';

const BARE_KEYS = new Set<TokenKind>(['name', ...KEYWORDS]);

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
export function parseKey(cursor: Cursor): StringQuery | Group {
  if (BARE_KEYS.has(cursor.token.kind)) return plainString(cursor.take());
  if (atString(cursor)) return parseString(cursor);
  if (cursor.at('(')) return parseGroup(cursor);
  throw cursor.unexpected('a key: a name, a string, a variable or (...)');
}
