// jq's queries, terms, paths and patterns, which may all hold each other.
import { KEYWORDS, type Token, type TokenType } from '../lexer.ts';
import type {
  Binding,
  Branch,
  Call,
  Capture,
  Definition,
  Entry,
  Group,
  Loop,
  ObjectQuery,
  Path,
  Pattern,
  PatternEntry,
  PlainString,
  Query,
  Step,
  StringQuery,
  Variable,
} from '../tree.ts';
import type { Cursor } from './cursor.ts';
import { CLAUSE, LEVEL_OF, parseOperation } from './operators.ts';

/** A query whose operators all have at least this `power`; by default, a whole one. */
export function parseQuery(cursor: Cursor, power = 0): Query {
  const allowsClause = power <= CLAUSE;
  if (allowsClause && cursor.at('def')) return cursor.nested(parseDefinitions);
  if (allowsClause && cursor.at('label')) return cursor.nested(parseLabel);
  let query = parseTerm(cursor);
  for (;;) {
    if (allowsClause && cursor.at('as')) return parseBinding(cursor, query);
    const level = LEVEL_OF.get(cursor.token.type);
    if (!level || level.power < power) return query;
    query = parseOperation(cursor, query, level, (rest) => parseQuery(rest, level.power + 1));
  }
}

/** A query that stops at a pipe, a comma or `as`. */
function parseExpression(cursor: Cursor): Query {
  return parseQuery(cursor, CLAUSE + 1);
}

/** The value in an object: expressions and pipes, since a comma there ends the entry. */
function parseEntryValue(cursor: Cursor): Query {
  const first = parseExpression(cursor);
  const level = LEVEL_OF.get(cursor.token.type);
  return level?.family === 'pipe' ? parseOperation(cursor, first, level, parseExpression) : first;
}

function parseBinding(cursor: Cursor, source: Query): Binding {
  cursor.expect('as');
  const patterns = cursor.list('?//', parsePattern);
  cursor.expect('|');
  const body = cursor.nested(parseQuery);
  return { type: 'binding', start: source.start, end: cursor.end, source, patterns, body };
}

function parseLabel(cursor: Cursor): Query {
  const { start } = cursor.expect('label');
  const name = cursor.expect('variable', 'a label such as $out').value;
  cursor.expect('|');
  const body = parseQuery(cursor);
  return { type: 'label', start, end: cursor.end, name, body };
}

function parseDefinitions(cursor: Cursor): Query {
  const { start } = cursor.token;
  const definitions: Definition[] = [];
  while (cursor.at('def')) definitions.push(parseDefinition(cursor));
  const body = parseQuery(cursor);
  return { type: 'definitions', start, end: cursor.end, definitions, body };
}

function parseDefinition(cursor: Cursor): Definition {
  const { start } = cursor.expect('def');
  const name = cursor.expect('name', 'a name for the function').value;
  const parseParameter = (): string => parseName(cursor, 'a parameter such as f or $x');
  const parameters = cursor.at('(') ? cursor.between('(', ')', () => cursor.list(';', parseParameter)) : [];
  cursor.expect(':');
  const body = parseQuery(cursor);
  cursor.expect(';', '";" to end the definition');
  return { type: 'definition', start, end: cursor.end, name, parameters, body };
}

/** A name that is being declared, with or without a `$`. */
export function parseName(cursor: Cursor, wanted: string): string {
  return (cursor.at('variable') ? cursor.take() : cursor.expect('name', wanted)).value;
}

// Terms.

/** What the operators join: a primary and the path steps after it. */
function parseTerm(cursor: Cursor): Query {
  const isDotted = cursor.at('field') || cursor.at('.');
  return cursor.nested(() => (isDotted ? parseDotted(cursor) : withSteps(cursor, parsePrimary(cursor))));
}

function parsePrimary(cursor: Cursor): Query {
  const { type } = cursor.token;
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

function parseVariable(cursor: Cursor): Variable {
  const { start, end, value: name } = cursor.take();
  return { type: 'variable', start, end, name };
}

function parseBreak(cursor: Cursor): Query {
  const { start } = cursor.expect('break');
  const name = cursor.expect('variable', 'a label such as $out').value;
  return { type: 'break', start, end: cursor.end, name };
}

function parseFormat(cursor: Cursor): Query {
  const { start, value: name } = cursor.take();
  const string = atString(cursor) ? parseString(cursor) : undefined;
  return { type: 'format', start, end: cursor.end, name, string };
}

function parseCall(cursor: Cursor): Call {
  const { start, value: name } = cursor.take();
  const args = cursor.at('(') ? cursor.between('(', ')', () => cursor.list(';', parseQuery)) : [];
  return { type: 'call', start, end: cursor.end, name, args };
}

function parseGroup(cursor: Cursor): Group {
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

// Paths.

/** A term that starts with a dot: a path from the input, or the input itself. */
function parseDotted(cursor: Cursor): Query {
  if (cursor.at('field')) return parsePath(cursor, undefined, parseField(cursor));
  const { start, end } = cursor.expect('.');
  if (cursor.at('[') || atString(cursor)) return parsePath(cursor, undefined, parseAfterDot(cursor, start));
  return withSteps(cursor, { type: 'identity', start, end });
}

/** `base`, and the steps after it if there are any. */
function withSteps(cursor: Cursor, base: Query): Query {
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

// Strings and objects, and the patterns that mirror them.

function atString(cursor: Cursor): boolean {
  return cursor.at('string') || cursor.at('open string');
}

function plainString({ start, end, value }: Token): PlainString {
  return { type: 'string', start, end, value };
}

function parseString(cursor: Cursor): StringQuery {
  if (cursor.at('string')) return plainString(cursor.take());
  const { start } = cursor.token;
  const parts: Query[] = [];
  while (cursor.at('open string')) {
    parts.push(plainString(cursor.token), cursor.interpolated(start, parseQuery));
  }
  parts.push(plainString(cursor.take()));
  return { type: 'interpolation', start, end: cursor.end, parts };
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

function parsePattern(cursor: Cursor): Pattern {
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
