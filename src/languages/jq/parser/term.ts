import type { TokenType } from '../lexer.ts';
import type { Branch, Call, Group, Loop, Query, Variable } from '../tree.ts';
import type { Cursor } from './cursor.ts';
import { atString, parseObject, parsePattern, parseString } from './literals.ts';
import { parseDotted, withSteps } from './path.ts';
import { parseExpression, parseQuery } from './query.ts';

/** What the operators join: a primary and the path steps after it. */
export function parseTerm(cursor: Cursor): Query {
  return cursor.nested(parsePrimaryAndSteps);
}

function parsePrimaryAndSteps(cursor: Cursor): Query {
  const { type } = cursor.token;
  return type === 'field' || type === '.'
    ? parseDotted(cursor)
    : withSteps(cursor, parsePrimary(cursor, type));
}

function parsePrimary(cursor: Cursor, type: TokenType): Query {
  switch (type) {
    case '..':
      return { type: 'recurse', start: cursor.take().start, end: cursor.end };
    case 'null':
      return parseLiteral(cursor, null);
    case 'true':
    case 'false':
      return parseLiteral(cursor, type === 'true');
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
      return parseSign(cursor, type);
    case 'if':
      return parseIf(cursor);
    case 'try':
      return parseTry(cursor);
    case 'reduce':
    case 'foreach':
      return parseLoop(cursor, type);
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
  const { start, end, value: text } = cursor.take();
  return { type: 'literal', start, end, value, text };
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

function parseIf(cursor: Cursor): Query {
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
function parseTry(cursor: Cursor): Query {
  const { start } = cursor.expect('try');
  const body = parseTerm(cursor);
  const handler = cursor.accept('catch') ? parseTerm(cursor) : undefined;
  return { type: 'try', start, end: cursor.end, body, handler };
}

function parseLoop(cursor: Cursor, type: Loop['type']): Loop {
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

function parseBreak(cursor: Cursor): Query {
  const { start } = cursor.expect('break');
  const name = cursor.expect('variable', 'a label such as $out').value;
  return { type: 'break', start, end: cursor.end, name };
}
