// How tightly each operator binds.
import { SyntaxProblem } from '../../problem.ts';
import type { TokenType } from '../lexer.ts';
import type { Family, Operation, Operator, Query } from '../tree.ts';
import type { Cursor } from './cursor.ts';

/** Operators that bind equally tightly. */
interface Level {
  readonly family: Family;
  /** The higher, the tighter. */
  readonly power: number;
  readonly symbols: readonly TokenType[];
}

/** The power of `as`, `def` and `label`: they can follow a pipe or a comma, and no other operator. */
export const CLAUSE = 3;

const LEVELS: readonly Level[] = [
  { power: 1, family: 'pipe', symbols: ['|'] },
  { power: 2, family: 'comma', symbols: [','] },
  { power: 4, family: 'alternative', symbols: ['//'] },
  { power: 5, family: 'assignment', symbols: ['=', '|=', '+=', '-=', '*=', '/=', '%=', '//='] },
  { power: 6, family: 'or', symbols: ['or'] },
  { power: 7, family: 'and', symbols: ['and'] },
  { power: 8, family: 'comparison', symbols: ['==', '!=', '<', '<=', '>', '>='] },
  { power: 9, family: 'sum', symbols: ['+', '-'] },
  { power: 10, family: 'product', symbols: ['*', '/', '%'] },
];

export const LEVEL_OF: ReadonlyMap<TokenType, Level> = new Map(
  LEVELS.flatMap((level) => level.symbols.map((symbol) => [symbol, level])),
);

/** Gathers the whole run of one level's operators in a loop, so that its length costs no stack. */
export function parseOperation(
  cursor: Cursor,
  first: Query,
  { family, symbols }: Level,
  parseOperand: (cursor: Cursor) => Query,
): Operation {
  const operators = [takeOperator(cursor)];
  const operands: [Query, Query, ...Query[]] = [first, parseOperand(cursor)];
  while (symbols.includes(cursor.token.type)) {
    if (family === 'comparison' || family === 'assignment') {
      const fix = family === 'comparison' ? 'join them with and' : 'join them with |, or compare with ==';
      throw new SyntaxProblem(cursor.token, `one ${family} cannot follow another; ${fix}`);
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
