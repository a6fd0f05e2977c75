// Makes the nodes of a tree: what anchors, tags, keys and merges mean, and the limits on them.
import { spend } from '../../core/budget.ts';
import { spanOf } from '../../core/span.ts';
import { printable } from '../../core/wording.ts';
import { SyntaxProblem } from '../problem.ts';
import {
  markAliasedOrTagged,
  winningEntries,
  type YamlEntry,
  type YamlNode,
  type YamlScalar,
} from './tree.ts';
import { plainValue, taggedValue } from './values.ts';

/** A document is held whole, at about 200 bytes for each key or value. This is a List of about 10,000 Stages. */
export const MAX_VALUES = 1_000_000;

/** Large CRDs nest to about a third of this. */
export const MAX_DEPTH = 200;

/** In characters, as if each alias were written out. */
const MAX_EXPANSION = 8_000_000;

/** The text may be valid YAML, but it is past a limit. */
export class LimitProblem extends SyntaxProblem {
  constructor(offset: number, what: string, limit: number, unitAndFix: string) {
    super(offset, `${what} the limit of ${limit.toLocaleString('en')} ${unitAndFix}`, what);
  }
}

/** What may stand before a value. */
export interface Properties {
  anchor?: Anchor;
  tag?: string;
}

interface Anchor {
  /** Absent while the value is still being read. */
  node?: YamlNode;
  readonly expansionBefore: number;
  size: number;
  height?: number;
}

/** Builds the documents of one text, whose aliases share one limit. */
export class TreeBuilder {
  private readonly anchors = new Map<string, Anchor>();
  private expansion = 0;
  private values = 0;
  private depth = 0;
  private mayNotBeJson = false;

  document(read: () => YamlNode): YamlNode {
    this.anchors.clear();
    this.values = this.depth = 0;
    const root = read();
    if (this.mayNotBeJson) requireJson(root);
    return root;
  }

  enter(offset: number): void {
    spend(2);
    if (++this.values > MAX_VALUES)
      throw new LimitProblem(
        offset,
        'this document is past',
        MAX_VALUES,
        'keys and values; split it into several',
      );
    requireDepth(++this.depth, offset);
  }

  leave(node: YamlNode): YamlNode {
    this.depth--;
    return node;
  }

  scalar(style: YamlScalar['style'], text: string, start: number, end: number): YamlScalar {
    const value = style === 'plain' ? plainValue(text) : text;
    this.mayNotBeJson ||= typeof value === 'number' && !Number.isFinite(value);
    return { type: 'scalar', style, text, value, start, end };
  }

  anchor(name: string): Anchor {
    const anchor = { expansionBefore: this.expansion, size: 0 };
    this.anchors.set(name, anchor);
    return anchor;
  }

  withProperties(bare: YamlNode, { anchor, tag }: Properties): YamlNode {
    const node = tag && bare.type === 'scalar' ? { ...bare, value: taggedValue(bare, tag) } : bare;
    this.mayNotBeJson ||= tag !== undefined;
    if (tag) markAliasedOrTagged(node);
    if (!anchor) return node;
    anchor.size = node.end - node.start + this.expansion - anchor.expansionBefore;
    return (anchor.node = node);
  }

  alias(name: string, offset: number): YamlNode {
    const anchor = this.anchors.get(name);
    if (!anchor?.node) {
      const reason = anchor
        ? 'lies inside its own anchor'
        : 'has no anchor above it; if it is text, put it in quotes';
      throw new SyntaxProblem(spanOf(`*${name}`, offset), `the alias *${printable(name)} ${reason}`);
    }
    if (this.expansion + anchor.size > MAX_EXPANSION)
      throw new LimitProblem(offset, 'aliases expand past', MAX_EXPANSION, 'characters; use fewer');
    spend(anchor.size >> 2);
    requireDepth(this.depth + (anchor.height ??= heightOf(anchor.node)), offset);
    this.expansion += anchor.size;
    markAliasedOrTagged(anchor.node);
    return anchor.node;
  }

  addEntry(entries: YamlEntry[], key: YamlNode, value: YamlNode): void {
    if (key.type !== 'scalar') {
      // This is what YAML makes of `{{ .name }}`.
      const fix = 'if this is a template, put it in quotes or render it first';
      throw new SyntaxProblem(key, `a map or a list cannot be a key; ${fix}`);
    }
    this.mayNotBeJson ||= key.value === null;
    if (key.value === '<<' && key.style === 'plain') merge(entries, key, value);
    else entries.push({ name: String(key.value), key, value, merged: false });
  }
}

function requireDepth(depth: number, offset: number): void {
  if (depth > MAX_DEPTH)
    throw new LimitProblem(offset, 'this is nested past', MAX_DEPTH, 'levels; flatten it');
}

function heightOf(node: YamlNode): number {
  if (node.type === 'scalar') return 0;
  const inner = node.type === 'list' ? node.items : node.entries.map(({ value }) => value);
  return 1 + inner.reduce((most, one) => Math.max(most, heightOf(one)), 0);
}

/** In a list of maps, the first wins. The list itself may not be an alias, which is known by starting before the key. */
function merge(entries: YamlEntry[], key: YamlScalar, source: YamlNode): void {
  const maps = source.type === 'list' && source.start > key.start ? source.items.toReversed() : [source];
  for (const map of maps) {
    if (map.type !== 'map') throw new SyntaxProblem(key, '"<<" merges only a map, or a list of maps');
    for (const entry of winningEntries(map).values()) entries.push({ ...entry, merged: true });
  }
}

/** Comes last, since a value that a repeated key replaces never has to be JSON. */
function requireJson(node: YamlNode): void {
  if (node.type === 'list') node.items.forEach(requireJson);
  else if (node.type === 'map') {
    for (const { key, value } of winningEntries(node).values()) {
      if (key.value === null) throw new SyntaxProblem(key, 'this key is empty or null; put it in quotes');
      requireJson(value);
    }
  } else if (typeof node.value === 'number' && !Number.isFinite(node.value)) {
    throw new SyntaxProblem(node, `JSON has no ${node.text}; put it in quotes`);
  }
}
