// Adds, removes, renames and moves the entries of a map, in block style or in brackets.
import type { Replacement, Scalar } from '../../core/fix.ts';
import { pointAt, type Span } from '../../core/span.ts';
import {
  entryOf,
  isAliasedOrTagged,
  type YamlEntry,
  type YamlMap,
  type YamlNode,
} from '../../languages/yaml/tree.ts';
import { endOfMatch, indentationAt, type Place } from './place.ts';
import { written } from './scalars.ts';

export type MapPlace = Place<YamlMap>;

const COMMENT = /\s#/;

export function addEntry(map: MapPlace, name: string, value: Scalar): Replacement {
  const isJson = hasJsonKeys(map);
  const entry = `${written(name, isJson)}: ${written(value, isJson)}`;
  return map.parent ? insertion(map, entry) : insertionAtStart(map, entry);
}

export function renameEntry({ key }: YamlEntry, name: string): Replacement {
  return { span: key, text: key.style === 'single' ? `'${name}'` : written(name, key.style === 'double') };
}

/** Nothing if a comment would go with it. One at the end of its line stays. */
export function removeEntry(map: MapPlace, entry: YamlEntry): Replacement | undefined {
  const { text, node } = map;
  const comment = endOfMatch(/[ \t]+(?=#)/y, text, entry.value.end);
  const span =
    !node.flow && comment > entry.value.end ? { start: entry.key.start, end: comment } : extentOf(map, entry);
  return COMMENT.test(text.slice(span.start, span.end)) ? undefined : { span, text: '' };
}

/** The comments in the entry move with it. */
export function moveEntry(
  from: MapPlace,
  entry: YamlEntry,
  to: MapPlace,
  name: string,
): Replacement[] | undefined {
  const { text } = from;
  const end = from.node.flow ? entry.value.end : endOfLine(text, entry.value.end);
  const span = extentOf(from, entry);
  if (COMMENT.test(text.slice(span.start, entry.key.start) + text.slice(end, span.end))) return undefined;
  const indentation = new RegExp(`\\n {0,${indentationAt(text, entry.key.start).length}}(?=.)`, 'g');
  const rest = text.slice(entry.key.end, end).replace(indentation, `\n${keyIndentation(to)}`);
  return [{ span, text: '' }, insertion(to, renameEntry(entry, name).text + rest)];
}

/** The entry, if it alone gives the field its value, and nothing else depends on how it is written. */
export function soleEntry({ node }: MapPlace, name: string): YamlEntry | undefined {
  const entry = entryOf(node, name);
  const isSole = node.entries.every((other) => other === entry || other.name !== name);
  return entry && isSole && !entry.merged && !isAliasedOrTagged(entry.key) ? entry : undefined;
}

export function holdsAlias(node: YamlNode): boolean {
  if (isAliasedOrTagged(node)) return true;
  if (node.type === 'scalar') return false;
  return node.type === 'list'
    ? node.items.some(holdsAlias)
    : node.entries.some(({ value, merged }) => merged || holdsAlias(value));
}

/** The entry, with what separates it from one of its neighbours. */
function extentOf({ text, node }: MapPlace, entry: YamlEntry): Span {
  const { key, value } = entry;
  const index = node.entries.indexOf(entry);
  const [previous, next] = [node.entries[index - 1], node.entries[index + 1]];
  if (!node.flow && previous) {
    const lineBreak = text.lastIndexOf('\n', key.start);
    return {
      start: text[lineBreak - 1] === '\r' ? lineBreak - 1 : lineBreak,
      end: endOfLine(text, value.end),
    };
  }
  if (next)
    return { start: key.start, end: node.flow ? next.key.start : endOfMatch(/.*\s*/y, text, value.end) };
  return { start: previous?.value.end ?? key.start, end: value.end };
}

/** In block style the entry goes last, so that it comes between no comment and its key. */
function insertion(map: MapPlace, entry: string): Replacement {
  if (map.node.flow) return insertionAtStart(map, entry);
  return { span: pointAt(endOfLine(map.text, map.node.end)), text: `\n${keyIndentation(map)}${entry}` };
}

function insertionAtStart(map: MapPlace, entry: string): Replacement {
  const { text, node } = map;
  if (!node.flow) return { span: pointAt(node.start), text: `${entry}\n${keyIndentation(map)}` };
  const first = endOfMatch(/\{\s*/y, text, node.start);
  const separator = node.entries.length === 0 ? '' : `,${text.slice(node.start + 1, first) || ' '}`;
  return { span: pointAt(first), text: entry + separator };
}

function keyIndentation({ text, node }: MapPlace): string {
  const start = node.flow ? endOfMatch(/\{\s*/y, text, node.start) : node.start;
  return indentationAt(text, start);
}

function hasJsonKeys({ node, isJson = false }: MapPlace): boolean {
  const [first] = node.entries;
  return first ? node.flow && first.key.style === 'double' : isJson;
}

function endOfLine(text: string, offset: number): number {
  return endOfMatch(/.*/y, text, offset);
}
