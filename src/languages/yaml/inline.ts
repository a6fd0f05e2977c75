import { quote } from '../../text/printable.ts';
import type { Span } from '../span.ts';
import type { Scanner } from './outline-scanner.ts';
import { type Draft, MAX_DEPTH, Unsure } from './outline.ts';

const ANCHOR_OR_ALIAS = /[&*]([\w-]*)/y;
const TAG = /![^ \t\r\n]*/y;
const NULL = /^(?:~|null|Null|NULL)$/;

/** Reads what could turn out to be a key: a scalar, an alias, or a collection in brackets. */
export class InlineReader {
  private readonly anchors = new Set<string>();

  constructor(
    private readonly scanner: Scanner,
    private readonly draft: Draft,
  ) {}

  /** `indent` is the column of the enclosing collection, and `depth` is 0 for the top-level value. */
  read(indent: number, depth: number, inBrackets: boolean): Span {
    const { scanner } = this;
    const { at: start, next } = scanner;
    if (next === '[' || next === '{') {
      this.brackets(indent, depth);
    } else if (next === '*') {
      this.alias();
    } else if (next === '"' || next === "'") {
      scanner.skipQuoted();
      if (depth === 0) this.draft.shape = 'scalar';
    } else {
      if ((next === '?' || next === ':') && (inBrackets || scanner.atIndicator(next))) throw new Unsure();
      if (next === '' || (next === '%' && scanner.column === 0)) throw new Unsure();
      if (',]}|>%@`'.includes(next) || scanner.atIndicator('-')) {
        scanner.fail(`a value cannot start with ${quote(next)}; remove it, or put the value in quotes`);
      }
      const end = scanner.skipPlain(indent, inBrackets);
      if (depth === 0) this.draft.shape = NULL.test(scanner.text.slice(start, end)) ? 'null' : 'scalar';
      return { start, end };
    }
    return { start, end: scanner.at };
  }

  private brackets(indent: number, depth: number): void {
    const { scanner } = this;
    if (depth > MAX_DEPTH) throw new Unsure();
    const { at: start, next: open } = scanner;
    const close = open === '[' ? ']' : '}';
    if (depth === 0) this.draft.shape = open === '[' ? 'list' : 'map';
    const next = (): string => {
      scanner.skipToToken(true);
      if (scanner.atDocumentEnd()) scanner.fail(`this ${open} is never closed; add ${close}`, start);
      return scanner.next;
    };
    do {
      scanner.at++;
      if (next() === close) break;
      const key = this.item(indent, depth + 1);
      if (depth === 0 && open === '{') this.draft.addKey(scanner.text, key);
      if (next() !== ':') continue;
      scanner.at++;
      if (next() !== ',' && next() !== close) this.item(indent, depth + 1);
    } while (next() === ',');
    if (next() !== close) scanner.fail(`expected "," or "${close}"; add it, or put the value in quotes`);
    scanner.at++;
  }

  private item(indent: number, depth: number): Span {
    if (this.scanner.next === '&' || this.scanner.next === '!') throw new Unsure();
    return this.read(indent, depth, true);
  }

  private alias(): void {
    const { scanner } = this;
    const { at: start } = scanner;
    if (this.anchors.has(scanner.skip(ANCHOR_OR_ALIAS)?.[1] ?? '')) return;
    scanner.fail('"*" starts an alias, and no anchor has this name; put the value in quotes', start);
  }

  /** Moves over anchors and tags, and says whether there were any. */
  skipProperties(): boolean {
    const { scanner } = this;
    const { at: start } = scanner;
    while (scanner.next === '&' || scanner.next === '!') {
      if (scanner.next === '&') this.anchors.add(scanner.skip(ANCHOR_OR_ALIAS)?.[1] ?? '');
      // A tag can change what a key is called.
      else if (scanner.skip(TAG)) this.draft.complete = false;
      scanner.skipBlanks();
    }
    return scanner.at > start;
  }
}
