import { quote } from '../../text/printable.ts';
import { SyntaxProblem, type Problem } from '../problem.ts';
import type { Key, Outline } from './outline.ts';
import { Scanner } from './scanner.ts';

/** Past this depth the reader stops, and claims nothing of the rest. */
const MAX_DEPTH = 100;

/** Control characters, byte order marks, and the line breaks that only YAML 1.1 has. */
const EXOTIC = /[^\t\n\r -~\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const ANCHOR_OR_ALIAS = /[&*]([\w-]*)/y;
const TAG = /![^ \t\r\n]*/y;
const NULL = /^(?:~|null|Null|NULL)$/;

/**
 * Reads the first document of `text` as go-yaml v2 does, the library behind Kubernetes' YAML: keys may repeat,
 * brackets and quotes may be indented in any way, and whatever follows the top-level value is ignored.
 * It builds no values and expands no aliases, so time is linear. At rare syntax it stops without a verdict.
 */
export function outlineOf(text: string): Outline {
  const reader = new Reader(new Scanner(text));
  let problem: Problem | undefined;
  try {
    reader.document();
  } catch (error) {
    if (error instanceof SyntaxProblem) problem = { offset: error.offset, message: error.message };
    else if (!(error instanceof Unsure)) throw error;
    reader.complete = false;
  }
  const { shape, offset, keys, complete } = reader;
  return { shape, offset, keys, complete, problem };
}

/** Thrown at directives, explicit `?` keys and the like, which the reader does not follow. */
class Unsure extends Error {}

/** A scalar, an alias or a collection in brackets: anything that could turn out to be a key. */
interface Inline {
  readonly start: number;
  readonly end: number;
}

/** In each method, `indent` is the column of the enclosing collection, and `depth` is 0 for the top-level value. */
class Reader {
  shape: Outline['shape'] = 'unknown';
  offset = 0;
  complete = true;
  readonly keys: Key[] = [];
  private readonly anchors = new Set<string>();

  constructor(private readonly scanner: Scanner) {}

  document(): void {
    const { scanner } = this;
    if (EXOTIC.test(scanner.text)) throw new Unsure();
    scanner.skipToToken();
    if (scanner.column === 0 && scanner.next === '%') throw new Unsure();
    if (scanner.column === 0 && scanner.atIndicator('---')) scanner.at += 3;
    scanner.skipToToken();
    this.offset = scanner.at;
    if (scanner.atDocumentEnd()) this.shape = 'null';
    else this.value(-1, 0, false);
  }

  /** Reads a value outside brackets, which may be absent. After a key, a collection needs a line of its own. */
  private value(indent: number, depth: number, afterKey: boolean): void {
    const { scanner } = this;
    if (depth > MAX_DEPTH) throw new Unsure();
    const keyLine = afterKey ? scanner.lineStart : undefined;
    let column: number;
    // An anchor or a tag may stand on a line of its own.
    do {
      scanner.skipToToken();
      column = scanner.column;
      if (scanner.atDocumentEnd() || column < indent) return;
      const hangs = scanner.next === '|' || scanner.next === '>' || (afterKey && scanner.atIndicator('-'));
      if (column === indent && !hangs) return;
    } while (this.skipProperties() && /^[#\r\n]?$/.test(scanner.next));

    const besideKey = scanner.lineStart === keyLine;
    if (scanner.atIndicator('-')) {
      if (besideKey)
        scanner.fail('a list cannot start on the line of its key; move it down, or quote the value');
      this.list(depth);
    } else if (scanner.next === '|' || scanner.next === '>') {
      if (depth === 0) this.shape = 'scalar';
      scanner.skipBlockScalar(indent);
    } else {
      this.inlineOrMap(indent, column, depth, besideKey);
    }
  }

  private inlineOrMap(indent: number, column: number, depth: number, besideKey: boolean): void {
    const { scanner } = this;
    const line = scanner.lineStart;
    const first = this.inline(indent, depth, false);
    if (!this.atColonAfter(first)) return;
    if (scanner.lineStart !== line) {
      scanner.fail('this key is read as part of the value above it; line it up with the other keys');
    }
    if (besideKey) scanner.fail('a value cannot hold ": " unless it is quoted; put the value in quotes');
    if (/[[{]/.test(scanner.text.charAt(first.start))) throw new Unsure();
    this.map(first, column, depth);
  }

  private map(firstKey: Inline, column: number, depth: number): void {
    const { scanner } = this;
    if (depth === 0) this.shape = 'map';
    for (let key = firstKey; ;) {
      if (depth === 0) this.record(key);
      scanner.at++;
      this.value(column, depth + 1, true);
      if (!this.atEntry(column)) return;
      if (scanner.atIndicator('-')) scanner.fail('a list item cannot stand among keys; put it under a key');
      const { at: start, lineStart: line } = scanner;
      this.skipProperties();
      key = this.inline(column, depth + 1, false);
      if (!this.atColonAfter(key) || scanner.lineStart !== line) {
        scanner.fail(
          'this line is not a key and a value; write key: value, with a space after the colon',
          start,
        );
      }
    }
  }

  /** Stops at anything but an item, since a list may stand at the column of its own key. */
  private list(depth: number): void {
    const { scanner } = this;
    const { column } = scanner;
    if (depth === 0) this.shape = 'list';
    do {
      scanner.at++;
      this.value(column, depth + 1, false);
      if (!this.atEntry(column)) return;
    } while (scanner.atIndicator('-'));
    if (depth === 0) scanner.fail('only list items can stand here; start the line with "- ", or indent it');
  }

  /** Moves to the next token, and says whether it continues the collection at `column`. */
  private atEntry(column: number): boolean {
    const { scanner } = this;
    scanner.skipToToken();
    if (scanner.atDocumentEnd() || scanner.column < column) return false;
    if (scanner.column === column) return true;
    const startsLine = scanner.text.slice(scanner.lineStart, scanner.at).trim() === '';
    return scanner.fail(
      startsLine
        ? 'this line is indented like nothing above it; line it up with the keys or items it belongs to'
        : 'the value has already ended here; put all of it in one pair of quotes',
    );
  }

  private inline(indent: number, depth: number, inBrackets: boolean): Inline {
    const { scanner } = this;
    const { at: start, next } = scanner;
    if (next === '[' || next === '{') {
      this.brackets(indent, depth);
    } else if (next === '*') {
      this.alias();
    } else if (next === '"' || next === "'") {
      scanner.skipQuoted();
      if (depth === 0) this.shape = 'scalar';
    } else {
      if ((next === '?' || next === ':') && (inBrackets || scanner.atIndicator(next))) throw new Unsure();
      if (next === '' || (next === '%' && scanner.column === 0)) throw new Unsure();
      if (',]}|>%@`'.includes(next) || scanner.atIndicator('-')) {
        scanner.fail(`a value cannot start with ${quote(next)}; remove it, or put the value in quotes`);
      }
      const end = scanner.skipPlain(indent, inBrackets);
      if (depth === 0) this.shape = NULL.test(scanner.text.slice(start, end)) ? 'null' : 'scalar';
      return { start, end };
    }
    return { start, end: scanner.at };
  }

  private brackets(indent: number, depth: number): void {
    const { scanner } = this;
    if (depth > MAX_DEPTH) throw new Unsure();
    const { at: start, next: open } = scanner;
    const close = open === '[' ? ']' : '}';
    if (depth === 0) this.shape = open === '[' ? 'list' : 'map';
    const next = (): string => {
      scanner.skipToToken(true);
      if (scanner.atDocumentEnd()) scanner.fail(`this ${open} is never closed; add ${close}`, start);
      return scanner.next;
    };
    do {
      scanner.at++;
      if (next() === close) break;
      const key = this.item(indent, depth + 1);
      if (depth === 0 && open === '{') this.record(key);
      if (next() !== ':') continue;
      scanner.at++;
      if (next() !== ',' && next() !== close) this.item(indent, depth + 1);
    } while (next() === ',');
    if (next() !== close) scanner.fail(`expected "," or "${close}"; add it, or put the value in quotes`);
    scanner.at++;
  }

  private item(indent: number, depth: number): Inline {
    if (this.scanner.next === '&' || this.scanner.next === '!') throw new Unsure();
    return this.inline(indent, depth, true);
  }

  private alias(): void {
    const { scanner } = this;
    const { at: start } = scanner;
    if (this.anchors.has(scanner.skip(ANCHOR_OR_ALIAS)?.[1] ?? '')) return;
    scanner.fail('"*" starts an alias, and no anchor has this name; put the value in quotes', start);
  }

  /** Moves over anchors and tags, and says whether there were any. */
  private skipProperties(): boolean {
    const { scanner } = this;
    const { at: start } = scanner;
    while (scanner.next === '&' || scanner.next === '!') {
      if (scanner.next === '&') this.anchors.add(scanner.skip(ANCHOR_OR_ALIAS)?.[1] ?? '');
      // A tag can change what a key is called.
      else if (scanner.skip(TAG)) this.complete = false;
      scanner.skipBlanks();
    }
    return scanner.at > start;
  }

  private atColonAfter({ end }: Inline): boolean {
    const { scanner } = this;
    if (scanner.lineStart > end) return false;
    scanner.skipBlanks();
    return scanner.atIndicator(':');
  }

  private record({ start, end }: Inline): void {
    const source = this.scanner.text.slice(start, end);
    // An alias, a merge, an escape or a folded line: a key whose name is not what is written.
    if (/^[*[{]|<<|''|[\\\r\n]/.test(source)) this.complete = false;
    else this.keys.push({ name: /^["']/.test(source) ? source.slice(1, -1) : source, offset: start });
  }
}
