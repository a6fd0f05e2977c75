// The values that indentation does not shape: scalars, aliases, and collections in brackets.
import { pointAt, spanOf } from '../../core/span.ts';
import { quote } from '../../core/wording.ts';
import type { Properties, TreeBuilder } from './builder.ts';
import { readBlock, readPlain, readQuoted } from './scalars.ts';
import { BREAKS, type Scanner } from './scanner.ts';
import type { YamlEntry, YamlNode } from './tree.ts';

const ANCHOR_OR_ALIAS = /[&*]([\w-]+)(?![^\s\x85?:,\]}%@`])/y;
const URI = "[-\\w;/?:@&=+$,.!~*'()[\\]%]";
const TAG = new RegExp(`!(?:<${URI}+>|(?![\\w-]*!(?!${URI}))${URI}*)(?![^ \\t${BREAKS}])`, 'y');
const INDICATORS = new Set('-?:,]}|>%@`&!#');

/** A key's colon must be on its line, and within this many characters of its start. */
const LONGEST_KEY = 1024;

/** In every method, `indent` is the column of the nearest collection that is not in brackets. */
export class FlowParser {
  constructor(
    protected readonly scanner: Scanner,
    protected readonly builder: TreeBuilder,
  ) {}

  /** Reads an anchor and a tag, in either order. Outside brackets, it stays on the line. */
  protected properties(inBrackets: boolean): Properties | undefined {
    const { scanner } = this;
    let properties: Properties | undefined;
    for (;;) {
      const { next } = scanner;
      const isAnchor = next === '&' && !properties?.anchor;
      if (!isAnchor && (next !== '!' || properties?.tag)) return properties;
      const [written, name = ''] = this.token(isAnchor ? ANCHOR_OR_ALIAS : TAG);
      properties = {
        ...properties,
        ...(isAnchor ? { anchor: this.builder.anchor(name) } : { tag: written }),
      };
      if (inBrackets) scanner.skipToToken(true);
      else scanner.skipBlanks();
    }
  }

  protected content(indent: number, inBrackets: boolean, properties: Properties | undefined): YamlNode {
    if (!properties) return this.bareContent(indent, inBrackets);
    const { scanner } = this;
    const isEmpty =
      ',]}*&!'.includes(scanner.next) || (inBrackets ? scanner.next === ':' : scanner.atIndicator(':'));
    return this.builder.withProperties(
      isEmpty ? this.empty() : this.bareContent(indent, inBrackets),
      properties,
    );
  }

  protected empty(): YamlNode {
    return this.builder.scalar('plain', '', this.scanner.end, this.scanner.end);
  }

  /** Whether what was read from `start` on is short enough to be a key. */
  protected canBeKey(start: number): boolean {
    const { isJson, lineStart, at } = this.scanner;
    return isJson || (lineStart <= start && at - start <= LONGEST_KEY);
  }

  protected cannotStart(): never {
    const { scanner } = this;
    return scanner.fail(
      `a value cannot start with ${quote(scanner.next)}; remove it, or put the value in quotes`,
      scanner.ahead(1),
    );
  }

  private bareContent(indent: number, inBrackets: boolean): YamlNode {
    const { scanner, builder } = this;
    const { at: start, next } = scanner;
    if (next === '[' || next === '{') return this.brackets(indent);
    if (next === '*') return builder.alias(this.token(ANCHOR_OR_ALIAS)[1] ?? '', start);
    if (next === '"' || next === "'")
      return builder.scalar(next === '"' ? 'double' : 'single', readQuoted(scanner), start, scanner.end);
    if (!inBrackets && (next === '|' || next === '>'))
      return builder.scalar(
        next === '|' ? 'literal' : 'folded',
        readBlock(scanner, indent),
        start,
        scanner.end,
      );
    if (INDICATORS.has(next)) {
      const mayBeText = next === '-' || (!inBrackets && (next === '?' || next === ':'));
      if (!mayBeText || scanner.atIndicator(next)) this.cannotStart();
    }
    return builder.scalar('plain', readPlain(scanner, indent, inBrackets), start, scanner.end);
  }

  private token(pattern: RegExp): RegExpExecArray {
    const match = this.scanner.match(pattern) ?? this.cannotStart();
    this.scanner.take(match[0].length);
    return match;
  }

  private brackets(indent: number): YamlNode {
    const { scanner } = this;
    const { at: start, next: open } = scanner;
    const close = open === '[' ? ']' : '}';
    const items: YamlNode[] = [];
    const entries: YamlEntry[] = [];
    do {
      scanner.take();
      if (this.peek(start) === close) break;
      if (open === '[') items.push(this.item(indent, start, []));
      else this.item(indent, start, entries);
    } while (this.peek(start) === ',');
    if (scanner.next !== close) {
      const fix = scanner.startsLine ? `or the closing "${close}"` : 'or it needs quotes around it';
      scanner.fail(`a "," is missing after this value, ${fix}`, pointAt(scanner.end));
    }
    scanner.take();
    const { end } = scanner;
    return open === '['
      ? { type: 'list', flow: true, items, start, end }
      : { type: 'map', flow: true, entries, start, end };
  }

  /** Reads a value, or a key and a value, in the bracket at `open`. In a list, a pair is a map of its own. */
  private item(indent: number, open: number, entries: YamlEntry[]): YamlNode {
    const { scanner } = this;
    const { at: start } = scanner;
    const isExplicit = scanner.next === '?';
    if (isExplicit) scanner.take();
    const key = this.flowValue(indent, open);
    const hasColon = this.peek(open) === ':' && (isExplicit || this.canBeKey(start));
    if (!hasColon && !isExplicit && scanner.text[open] === '[') return key;
    if (hasColon) scanner.take();
    const hasValue = hasColon && !',]}'.includes(this.peek(open));
    this.builder.addEntry(entries, key, hasValue ? this.flowValue(indent, open) : this.empty());
    return { type: 'map', flow: true, entries, start, end: scanner.end };
  }

  private flowValue(indent: number, open: number): YamlNode {
    this.peek(open);
    this.builder.enter(this.scanner.at);
    const properties = this.properties(true);
    if (properties) this.peek(open);
    return this.builder.leave(this.content(indent, true, properties));
  }

  /** The first character of the next token in the bracket at `open`. */
  private peek(open: number): string {
    const { scanner } = this;
    scanner.skipToToken(true);
    if (!scanner.atMarker()) return scanner.next;
    const bracket = scanner.text.charAt(open);
    const message = `this ${bracket} is never closed; add ${bracket === '[' ? ']' : '}'}`;
    return scanner.fail(message, spanOf(bracket, open));
  }
}
