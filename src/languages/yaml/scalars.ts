// The text of a scalar, in each of the ways that YAML has of writing one.
import { spend } from '../../core/budget.ts';
import { quote } from '../../core/wording.ts';
import { BREAKS, isBlank, isBreak, type Scanner, TAB } from './scanner.ts';

const PLAIN_END = new RegExp(`[${BREAKS}]|:(?![^ \\t${BREAKS}])|#(?<=[ \\t]#)`, 'g');
const PLAIN_END_IN_BRACKETS = new RegExp(`${PLAIN_END.source}|[,?[\\]{}]`, 'g');
const SINGLE_STOP = new RegExp(`['${BREAKS}]`, 'g');
const DOUBLE_STOP = new RegExp(`["\\\\${BREAKS}]`, 'g');
const JSON_STOP = /["\\]/g;
const BLOCK_HEADER = /[|>](?:[+-][1-9]?|[1-9][+-]?)?/y;

const NUMERIC_ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})/y;
const ESCAPE_LETTERS = '0abt\tnvfreN_LP "\'\\/';
const ESCAPE_MEANINGS = '\0\x07\b\t\t\n\v\f\r\x1b\x85\xa0\u2028\u2029 "\'\\/';

/** Joins as it goes, since millions of short strings take many times the memory of their text. */
class TextBuilder {
  private text = '';
  private parts: string[] = [];

  add(part: string): void {
    spend();
    if (this.parts.push(part) < 4096) return;
    this.text += this.parts.join('');
    this.parts = [];
  }

  toString(): string {
    return this.text + this.parts.join('');
  }
}

/** Outside brackets, it goes on over every line that is indented further than `indent`. */
export function readPlain(scanner: Scanner, indent: number, inBrackets: boolean): string {
  const stop = inBrackets ? PLAIN_END_IN_BRACKETS : PLAIN_END;
  const firstLine = readUpTo(scanner, scanner.find(stop));
  if (!plainGoesOn(scanner, indent, stop)) return firstLine;
  const text = new TextBuilder();
  text.add(firstLine);
  do text.add(fold(gapBefore(scanner)) + readUpTo(scanner, scanner.find(stop)));
  while (plainGoesOn(scanner, indent, stop));
  return text.toString();
}

function plainGoesOn(scanner: Scanner, indent: number, stop: RegExp): boolean {
  if (!isBreak(scanner.next)) return false;
  scanner.skipWhiteSpace(indent);
  if (stop === PLAIN_END && scanner.column <= indent) return false;
  return !scanner.atMarker() && scanner.next !== '#' && scanner.find(stop) > scanner.at;
}

/** Its lines may have any indentation. */
export function readQuoted(scanner: Scanner): string {
  const { at: start, next: mark } = scanner;
  const stop = mark === "'" ? SINGLE_STOP : scanner.isJson ? JSON_STOP : DOUBLE_STOP;
  scanner.take();
  // Most have one line and no escape.
  const end = scanner.find(stop);
  if (scanner.text[end] === mark && scanner.text[end + 1] !== "'") {
    scanner.take(end - start);
    return scanner.text.slice(start + 1, end);
  }
  for (const text = new TextBuilder(); ;) {
    if (scanner.atMarker())
      scanner.fail(`this quote is never closed; add the closing ${mark}`, scanner.restOfLine(start));
    text.add(readUpTo(scanner, scanner.find(stop)));
    if (isBreak(scanner.next)) {
      scanner.skipWhiteSpace(-1);
      text.add(fold(gapBefore(scanner)));
      continue;
    }
    text.add(scanner.text.slice(scanner.end, scanner.at));
    if (scanner.next === '\\') text.add(readEscape(scanner));
    else if (scanner.next === mark) {
      scanner.take();
      if (mark === '"' || scanner.next !== mark) return text.toString();
      text.add(mark);
      scanner.take();
    }
  }
}

function readEscape(scanner: Scanner): string {
  const letter = scanner.text.charAt(scanner.at + 1);
  if (isBreak(letter)) {
    scanner.take();
    scanner.skipWhiteSpace(-1);
    return gapBefore(scanner).slice(1);
  }
  const written = scanner.match(NUMERIC_ESCAPE)?.[0] ?? `\\${letter}`;
  const meaning = unescaped(written);
  if (meaning === undefined || (!scanner.isJson && /^\\\/|\p{Cs}/u.test(written + meaning))) {
    scanner.fail(
      `${quote(written)} is not a valid escape; double the backslash, or use single quotes`,
      scanner.ahead(written.length),
    );
  }
  scanner.take(written.length);
  return meaning;
}

/** By the escapes of YAML and of JSON together. */
export function unescaped(escape: string): string | undefined {
  if (escape.length === 2) return ESCAPE_MEANINGS[ESCAPE_LETTERS.indexOf(escape.charAt(1))];
  const code = parseInt(escape.slice(2), 16);
  return code <= 0x10ffff ? String.fromCodePoint(code) : undefined;
}

/** The letter that stands for `character` after a backslash, if there is one. */
export function escapeLetterOf(character: string): string | undefined {
  return ESCAPE_LETTERS[ESCAPE_MEANINGS.indexOf(character)];
}

/** Reads a `|` or `>` scalar in a collection at `indent`. */
export function readBlock(scanner: Scanner, indent: number): string {
  const header = readBlockHeader(scanner);
  const stated = /\d/.exec(header)?.[0];
  let own = stated === undefined ? Infinity : Math.max(indent, 0) + Number(stated);
  const text = new TextBuilder();
  for (let previous: string | undefined; ;) {
    const from = scanner.at;
    const widest = skipEmptyLines(scanner, own);
    if (own === Infinity) own = Math.max(widest, indent + 1, 1);
    // The first line break of all belongs to the header.
    const gap = breaksIn(scanner.text.slice(from, scanner.at)).slice(previous === undefined ? 1 : 0);
    if (scanner.column < own || scanner.next === '') {
      if (header.includes('+')) text.add(gap);
      else if (!header.includes('-') && previous !== undefined) text.add(gap.charAt(0));
      return text.toString();
    }
    const { at: start } = scanner;
    scanner.skipLine();
    scanner.take(0);
    const line = scanner.text.slice(start, scanner.at);
    const folds =
      header.startsWith('>') && previous && !isBlank(previous.charAt(0)) && !isBlank(line.charAt(0));
    text.add((folds ? fold(gap) : gap) + line);
    previous = line;
  }
}

function readBlockHeader(scanner: Scanner): string {
  const header = scanner.match(BLOCK_HEADER)?.[0] ?? '';
  scanner.take(header.length);
  scanner.skipBlanks();
  if (scanner.next === '#') scanner.skipLine();
  if (scanner.atLineEnd()) return header;
  return scanner.fail('the text after | or > belongs on the next line; move it there, or quote the value');
}

/** Moves to the next line with text, and over up to `indent` spaces of it. Returns the widest indentation passed. */
function skipEmptyLines(scanner: Scanner, indent: number): number {
  let widest = 0;
  while (isBreak(scanner.next)) {
    scanner.skipBreak();
    while (scanner.next === ' ' && scanner.column < indent) scanner.at++;
    if (scanner.next === '\t' && scanner.column < indent) scanner.fail(TAB, scanner.ahead(1));
    widest = Math.max(widest, scanner.column);
  }
  return widest;
}

/** Moves to `stop`, and gives the text up to there without the blanks at its end. */
function readUpTo(scanner: Scanner, stop: number): string {
  const { at: start, text } = scanner;
  let end = stop;
  while (end > start && isBlank(text.charAt(end - 1))) end--;
  scanner.end = end;
  scanner.at = stop;
  return text.slice(start, end);
}

function gapBefore(scanner: Scanner): string {
  return breaksIn(scanner.text.slice(scanner.end, scanner.at));
}

function breaksIn(space: string): string {
  if (/^\r?\n *$/.test(space)) return '\n';
  const breaks = new TextBuilder();
  for (const [run] of space.matchAll(/\n+|\r(?!\n)|[^ \t\r]/g)) breaks.add(/[\r\x85]/.test(run) ? '\n' : run);
  return breaks.toString();
}

/** One line break is a space, and each further one is itself. */
function fold(breaks: string): string {
  return breaks === '\n' ? ' ' : breaks.replace(/^\n/, '');
}
