// Each value as kubectl would send it, and where it was written. The package's own `toJS` keeps no
// places, lets the first of two merged keys win, and searches the document anew for each alias.
import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type YAMLMap, type YAMLSeq } from 'yaml';
import type { Segment } from '../../findings/path.ts';
import { SyntaxProblem } from '../../languages/problem.ts';
import { printable } from '../../text/printable.ts';
import { LimitProblem, MAX_EXPANSION } from '../limits.ts';
import { scalarValue } from './scalars.ts';

/** An alias is the very tree that its anchor names. */
export interface Tree {
  readonly value: unknown;
  /** Null for a key with nothing after it. */
  readonly node: ParsedNode | null;
  readonly members?: ReadonlyMap<Segment, Member>;
}

export interface Member {
  /** The offset of its key, or of the item itself in a list. */
  readonly start: number;
  readonly tree: Tree;
  /** Its key was written before in the same map, and that value is lost. */
  readonly repeated?: boolean;
}

/** Builds the documents of one file, whose aliases share one limit. Throws a SyntaxProblem. */
export class TreeBuilder {
  #expansion = 0;
  /** An anchor has no tree while it is still being read. */
  readonly #anchors = new Map<string, { tree?: Tree; size: number }>();

  document(root: ParsedNode | null): Tree {
    this.#anchors.clear();
    return this.#build(root);
  }

  #build(node: ParsedNode | null): Tree {
    if (!node) return { value: null, node };
    if (isAlias(node)) return this.#follow(node);
    const anchor: { tree?: Tree; size: number } = { size: 0 };
    if (node.anchor) this.#anchors.set(node.anchor, anchor);
    const before = this.#expansion;
    if (isScalar(node)) anchor.tree = { value: scalarValue(node), node };
    else anchor.tree = isMap(node) ? this.#map(node) : this.#list(node);
    anchor.size = node.range[1] - node.range[0] + this.#expansion - before;
    return anchor.tree;
  }

  #follow({ source, range: [start] }: Alias.Parsed): Tree {
    const anchor = this.#anchors.get(source);
    if (!anchor?.tree) {
      const fault = anchor ? 'lies inside its own anchor' : 'has no anchor above it in this document';
      throw new SyntaxProblem(start, `the alias *${printable(source)} ${fault}`);
    }
    if (this.#expansion + anchor.size > MAX_EXPANSION) {
      throw new LimitProblem(start, 'aliases expand past', MAX_EXPANSION, 'characters a file; use fewer');
    }
    this.#expansion += anchor.size;
    return anchor.tree;
  }

  #list(node: YAMLSeq.Parsed): Tree {
    const items = node.items.map((item) => ({ start: item.range[0], tree: this.#build(item) }));
    return { value: items.map(({ tree }) => tree.value), node, members: new Map(items.entries()) };
  }

  /** The last value of a key wins, even if it is merged in. */
  #map(node: YAMLMap.Parsed): Tree {
    const members = new Map<Segment, Member>();
    const written = new Set<string>();
    for (const { key, value } of node.items) {
      const [start] = key.range;
      const name = nameOf(this.#build(key), start);
      const tree = this.#build(value);
      if (name === '<<' && isScalar(key) && key.type === 'PLAIN') merge(tree, members, start);
      else members.set(name, { start, tree, repeated: written.has(name) });
      written.add(name);
    }
    const entries = Array.from(members, ([name, { tree }]): [Segment, unknown] => [name, tree.value]);
    return { value: Object.fromEntries(entries), node, members };
  }
}

function nameOf({ value }: Tree, start: number): string {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean')
    return String(value);
  if (value === null) throw new SyntaxProblem(start, 'this key is empty or null; put it in quotes');
  // This is what YAML makes of `{{ .name }}`.
  throw new SyntaxProblem(
    start,
    'a map or a list cannot be a key; if this is a template, put it in quotes or render it first',
  );
}

/** Of a list of maps, the first wins. */
function merge(source: Tree, into: Map<Segment, Member>, start: number): void {
  const maps = Array.isArray(source.value) ? itemsOf(source).reverse() : [source];
  for (const { node, members = [] } of maps) {
    if (!isMap(node)) throw new SyntaxProblem(start, '"<<" merges only a map, or a list of maps');
    for (const [name, member] of members) into.set(name, member);
  }
}

export function itemsOf({ members }: Tree): Tree[] {
  return Array.from(members?.values() ?? [], ({ tree }) => tree);
}
