import type { Token } from '../token.ts';
import type { PlainString, Query, StringQuery } from '../tree.ts';
import type { Cursor } from './cursor.ts';
import { parseQuery } from './query.ts';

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

export function plainString({ start, end, value }: Token): PlainString {
  return { type: 'string', start, end, value };
}
