import { quote } from '../../text/printable.ts';
import { SyntaxProblem } from '../problem.ts';

/** One of YAML 1.1's escapes as go-yaml knows them, which leaves out `\/`. */
const ESCAPE = /\\(?:[0abtnvfreNLP_ "'\\\t\r\n]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})/y;
const BLOCK_SCALAR_HEADER = /[|>](?:[+-]([1-9])?|([1-9])[+-]?)?[ \t]*(?:#[^\r\n]*)?/y;
const REST_OF_LINE = /[^\r\n]*/y;
const TAB = 'a tab cannot indent YAML; use spaces';

/** Moves over the white space and the scalars of a YAML text. */
export class Scanner {
  at = 0;
  lineStart = 0;

  constructor(readonly text: string) {}

  /** The current character; empty at the end of the text. */
  get next(): string {
    return this.text.charAt(this.at);
  }

  get column(): number {
    return this.at - this.lineStart;
  }

  /** Whether `indicator` comes next and stands alone, as the `-` of `- a` does and that of `-1` does not. */
  atIndicator(indicator: string): boolean {
    const after = this.text.charAt(this.at + indicator.length);
    return this.text.startsWith(indicator, this.at) && (after === '' || isBlank(after) || isBreak(after));
  }

  atDocumentEnd(): boolean {
    return this.next === '' || (this.column === 0 && (this.atIndicator('---') || this.atIndicator('...')));
  }

  /** Moves over what `pattern`, which is sticky, matches here. It must not match past a line break. */
  skip(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  skipBlanks(): void {
    while (isBlank(this.next)) this.at++;
  }

  /** Moves over white space and comments. Outside brackets, no line may start with a tab. */
  skipToToken(inBrackets = false): void {
    let indenting = this.column === 0;
    for (;;) {
      const { next } = this;
      if (next === '\t' && indenting && !inBrackets) this.fail(TAB);
      if (next === '#') this.skip(REST_OF_LINE);
      else if (isBlank(next) || isBreak(next)) this.step();
      else return;
      indenting ||= isBreak(next);
    }
  }

  /** Reads a scalar in quotes, whose lines may have any indentation. */
  skipQuoted(): void {
    const { at: start, next: mark } = this;
    this.at++;
    for (;;) {
      if (this.atDocumentEnd()) this.fail(`this quote is never closed; add the closing ${mark}`, start);
      const { next } = this;
      if (next === '\\' && mark === '"') this.skipBackslash();
      this.step();
      if (next !== mark) continue;
      if (mark === '"' || this.next !== mark) return;
      this.at++;
    }
  }

  /**
   * Reads a scalar without quotes and the white space after it, and returns where the scalar ends.
   * Outside brackets, it goes on over every line that is indented further than `indent`.
   */
  skipPlain(indent: number, inBrackets: boolean): number {
    let end = this.at;
    while (!this.atDocumentEnd() && this.next !== '#') {
      const wordStart = this.at;
      while (!this.atWordEnd(inBrackets)) this.at++;
      if (this.at === wordStart) break;
      end = this.at;
      while (isBlank(this.next) || isBreak(this.next)) {
        if (this.next === '\t' && this.lineStart > end && this.column <= indent) this.fail(TAB);
        this.step();
      }
      if (!inBrackets && this.column <= indent) break;
    }
    return end;
  }

  /** Reads a `|` or `>` scalar in a collection at `indent`. */
  skipBlockScalar(indent: number): void {
    const header = this.skip(BLOCK_SCALAR_HEADER);
    if (this.next !== '' && !isBreak(this.next)) {
      this.fail('the text after | or > belongs on the next line; move it there, or quote the value');
    }
    const stated = header?.[1] ?? header?.[2];
    let own = stated === undefined ? undefined : Math.max(indent, 0) + Number(stated);
    let widest = Math.max(indent + 1, 1);
    while (isBreak(this.next)) {
      this.step();
      while (this.next === ' ') this.at++;
      if (this.next === '\t' && this.column < (own ?? Infinity)) this.fail(TAB);
      widest = Math.max(widest, this.column);
      if (isBreak(this.next)) continue;
      own ??= widest;
      if (this.column < own) return;
      this.skip(REST_OF_LINE);
    }
  }

  fail(message: string, offset = this.at): never {
    throw new SyntaxProblem(offset, message);
  }

  private atWordEnd(inBrackets: boolean): boolean {
    const { next } = this;
    if (next === '' || isBlank(next) || isBreak(next)) return true;
    return next === ':' ? this.atIndicator(':') : inBrackets && ',?[]{}'.includes(next);
  }

  private skipBackslash(): void {
    ESCAPE.lastIndex = this.at;
    if (!ESCAPE.test(this.text)) {
      const escape = quote(this.text.slice(this.at, this.at + 2));
      this.fail(`${escape} is not a valid escape; double the backslash, or use single quotes`);
    }
    this.at++;
  }

  private step(): void {
    if (isBreak(this.text.charAt(this.at++))) this.lineStart = this.at;
  }
}

function isBlank(character: string): boolean {
  return character === ' ' || character === '\t';
}

function isBreak(character: string): boolean {
  return character === '\n' || character === '\r';
}
