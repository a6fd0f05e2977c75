import { SyntaxProblem } from '../../problem.ts';
import type { TokenType } from '../lexer.ts';
import type { Binding, Definition, Family, Operation, Operator, Query } from '../tree.ts';
import type { Cursor } from './cursor.ts';
import { parsePattern } from './literals.ts';
import { parseTerm } from './term.ts';

/** Operators that bind equally tightly. */
interface Level {
  readonly family: Family;
  /** The higher, the tighter. */
  readonly power: number;
  readonly symbols: readonly TokenType[];
  /** Whether one may follow another without parentheses: `a + b + c` may, `a < b < c` may not. */
  readonly chains: boolean;
}

/** The power of `as`, `def` and `label`: they can follow a pipe or a comma, and no other operator. */
const CLAUSE = 3;

const LEVELS: readonly Level[] = [
  { power: 1, family: 'pipe', chains: true, symbols: ['|'] },
  { power: 2, family: 'comma', chains: true, symbols: [','] },
  { power: 4, family: 'alternative', chains: true, symbols: ['//'] },
  {
    power: 5,
    family: 'assignment',
    chains: false,
    symbols: ['=', '|=', '+=', '-=', '*=', '/=', '%=', '//='],
  },
  { power: 6, family: 'or', chains: true, symbols: ['or'] },
  { power: 7, family: 'and', chains: true, symbols: ['and'] },
  { power: 8, family: 'comparison', chains: false, symbols: ['==', '!=', '<', '<=', '>', '>='] },
  { power: 9, family: 'sum', chains: true, symbols: ['+', '-'] },
  { power: 10, family: 'product', chains: true, symbols: ['*', '/', '%'] },
];

const LEVEL_OF: ReadonlyMap<TokenType, Level> = new Map(
  LEVELS.flatMap((level) => level.symbols.map((symbol) => [symbol, level])),
);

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
export function parseExpression(cursor: Cursor): Query {
  return parseQuery(cursor, CLAUSE + 1);
}

/** The value in an object: expressions and pipes, since a comma there ends the entry. */
export function parseEntryValue(cursor: Cursor): Query {
  const first = parseExpression(cursor);
  const level = LEVEL_OF.get(cursor.token.type);
  return level?.family === 'pipe' ? parseOperation(cursor, first, level, parseExpression) : first;
}

/** Gathers the whole run of one level's operators in a loop, so that its length costs no stack. */
function parseOperation(
  cursor: Cursor,
  first: Query,
  { family, symbols, chains }: Level,
  parseOperand: (cursor: Cursor) => Query,
): Operation {
  const operators = [takeOperator(cursor)];
  const operands: [Query, Query, ...Query[]] = [first, parseOperand(cursor)];
  while (symbols.includes(cursor.token.type)) {
    if (!chains) {
      const fix = family === 'comparison' ? 'join them with and' : 'join them with |, or compare with ==';
      throw new SyntaxProblem(cursor.token.start, `one ${family} cannot follow another; ${fix}`);
    }
    operators.push(takeOperator(cursor));
    operands.push(parseOperand(cursor));
  }
  return { type: 'operation', start: first.start, end: cursor.end, family, operands, operators };
}

function takeOperator(cursor: Cursor): Operator {
  const { value, start, end } = cursor.take();
  return { symbol: value, start, end };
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
  const parameters = cursor.at('(') ? cursor.between('(', ')', () => cursor.list(';', parseParameter)) : [];
  cursor.expect(':');
  const body = parseQuery(cursor);
  cursor.expect(';', '";" to end the definition');
  return { type: 'definition', start, end: cursor.end, name, parameters, body };
}

function parseParameter(cursor: Cursor): string {
  return (cursor.at('variable') ? cursor.take() : cursor.expect('name', 'a parameter such as f or $x')).value;
}
