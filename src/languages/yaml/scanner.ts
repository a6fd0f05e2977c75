import type { Span } from '../../core/span.ts';
import { SyntaxProblem } from '../problem.ts';

/** For a character class. YAML 1.1 has three line breaks more than other formats. */
export const BREAKS = '\\r\\n\\x85\\u2028\\u2029';

export const TAB = 'a tab cannot indent YAML; use spaces';

const SPACE = 0x20;
const LINE_END = new RegExp(`[${BREAKS}]`, 'g');
const DIRECTIVE = /%(?:YAML[ \t]+1\.1|TAG[ \t]+!\S*[ \t]+\S+)(?=[ \t]*(?:#|$))/my;

/** A position in a YAML text, which moves over what lies between values. */
export class Scanner {
  lineStart: number;
  /** Where the last token ended. */
  end: number;

  constructor(
    readonly text: string,
    public at: number,
    /** The text is known to be JSON, which has escapes and keys that YAML 1.1 refuses. */
    readonly isJson: boolean,
  ) {
    if (text[at] === '\ufeff') this.at++;
    this.lineStart = this.end = this.at;
  }

  /** The current character; empty at the end of the text. */
  get next(): string {
    return this.text.charAt(this.at);
  }

  get column(): number {
    return this.at - this.lineStart;
  }

  /** Whether no token stands before the position on its line. */
  get startsLine(): boolean {
    return this.end <= this.lineStart;
  }

  /** Moves over a token. */
  take(length = 1): void {
    this.end = this.at += length;
  }

  /** What the sticky `pattern` matches here. */
  match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text);
  }

  /** The offset of the next match of `pattern`, or the end of the text. It must be global and match one character. */
  find(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? pattern.lastIndex - 1 : this.text.length;
  }

  /** Whether `indicator` comes next and stands alone, as the `-` of `- a` does and that of `-1` does not. */
  atIndicator(indicator: string): boolean {
    return this.next === indicator && this.endsTokenAt(this.at + 1);
  }

  atLineEnd(): boolean {
    return this.next === '' || isBreak(this.next);
  }

  /** At `---`, at `...` or at the end of the text. */
  atMarker(): boolean {
    const { next, text, at } = this;
    if (this.column > 0 || (next !== '-' && next !== '.')) return next === '';
    return text.charAt(at + 1) === next && text.charAt(at + 2) === next && this.endsTokenAt(at + 3);
  }

  atDirective(): boolean {
    return this.next === '%' && this.column === 0 && this.match(DIRECTIVE) !== null;
  }

  skipLine(): void {
    this.at = this.find(LINE_END);
  }

  skipBlanks(): void {
    while (isBlank(this.next)) this.at++;
  }

  skipBreak(): void {
    this.lineStart = this.at += this.next === '\r' && this.text[this.at + 1] === '\n' ? 2 : 1;
  }

  /** Moves over blanks and line breaks. No line may have a tab in the columns up to `indent`. */
  skipWhiteSpace(indent: number): void {
    for (;;) {
      // Most of a text's white space is indentation.
      while (this.text.charCodeAt(this.at) === SPACE) this.at++;
      const { next } = this;
      if (next === '\t' && this.startsLine && this.column <= indent) this.fail(TAB, this.ahead(1));
      if (next === '\t') this.at++;
      else if (isBreak(next)) this.skipBreak();
      else return;
    }
  }

  /** Moves over white space and comments. Only in brackets may a line start with a tab. */
  skipToToken(inBrackets = false): void {
    for (;;) {
      this.skipWhiteSpace(inBrackets ? -1 : Infinity);
      if (this.next !== '#') return;
      this.skipLine();
    }
  }

  /** The span of a problem whose token was never read, and so has no known end. */
  restOfLine(start = this.at): Span {
    LINE_END.lastIndex = start;
    return { start, end: LINE_END.exec(this.text)?.index ?? this.text.length };
  }

  /** The next `length` characters. */
  ahead(length: number): Span {
    return { start: this.at, end: Math.min(this.at + length, this.text.length) };
  }

  fail(message: string, span = this.restOfLine()): never {
    throw new SyntaxProblem(span, message);
  }

  private endsTokenAt(offset: number): boolean {
    return offset >= this.text.length || isSpace(this.text.charAt(offset));
  }
}

export function isSpace(character: string): boolean {
  return isBlank(character) || isBreak(character);
}

export function isBlank(character: string): boolean {
  return character === ' ' || character === '\t';
}

export function isBreak(character: string): boolean {
  if (character === '\n' || character === '\r') return true;
  return character === '\x85' || character === '\u2028' || character === '\u2029';
}
