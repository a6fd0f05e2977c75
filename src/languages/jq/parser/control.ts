import type { Branch, Loop, Query } from '../tree.ts';
import type { Cursor } from './cursor.ts';
import { parsePattern } from './pattern.ts';
import { parseExpression, parseQuery } from './query.ts';
import { parseTerm } from './term.ts';

export function parseIf(cursor: Cursor): Query {
  const { start } = cursor.token;
  const { branches, otherwise } = cursor.between('if', 'end', () => ({
    branches: cursor.list('elif', parseBranch),
    otherwise: cursor.accept('else') ? parseQuery(cursor) : undefined,
  }));
  return { type: 'if', start, end: cursor.end, branches, otherwise };
}

function parseBranch(cursor: Cursor): Branch {
  const condition = parseQuery(cursor);
  cursor.expect('then');
  const result = parseQuery(cursor);
  return { type: 'branch', start: condition.start, end: cursor.end, condition, result };
}

/** Both parts are terms: `try .a + 1` adds to the result of the `try`. */
export function parseTry(cursor: Cursor): Query {
  const { start } = cursor.expect('try');
  const body = parseTerm(cursor);
  const handler = cursor.accept('catch') ? parseTerm(cursor) : undefined;
  return { type: 'try', start, end: cursor.end, body, handler };
}

export function parseLoop(cursor: Cursor, type: Loop['type']): Loop {
  const { start } = cursor.expect(type);
  const source = parseExpression(cursor);
  cursor.expect('as');
  const pattern = parsePattern(cursor);
  const parts = cursor.between('(', ')', () => {
    const initial = parseQuery(cursor);
    cursor.expect(';');
    const update = parseQuery(cursor);
    const extract = type === 'foreach' && cursor.accept(';') ? parseQuery(cursor) : undefined;
    return { initial, update, extract };
  });
  return { type, start, end: cursor.end, source, pattern, ...parts };
}

export function parseBreak(cursor: Cursor): Query {
  const { start } = cursor.expect('break');
  const name = cursor.expect('variable', 'a label such as $out').value;
  return { type: 'break', start, end: cursor.end, name };
}
