import { type Advice, write } from '../../core/advice.ts';
import { replace } from '../../core/fix.ts';
import { positionAt } from '../../core/span.ts';
import { printable, quote } from '../../core/wording.ts';
import { advisedProblem, SyntaxProblem } from '../problem.ts';
import { type Token, tokenize } from './lexer.ts';

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

const OPERATORS_IN_WORDS = new Map([
  ['and', '&&'],
  ['or', '||'],
  ['not', '!(...)'],
  ['eq', '=='],
  ['ne', '!='],
]);

/** The parser's place among the tokens, and what to say when the next one is wrong. */
export class Cursor {
  private readonly tokens: Token[];
  private readonly last: Token;
  private readonly openBrackets: Token[] = [];
  private place = 0;

  constructor(private readonly text: string) {
    this.tokens = tokenize(text);
    const end = this.tokens.at(-1)?.end ?? 0;
    this.last = { type: 'end', text: '', start: end, end };
  }

  /** Where the last token taken ends. */
  get end(): number {
    return this.peek(-1).end;
  }

  peek(ahead = 0): Token {
    return this.tokens[this.place + ahead] ?? this.last;
  }

  at(symbol: string): boolean {
    return this.peek().text === symbol;
  }

  take(): Token {
    return this.tokens[this.place++] ?? this.last;
  }

  /** Takes the symbol if it is next. */
  accept(symbol: string): boolean {
    if (!this.at(symbol)) return false;
    this.place++;
    return true;
  }

  expect(symbol: string): void {
    if (!this.accept(symbol)) throw this.unexpected(`"${symbol}"`);
  }

  name(): Token {
    if (this.peek().type !== 'name') throw this.unexpected('a name');
    return this.take();
  }

  /** Takes an opening bracket, and remembers it until `close`. */
  open(): void {
    this.openBrackets.push(this.take());
  }

  /** Whether the innermost open bracket closes here. */
  atClose(): boolean {
    return this.peek().text === CLOSERS[this.openBrackets.at(-1)?.text ?? ''];
  }

  close(): void {
    const { text: bracket, start } = this.openBrackets.at(-1) ?? this.last;
    if (!this.atClose()) {
      const { line, column } = positionAt(this.text, start);
      const closer = `"${CLOSERS[bracket] ?? ''}"`;
      throw this.unexpected(closer, ` to close the "${bracket}" opened at ${line}:${column}`);
    }
    this.openBrackets.pop();
    this.place++;
  }

  unexpected(wanted: string, purpose = ''): SyntaxProblem {
    const { type, text } = this.peek();
    const found = type === 'end' ? 'the end' : type === 'quoted' ? printable(text) : quote(text);
    const advice = this.advise();
    const [problem, subject] = [`expected ${wanted}${purpose}, found ${found}`, `${text} for ${wanted}`];
    return advice
      ? advisedProblem(this.peek(), problem, advice, subject)
      : new SyntaxProblem(this.peek(), problem, subject);
  }

  private advise(): Advice | undefined {
    const [before, here] = [this.peek(-1).text, this.peek().text];
    if (here === '?' && ['.', '[', '{', ','].includes(before)) {
      return 'optional syntax is not enabled, so test with has(a.b) or "key" in a';
    }
    if (before === '.' && this.peek().type === 'symbol' && /^\w/.test(here)) return `write ["${here}"]`;
    if (before === '.' && here === '[') return { words: 'drop the dot', fix: replace(this.peek(-1), '') };
    if (before === '[' && (here === ']' || here === '*')) return 'go through a list with .exists(x, ...)';
    if (/^\.\d+$/.test(here))
      return {
        words: `write [${printable(here.slice(1))}] for an item of a list`,
        fix: replace(this.peek(), `[${here.slice(1)}]`),
      };
    const operator = OPERATORS_IN_WORDS.get(here) ?? OPERATORS_IN_WORDS.get(before);
    return (
      operator && write(operator, here !== 'not' && OPERATORS_IN_WORDS.has(here) ? this.peek() : undefined)
    );
  }
}
