import type { TokenKind } from '../token.ts';
import type { Family } from '../tree.ts';

/** Operators that bind equally tightly. */
export interface Level {
  readonly family: Family;
  /** The higher, the tighter. */
  readonly power: number;
  readonly symbols: readonly TokenKind[];
  /** Whether one may follow another without parentheses: `a + b + c` may, `a < b < c` may not. */
  readonly chains: boolean;
}

/** The power of `as`, `def` and `label`: they can follow a pipe or a comma, and no other operator. */
export const CLAUSE = 3;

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

export const LEVEL_OF: ReadonlyMap<TokenKind, Level> = new Map(
  LEVELS.flatMap((level) => level.symbols.map((symbol) => [symbol, level])),
);
