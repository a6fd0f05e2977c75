import type { TokenKind } from '../token.ts';
import type { Call, Group, Query, Variable } from '../tree.ts';
import { parseBreak, parseIf, parseLoop, parseTry } from './control.ts';
import type { Cursor } from './cursor.ts';
import { parseObject } from './object.ts';
import { parseDotted, withSteps } from './path.ts';
import { parseQuery } from './query.ts';
import { atString, parseString } from './string.ts';

/** What the operators join: a primary and the path steps after it. */
export function parseTerm(cursor: Cursor): Query {
  return cursor.nested(parsePrimaryAndSteps);
}

function parsePrimaryAndSteps(cursor: Cursor): Query {
  const { kind } = cursor.token;
  return kind === 'field' || kind === '.'
    ? parseDotted(cursor)
    : withSteps(cursor, parsePrimary(cursor, kind));
}

function parsePrimary(cursor: Cursor, kind: TokenKind): Query {
  switch (kind) {
    case '..':
      return { type: 'recurse', start: cursor.take().start, end: cursor.end };
    case 'null':
      return parseLiteral(cursor, null);
    case 'true':
    case 'false':
      return parseLiteral(cursor, kind === 'true');
    case 'number':
      return parseLiteral(cursor, Number(cursor.token.value));
    case 'string':
    case 'open string':
      return parseString(cursor);
    case 'format':
      return parseFormat(cursor);
    case 'variable':
    case 'qualified variable':
      return parseVariable(cursor);
    case 'name':
    case 'qualified name':
      return parseCall(cursor);
    case '(':
      return parseGroup(cursor);
    case '[':
      return parseArray(cursor);
    case '{':
      return parseObject(cursor);
    case '+':
    case '-':
      return parseSign(cursor, kind);
    case 'if':
      return parseIf(cursor);
    case 'try':
      return parseTry(cursor);
    case 'reduce':
    case 'foreach':
      return parseLoop(cursor, kind);
    case 'break':
      return parseBreak(cursor);
    case 'def':
    case 'label':
      throw cursor.unexpected('parentheses around it');
    default:
      throw cursor.unexpected('a path, a value or a function');
  }
}

function parseLiteral(cursor: Cursor, value: null | boolean | number): Query {
  const { start, end } = cursor.take();
  return { type: 'literal', start, end, value };
}

function parseFormat(cursor: Cursor): Query {
  const { start, value: name } = cursor.take();
  const string = atString(cursor) ? parseString(cursor) : undefined;
  return { type: 'format', start, end: cursor.end, name, string };
}

export function parseVariable(cursor: Cursor): Variable {
  const { start, end, value: name } = cursor.take();
  return { type: 'variable', start, end, name };
}

function parseCall(cursor: Cursor): Call {
  const { start, value: name } = cursor.take();
  const args = cursor.at('(') ? cursor.between('(', ')', () => cursor.list(';', parseQuery)) : [];
  return { type: 'call', start, end: cursor.end, name, args };
}

export function parseGroup(cursor: Cursor): Group {
  const { start } = cursor.token;
  const body = cursor.between('(', ')', parseQuery);
  return { type: 'group', start, end: cursor.end, body };
}

function parseArray(cursor: Cursor): Query {
  const { start } = cursor.token;
  const items = cursor.between('[', ']', () => (cursor.at(']') ? undefined : parseQuery(cursor)));
  return { type: 'array', start, end: cursor.end, items };
}

function parseSign(cursor: Cursor, symbol: '+' | '-'): Query {
  const { start } = cursor.take();
  const operand = parseTerm(cursor);
  return { type: 'sign', start, end: cursor.end, symbol, operand };
}
