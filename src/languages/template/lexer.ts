import { spend } from '../../core/budget.ts';
import { trimmedSpan } from '../go/strings.ts';
import { MAX_TOKENS, SyntaxProblem, tooManyTokens } from '../problem.ts';
import { endOfName, isDigit, isSpace } from './characters.ts';
import { characterAfterName, strayCharacter } from './hints.ts';
import { scanNumber } from './numbers.ts';
import { scanQuoted } from './strings.ts';
import { type Token, wordToken } from './token.ts';

/** Holds one token at a time in its own fields, so that reading a token allocates nothing. */
export class Lexer {
  token: Token = 'text';
  start: number;
  end: number;
  /** Where the token before this one ended. */
  previousEnd = 0;
  /** Whether white space lies before the token: `f .a` is a call, and `f.a` a field of the result. */
  spaced = false;
  /** Where the white space at the end of the text starts. */
  private readonly limit: number;
  /** Where the open action began, if one is open. */
  private actionStart: number | undefined;
  /** Where the next token is looked for; past `end` when a trim marker has removed white space. */
  private at: number;
  private tokens = 0;

  constructor(readonly text: string) {
    const { start, end } = trimmedSpan(text);
    this.limit = end;
    this.start = this.end = this.at = start;
    this.advance();
  }

  is(token: Token): boolean {
    return this.token === token;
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
    spend();
    if (this.tokens++ > MAX_TOKENS) throw tooManyTokens(this.start);
    this.previousEnd = this.end;
    const { actionStart } = this;
    this.token = actionStart === undefined ? this.readBetweenActions() : this.readInsideAction(actionStart);
  }

  private readBetweenActions(): Token {
    const { text, at } = this;
    this.start = Math.min(at, this.limit);
    if (at >= this.limit) return this.found('end of text', this.limit);
    const open = text.indexOf('{{', at);
    if (open === -1) return this.found('text', this.limit);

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
    if (close === -1)
      throw new SyntaxProblem(
        { start: this.start, end: inside },
        'this comment is never closed; end it with */}}',
      );
    const after = close + 2;
    if (this.text.startsWith('}}', after)) return this.found('comment', after + 2);
    if (isSpace(this.text.charCodeAt(after)) && this.text.startsWith('-}}', after + 1)) {
      return this.foundTrimming('comment', after + 4);
    }
    const message = 'a comment must touch its closing braces; end it with */}} or */ -}}';
    throw new SyntaxProblem({ start: after, end: this.skipSpace(after) }, message, '*/');
  }

  private readInsideAction(actionStart: number): Token {
    const { text } = this;
    const start = (this.start = this.skipSpace(this.at));
    this.spaced = start > this.at;
    if (start >= this.limit)
      throw new SyntaxProblem({ start: actionStart, end: this.limit }, 'this action is never closed; add }}');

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
        return isDigit(text.charCodeAt(start + 1)) ? this.readNumber() : this.readField();
      case '$':
        return this.found('variable', this.scanName(start + 1));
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
        return isDigit(text.charCodeAt(start)) ? this.readNumber() : this.readWord();
    }
  }

  private readNumber(): Token {
    return this.found('number', scanNumber(this.text, this.start));
  }

  private readField(): Token {
    const end = this.scanName(this.start + 1);
    return this.found(end === this.start + 1 ? '.' : 'field', end);
  }

  private readWord(): Token {
    const end = this.scanName(this.start);
    return this.found(wordToken(this.text.slice(this.start, end)), end);
  }

  /** The end of a name. Only a few characters may directly follow one: `$x:=1` compiles, and `$x=1` does not. */
  private scanName(from: number): number {
    const { text } = this;
    const end = endOfName(text, from);
    if (end === this.start) throw strayCharacter(text, end);
    if (end === this.limit || isSpace(text.charCodeAt(end)) || '.,|:()}'.includes(text.charAt(end)))
      return end;
    throw characterAfterName(text, end);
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
