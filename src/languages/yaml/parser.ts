// Reads YAML as go-yaml v2 does, which is behind both kubectl and KWOK. The libraries on npm follow YAML 1.2,
// and refuse texts that work, such as a closing bracket in the column of its key.
import { spend } from '../../core/budget.ts';
import { spanOf } from '../../core/span.ts';
import { quote } from '../../core/wording.ts';
import { type Parsed, type Problem, SyntaxProblem } from '../problem.ts';
import { TreeBuilder } from './builder.ts';
import { FlowParser } from './flow.ts';
import { Scanner, TAB } from './scanner.ts';
import type { YamlEntry, YamlNode } from './tree.ts';

const CONTROL = /[^\t\n\r -~\x85\xa0-\ufffd]/;

/** The first document of `text`; what follows it is ignored. A text too large to read has a `LimitProblem`. */
export function parseYaml(text: string): Parsed<YamlNode> {
  return parseDocument(new Scanner(text, 0, false), new TreeBuilder());
}

/** Parses the lines above the `problem`. If they leave a quote or a bracket open, it stops above that too. */
export function parseAbove(text: string, problem: Problem): YamlNode | undefined {
  for (let offset = problem.span.start, tries = 0; tries < 4; tries++) {
    const parsed = parseYaml(text.slice(0, text.slice(0, offset).lastIndexOf('\n') + 1));
    if (parsed.ok) return parsed.tree;
    offset = parsed.problem.span.start;
  }
  return undefined;
}

/** Leaves `scanner` at the first token that is no part of the document. */
export function parseDocument(scanner: Scanner, builder: TreeBuilder): Parsed<YamlNode> {
  const { at: start, text } = scanner;
  spend((text.length - start) >> 4);
  let result: Parsed<YamlNode>;
  try {
    result = { ok: true, tree: builder.document(() => new BlockParser(scanner, builder).document()) };
  } catch (problem) {
    if (!(problem instanceof SyntaxProblem)) throw problem;
    result = { ok: false, problem };
  }
  const control = scanner.isJson ? null : CONTROL.exec(text.slice(start, scanner.at + 1));
  if (!control) return result;
  const fix = control[0] === '\0' ? 'save the file as UTF-8' : 'remove it';
  const message = `YAML cannot hold the character ${quote(control[0])}; ${fix}`;
  return { ok: false, problem: { span: spanOf(control[0], start + control.index), message } };
}

/** What stands before a value: the `:` of a key, `-`, the `?` or `:` of a key that is set out, or nothing. */
type After = 'key' | 'dash' | 'explicit key' | 'nothing';

/** Reads the collections that indentation makes. */
class BlockParser extends FlowParser {
  document(): YamlNode {
    const { scanner } = this;
    let hasDirective = false;
    scanner.skipToToken();
    while (scanner.atDirective()) {
      hasDirective = true;
      scanner.skipLine();
      scanner.skipToToken();
    }
    if (scanner.atMarker() && scanner.next === '-') scanner.take(3);
    else if (hasDirective || (scanner.atMarker() && scanner.next === '.'))
      scanner.fail('a "---" is missing before this');
    const root = this.value(-1, 'nothing');
    // Go looks at one token more, and at nothing after it.
    scanner.skipToToken();
    if (/[@`%]/.test(scanner.next) && !scanner.atDirective()) this.cannotStart();
    return root;
  }

  /** Reads a value, which may be absent, of the collection at column `indent`. */
  private value(indent: number, after: After): YamlNode {
    const { scanner, builder } = this;
    builder.enter(scanner.at);
    const isCompact = after === 'dash' || after === 'explicit key';
    while (isCompact && scanner.next === ' ') scanner.at++;
    if (isCompact && scanner.next === '\t') scanner.fail(TAB, scanner.ahead(1));
    return builder.leave(this.node(indent, after === 'key' || after === 'explicit key', isCompact));
  }

  /** Under a key, a list may stand in the key's own column. A compact collection may start in mid-line. */
  private node(indent: number, isUnderKey: boolean, isCompact: boolean): YamlNode {
    const { scanner, builder } = this;
    scanner.skipToToken();
    const { at: start, column, next } = scanner;
    const isItem = scanner.atIndicator('-');
    const hangs = next === '|' || next === '>' || (isItem && isUnderKey);
    if (this.atDocumentEnd() || column < indent || (column === indent && !hangs)) return this.empty();

    const mayOpen = isCompact || scanner.startsLine;
    if (isItem && !mayOpen)
      scanner.fail('a list cannot start on the line of its key; move it down, or quote the value');
    if (isItem) return this.list(indent);
    if (mayOpen && scanner.atIndicator('?')) return this.map(start, column, undefined);

    const properties = this.properties(false);
    if (properties && (scanner.atLineEnd() || scanner.next === '#')) {
      builder.enter(start);
      scanner.skipToToken();
      const node = ',]}'.includes(scanner.next) ? this.empty() : this.node(indent, isUnderKey, false);
      return builder.leave(builder.withProperties(node, properties));
    }
    const first = this.content(indent, false, properties);
    if (!this.atColon()) return first;
    if (scanner.lineStart > start)
      scanner.fail('this key is read as part of the value above it; line it up with the other keys');
    if (!mayOpen || !this.canBeKey(start))
      scanner.fail('a value cannot hold ": " unless it is quoted; put it in quotes');
    return this.map(start, column, first);
  }

  private map(start: number, column: number, firstKey: YamlNode | undefined): YamlNode {
    const entries: YamlEntry[] = [];
    let key = firstKey;
    do {
      if (!key && this.scanner.atIndicator('?')) this.explicitEntry(column, entries);
      else this.builder.addEntry(entries, key ?? this.key(column), this.valueAfterIndicator(column, 'key'));
      key = undefined;
    } while (this.atEntry(column));
    return { type: 'map', flow: false, entries, start, end: this.scanner.end };
  }

  private key(column: number): YamlNode {
    const { scanner } = this;
    const { at: start } = scanner;
    this.builder.enter(start);
    if (scanner.atIndicator('-')) scanner.fail('a list item cannot stand among keys; put it under a key');
    const properties = this.properties(false);
    const key = scanner.atLineEnd() ? undefined : this.content(column, false, properties);
    if (key && this.atColon() && this.canBeKey(start)) return this.builder.leave(key);
    return scanner.fail(
      'this line is not a key and a value; write key: value, with a space after the colon',
      scanner.restOfLine(start),
    );
  }

  private explicitEntry(column: number, entries: YamlEntry[]): void {
    const key = this.valueAfterIndicator(column, 'explicit key');
    const hasValue = this.atEntry(column) && this.scanner.atIndicator(':');
    this.builder.addEntry(
      entries,
      key,
      hasValue ? this.valueAfterIndicator(column, 'explicit key') : this.empty(),
    );
  }

  private list(indent: number): YamlNode {
    const { scanner } = this;
    const { at: start, column } = scanner;
    const items: YamlNode[] = [];
    let goesOn: boolean;
    do items.push(this.valueAfterIndicator(column, 'dash'));
    while ((goesOn = this.atEntry(column)) && scanner.atIndicator('-'));
    if (goesOn && column > indent)
      scanner.fail('only list items can stand here; start the line with "- ", or indent it');
    return { type: 'list', flow: false, items, start, end: scanner.end };
  }

  private valueAfterIndicator(column: number, after: After): YamlNode {
    this.scanner.take();
    return this.value(column, after);
  }

  /** Moves to the next token, and says whether it continues the collection at `column`. */
  private atEntry(column: number): boolean {
    const { scanner } = this;
    scanner.skipToToken();
    if (this.atDocumentEnd() || scanner.column < column) return false;
    if (!scanner.startsLine)
      scanner.fail('the value has already ended here; put all of it in one pair of quotes');
    if (scanner.column === column) return true;
    return scanner.fail(
      'this line is indented like nothing above it; line it up with the keys or items it belongs to',
    );
  }

  /** Whether a `:` follows the last token on its line. */
  private atColon(): boolean {
    const { scanner } = this;
    if (scanner.startsLine) return false;
    scanner.skipBlanks();
    return scanner.atIndicator(':');
  }

  private atDocumentEnd(): boolean {
    return this.scanner.atMarker() || this.scanner.atDirective();
  }
}
