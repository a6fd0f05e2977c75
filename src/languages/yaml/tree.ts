// A YAML document as a tree that knows where each value was written.
import { spend } from '../../core/budget.ts';
import { setField } from '../../core/record.ts';
import { remembered } from '../../core/remembered.ts';
import type { Span } from '../../core/span.ts';
import { isInt64 } from '../go/integers.ts';

/** An alias is the very node that its anchor names. */
export type YamlNode = YamlScalar | YamlList | YamlMap;

/** A key with nothing after it has a plain scalar with no text. */
export interface YamlScalar extends Span {
  readonly type: 'scalar';
  readonly style: 'plain' | 'single' | 'double' | 'literal' | 'folded';
  /** Without its quotes, escapes and indentation. */
  readonly text: string;
  readonly value: string | number | boolean | null;
}

export interface YamlList extends Span {
  readonly type: 'list';
  /** Whether it is written in brackets. */
  readonly flow: boolean;
  readonly items: readonly YamlNode[];
}

export interface YamlMap extends Span {
  readonly type: 'map';
  readonly flow: boolean;
  /** In the order written, with each `<<` expanded. Of those that share a name, the last wins. */
  readonly entries: readonly YamlEntry[];
}

export interface YamlEntry {
  /** The key as JSON has it: `on` is "true". */
  readonly name: string;
  readonly key: YamlScalar;
  readonly value: YamlNode;
  /** Whether it came through `<<`. */
  readonly merged: boolean;
}

export function toJson(node: YamlNode, valueOf = (scalar: YamlScalar): unknown => scalar.value): unknown {
  spend();
  if (node.type === 'scalar') return valueOf(node);
  if (node.type === 'list') return node.items.map((item) => toJson(item, valueOf));
  const object = {};
  for (const { name, value } of node.entries) setField(object, name, toJson(value, valueOf));
  return object;
}

/** With a bigint for each int64 that a number would round, since Go keeps its digits. */
export function toExactJson(node: YamlNode): unknown {
  return toJson(node, ({ value, text }) => {
    const isRounded =
      typeof value === 'number' && !Number.isSafeInteger(value) && /^-?[1-9]\d{15,18}$/.test(text);
    return isRounded && isInt64(BigInt(text)) ? BigInt(text) : value;
  });
}

const aliasedOrTagged = new WeakSet<YamlNode>();

export function markAliasedOrTagged(node: YamlNode): void {
  aliasedOrTagged.add(node);
}

/** Such a node's text is not all that decides where it stands or what it means, so it is not safe to edit. */
export function isAliasedOrTagged(node: YamlNode): boolean {
  return aliasedOrTagged.has(node);
}

const indexes = new WeakMap<YamlMap, ReadonlyMap<string, YamlEntry>>();

/** The entries that win, by name. */
export function winningEntries(map: YamlMap): ReadonlyMap<string, YamlEntry> {
  return remembered(indexes, map, () => new Map(map.entries.map((entry) => [entry.name, entry])));
}

/** The entry that wins, if `node` is a map that has one. */
export function entryOf(node: YamlNode | undefined, name: string): YamlEntry | undefined {
  if (node?.type !== 'map') return undefined;
  if (node.entries.length > 32) return winningEntries(node).get(name);
  return node.entries.findLast((entry) => entry.name === name);
}

interface Reached {
  readonly node: YamlNode;
  /** Where its key starts, or the node itself if it has none. */
  readonly start: number;
  readonly key: YamlScalar | undefined;
  readonly found: boolean;
}

/** Follows `path` as far as it leads. */
export function nodeAt(root: YamlNode, path: Iterable<PropertyKey>): Reached {
  let node = root;
  let key: YamlScalar | undefined;
  for (const segment of path) {
    const entry = entryOf(node, String(segment));
    const next = node.type === 'list' && typeof segment === 'number' ? node.items[segment] : entry?.value;
    if (!next) return { node, start: (key ?? node).start, key, found: false };
    node = next;
    key = entry?.key;
  }
  return { node, start: (key ?? node).start, key, found: true };
}

/** Whether a document or a value is absent, or null. */
export function isEmpty(node: YamlNode): boolean {
  return node.type === 'scalar' && node.value === null;
}
