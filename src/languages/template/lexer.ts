import { SyntaxProblem } from '../problem.ts';
import { endOfName, isDigit, isSpace, trimmedSpan } from './characters.ts';
import { scanNumber } from './numbers.ts';
import { characterAfterName, strayCharacter } from './slips.ts';
import { scanQuoted } from './strings.ts';

export type Token =
  // Between actions.
  | 'text'
  | 'comment'
  | '{{'
  | 'end of text'
  // Inside an action. A keyword is a word.
  | 'word'
  | 'field'
  | 'variable'
  | 'string'
  | 'character'
  | 'number'
  | '.'
  | '('
  | ')'
  | '|'
  | ','
  | ':='
  | '='
  | '}}';

/** Stands on one token at a time. The token is the lexer's own state, so that reading one allocates nothing. */
export class Lexer {
  token: Token = 'text';
  start: number;
  end: number;
  /** Where the token before this one ended. */
  previousEnd = 0;
  /** Whether white space lies before the token: `f .a` is a call, and `f.a` a field of the result. */
  spaced = false;
  /** The text without its trailing white space. Leading white space is only skipped, to keep offsets true. */
  readonly text: string;
  /** Where the open action began, if one is open. */
  private actionStart: number | undefined;
  /** Where the next token is looked for; past `end` when a trim marker has removed white space. */
  private at: number;

  constructor(text: string) {
    const { start, end } = trimmedSpan(text);
    this.text = text.slice(0, end);
    this.start = this.end = this.at = start;
    this.advance();
  }

  is(token: Token): boolean {
    return this.token === token;
  }

  /** Whether the token is this keyword. */
  isWord(word: string): boolean {
    return this.is('word') && this.end - this.start === word.length && this.text.startsWith(word, this.start);
  }

  /** The next two characters after the token, white space aside. */
  peek(): string {
    const next = this.skipSpace(this.at);
    return this.text.slice(next, next + 2);
  }

  /** Moves on if the token is the one given. */
  accept(token: Token): boolean {
    if (!this.is(token)) return false;
    this.advance();
    return true;
  }

  /** Moves on, and returns the token as written, less its first `skip` characters. */
  take(skip = 0): string {
    const source = this.text.slice(this.start + skip, this.end);
    this.advance();
    return source;
  }

  advance(): void {
    this.previousEnd = this.end;
    const { actionStart } = this;
    this.token = actionStart === undefined ? this.readBetweenActions() : this.readInsideAction(actionStart);
  }

  private readBetweenActions(): Token {
    const { text, at } = this;
    this.start = at;
    if (at === text.length) return this.found('end of text', at);
    const open = text.indexOf('{{', at);
    if (open === -1) return this.found('text', text.length);

    const trims = text[open + 2] === '-' && isSpace(text.charCodeAt(open + 3));
    let textEnd = open;
    while (trims && textEnd > at && isSpace(text.charCodeAt(textEnd - 1))) textEnd--;
    if (textEnd > at) return this.found('text', textEnd);

    this.start = open;
    const inside = open + (trims ? 4 : 2);
    if (text[inside] === '/' && text[inside + 1] === '*') return this.readComment(inside + 2);
    this.actionStart = open;
    return this.found('{{', inside);
  }

  private readComment(inside: number): Token {
    const close = this.text.indexOf('*/', inside);
    if (close === -1) throw new SyntaxProblem(this.start, 'this comment is never closed; end it with */}}');
    const after = close + 2;
    if (this.text.startsWith('}}', after)) return this.found('comment', after + 2);
    if (isSpace(this.text.charCodeAt(after)) && this.text.startsWith('-}}', after + 1)) {
      return this.foundTrimming('comment', after + 4);
    }
    throw new SyntaxProblem(after, 'a comment must touch its closing braces; end it with */}} or */ -}}');
  }

  private readInsideAction(actionStart: number): Token {
    const { text } = this;
    const start = (this.start = this.skipSpace(this.at));
    this.spaced = start > this.at;
    if (start === text.length) throw new SyntaxProblem(actionStart, 'this action is never closed; add }}');

    const first = text.charAt(start);
    switch (first) {
      case '}':
        if (text[start + 1] !== '}') throw strayCharacter(text, start);
        this.actionStart = undefined;
        return this.found('}}', start + 2);
      case '-':
        if (!this.spaced || !text.startsWith('-}}', start)) return this.readNumber();
        this.actionStart = undefined;
        return this.foundTrimming('}}', start + 3);
      case '+':
        return this.readNumber();
      case '.':
        if (isDigit(text.charCodeAt(start + 1))) return this.readNumber();
        return this.readName(endOfName(text, start + 1), 'field');
      case '$':
        return this.readName(endOfName(text, start + 1), 'variable');
      case '"':
      case '`':
        return this.found('string', scanQuoted(text, start));
      case "'":
        return this.found('character', scanQuoted(text, start));
      case ':':
        if (text[start + 1] !== '=') throw strayCharacter(text, start);
        return this.found(':=', start + 2);
      case '(':
      case ')':
      case '|':
      case ',':
      case '=':
        return this.found(first, start + 1);
      default:
        if (isDigit(text.charCodeAt(start))) return this.readNumber();
        return this.readName(endOfName(text, start), 'word');
    }
  }

  private readNumber(): Token {
    return this.found('number', scanNumber(this.text, this.start));
  }

  private readName(end: number, token: 'word' | 'field' | 'variable'): Token {
    if (end === this.start) throw strayCharacter(this.text, end);
    if (!this.mayFollowName(end)) throw characterAfterName(this.text, end);
    return this.found(token === 'field' && end === this.start + 1 ? '.' : token, end);
  }

  /** `=` may not, which is why `$x:=1` compiles and `$x=1` does not. */
  private mayFollowName(at: number): boolean {
    const { text } = this;
    return at === text.length || isSpace(text.charCodeAt(at)) || '.,|:()}'.includes(text.charAt(at));
  }

  private found(token: Token, end: number): Token {
    this.end = this.at = end;
    return token;
  }

  private foundTrimming(token: Token, end: number): Token {
    this.end = end;
    this.at = this.skipSpace(end);
    return token;
  }

  private skipSpace(from: number): number {
    let at = from;
    while (at < this.text.length && isSpace(this.text.charCodeAt(at))) at++;
    return at;
  }
}
