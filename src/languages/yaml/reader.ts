import { SyntaxProblem } from '../problem.ts';
import type { Span } from '../span.ts';
import { InlineReader } from './inline.ts';
import { Scanner } from './outline-scanner.ts';
import { Draft, MAX_DEPTH, type Outline, Unsure } from './outline.ts';

/** Control characters, byte order marks, and the line breaks that only YAML 1.1 has. */
const EXOTIC = /[^\t\n\r -~\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/;

/**
 * Reads the first document of `text` as go-yaml v2 does, the library behind Kubernetes' YAML: keys may repeat,
 * brackets and quotes may be indented in any way, and whatever follows the top-level value is ignored.
 * It builds no values and expands no aliases, so time is linear. At rare syntax it stops without a verdict.
 */
export function outlineOf(text: string): Outline {
  const draft = new Draft();
  try {
    new BlockReader(new Scanner(text), draft).document();
  } catch (error) {
    if (error instanceof SyntaxProblem) draft.problem = { offset: error.offset, message: error.message };
    else if (!(error instanceof Unsure)) throw error;
    draft.complete = false;
  }
  return draft;
}

/**
 * Reads the collections that are made by indentation.
 * `indent` is the column of the enclosing one, and `depth` is 0 for the top-level value.
 */
class BlockReader {
  private readonly inline: InlineReader;

  constructor(
    private readonly scanner: Scanner,
    private readonly draft: Draft,
  ) {
    this.inline = new InlineReader(scanner, draft);
  }

  document(): void {
    const { scanner } = this;
    if (EXOTIC.test(scanner.text)) throw new Unsure();
    scanner.skipToToken();
    if (scanner.column === 0 && scanner.next === '%') throw new Unsure();
    if (scanner.column === 0 && scanner.atIndicator('---')) scanner.at += 3;
    scanner.skipToToken();
    this.draft.offset = scanner.at;
    if (scanner.next === '&' || scanner.next === '!') throw new Unsure();
    if (scanner.atDocumentEnd()) this.draft.shape = 'null';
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
    } while (this.inline.skipProperties() && /^[#\r\n]?$/.test(scanner.next));

    const besideKey = scanner.lineStart === keyLine;
    if (besideKey && (scanner.atIndicator(':') || scanner.atIndicator('?'))) {
      scanner.fail(
        `a value cannot start with a lone "${scanner.next}"; remove it, or put the value in quotes`,
      );
    }
    if (scanner.atIndicator('-')) {
      if (besideKey)
        scanner.fail('a list cannot start on the line of its key; move it down, or quote the value');
      this.list(depth);
    } else if (scanner.next === '|' || scanner.next === '>') {
      if (depth === 0) this.draft.shape = 'scalar';
      scanner.skipBlockScalar(indent);
    } else {
      this.inlineOrMap(indent, column, depth, besideKey);
    }
  }

  private inlineOrMap(indent: number, column: number, depth: number, besideKey: boolean): void {
    const { scanner } = this;
    const line = scanner.lineStart;
    const first = this.inline.read(indent, depth, false);
    if (!this.atColonAfter(first)) return;
    if (scanner.lineStart !== line) {
      scanner.fail('this key is read as part of the value above it; line it up with the other keys');
    }
    if (besideKey) scanner.fail('a value cannot hold ": " unless it is quoted; put the value in quotes');
    if (/[[{]/.test(scanner.text.charAt(first.start))) throw new Unsure();
    this.map(first, column, depth);
  }

  private map(firstKey: Span, column: number, depth: number): void {
    const { scanner } = this;
    if (depth === 0) this.draft.shape = 'map';
    for (let key = firstKey; ;) {
      if (depth === 0) this.draft.addKey(scanner.text, key);
      scanner.at++;
      this.value(column, depth + 1, true);
      if (!this.atEntry(column)) return;
      if (scanner.atIndicator('-')) scanner.fail('a list item cannot stand among keys; put it under a key');
      const { at: start, lineStart: line } = scanner;
      this.inline.skipProperties();
      key = this.inline.read(column, depth + 1, false);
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
    if (depth === 0) this.draft.shape = 'list';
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

  private atColonAfter({ end }: Span): boolean {
    const { scanner } = this;
    if (scanner.lineStart > end) return false;
    scanner.skipBlanks();
    return scanner.atIndicator(':');
  }
}
