import { allocate } from '../../../core/budget.ts';
import { positionAt } from '../../../core/span.ts';
import { quote } from '../../../core/wording.ts';
import { MAX_TOKENS, SyntaxProblem, tooManyTokens } from '../../problem.ts';
import { stringAt, type Token, tokenAt, type TokenType } from '../lexer.ts';
import { hintAt } from './hints.ts';

/** Far above any real program, and far below what the stack holds for code that recurses over a tree. */
export const MAX_DEPTH = 100;

/** What a token takes once it is a node of the tree. */
const TOKEN_BYTES = 150;

/** A bracket or `if` that still waits for its closer. */
interface Opener {
  readonly start: number;
  readonly written: string;
  readonly closer: TokenType;
}

/** The parser's place in the text: one token of lookahead, and what is open around it. */
export class Cursor {
  /** The next token, not yet taken. */
  token: Token;
  /** Where the last token taken ends, and so where the node being built does. */
  end = 0;
  private depth = 0;
  private tokens = 0;
  private readonly openers: Opener[] = [];

  constructor(private readonly text: string) {
    this.token = tokenAt(text, 0);
  }

  at(type: TokenType): boolean {
    return this.token.type === type;
  }

  take(): Token {
    const taken = this.token;
    if (++this.tokens > MAX_TOKENS) throw tooManyTokens(taken.start);
    allocate(TOKEN_BYTES);
    this.end = taken.end;
    this.token = tokenAt(this.text, taken.end);
    return taken;
  }

  /** Takes the next token if it is of this type. */
  accept(type: TokenType): boolean {
    if (!this.at(type)) return false;
    this.take();
    return true;
  }

  expect(type: TokenType, wanted?: string): Token {
    if (!this.at(type)) throw this.unexpected(wanted ?? `"${type}"`);
    return this.take();
  }

  /** One or more items with `separator` between them. */
  list<Item>(separator: TokenType, parseItem: (cursor: Cursor) => Item): Item[] {
    const items = [parseItem(this)];
    while (this.accept(separator)) items.push(parseItem(this));
    return items;
  }

  /** Parses something that may contain its own kind. Every recursion of the parser passes through here. */
  nested<Result>(parse: (cursor: Cursor) => Result): Result {
    if (this.depth++ > MAX_DEPTH) {
      throw new SyntaxProblem(this.token, `nested more than ${MAX_DEPTH} levels deep; flatten it`, 'depth');
    }
    const result = parse(this);
    this.depth--;
    return result;
  }

  /** Parses what lies between two brackets, or between `if` and `end`. */
  between<Result>(opener: TokenType, closer: TokenType, parse: (cursor: Cursor) => Result): Result {
    const { start } = this.expect(opener);
    const result = this.upTo({ start, written: opener, closer }, parse);
    this.take();
    return result;
  }

  /** Parses the `\(...)` that ends the next token, and reads on after it as string text. */
  interpolated<Result>(openingQuote: number, parse: (cursor: Cursor) => Result): Result {
    const written = '\\(';
    const result = this.upTo({ start: this.take().end - written.length, written, closer: ')' }, parse);
    this.token = stringAt(this.text, this.token.start, openingQuote);
    return result;
  }

  /** The problem that the next token is not what is `wanted`. */
  unexpected(wanted: string): SyntaxProblem {
    const opener = this.openers.at(-1);
    return opener && this.at('eof') ? this.unclosed(opener) : this.problem(wanted, `expected ${wanted}`);
  }

  private upTo<Result>(opener: Opener, parse: (cursor: Cursor) => Result): Result {
    this.openers.push(opener);
    const result = parse(this);
    if (!this.at(opener.closer)) throw this.unclosed(opener);
    this.openers.pop();
    return result;
  }

  private unclosed({ start, written, closer }: Opener): SyntaxProblem {
    const { line, column } = positionAt(this.text, start);
    return this.problem(closer, `the "${written}" at ${line}:${column} needs its "${closer}"`);
  }

  private problem(wanted: string, advice: string): SyntaxProblem {
    const { start, end } = this.token;
    const written = this.text.slice(start, end);
    const found = this.at('eof') ? 'end of text' : written.startsWith('"') ? 'string' : quote(written);
    const hint = hintAt(this.text, start);
    const message = hint?.message ?? `unexpected ${found}; ${advice}`;
    return new SyntaxProblem(this.token, message, `${written} for ${wanted}`, hint?.fix);
  }
}
