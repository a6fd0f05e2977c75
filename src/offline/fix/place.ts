// A value in a YAML text, with as much of its surroundings as an edit has to respect.
import { isDeepStrictEqual } from 'node:util';
import { applyReplacements, type Replacement } from '../../core/fix.ts';
import type { Segment } from '../../core/path.ts';
import type { Span } from '../../core/span.ts';
import { documentsOf } from '../../languages/yaml/documents.ts';
import { entryOf, isAliasedOrTagged, toJson, type YamlNode } from '../../languages/yaml/tree.ts';

export interface Place<Node extends YamlNode = YamlNode> {
  /** The whole text. */
  readonly text: string;
  readonly node: Node;
  /** The map or list that holds the node. */
  readonly parent?: YamlNode;
  /** Whether the nearest key is written as in JSON, so that new keys and strings need double quotes too. */
  readonly isJson?: boolean;
}

/** Nothing if the field is absent, or if an alias or a merge key would carry an edit of it to other fields. */
export function placeAt(from: Place, path: readonly Segment[]): Place | undefined {
  const { text, node: parent } = from;
  const [segment, ...rest] = path;
  if (isAliasedOrTagged(parent)) return undefined;
  if (segment === undefined) return from;
  const entry = entryOf(parent, String(segment));
  const node = parent.type === 'list' && typeof segment === 'number' ? parent.items[segment] : entry?.value;
  if (!node || entry?.merged) return undefined;
  const isJson = entry ? isFlow(parent) && entry.key.style === 'double' : from.isJson === true;
  return placeAt({ text, node, parent, isJson }, rest);
}

function isFlow(node: YamlNode | undefined): boolean {
  return node !== undefined && node.type !== 'scalar' && node.flow;
}

/** Whether the node is read as `expected` after the replacements. Only its own text is parsed again. */
export function readsAs(place: Place, replacements: readonly Replacement[], expected: unknown): boolean {
  const [document] = documentsOf(inIsolation(place, replacements));
  if (!document?.content.ok || document.unread) return false;
  return isDeepStrictEqual(toJson(document.content.tree), { value: expected });
}

/** A document that has the edited node under the key `value`, in the same kind of collection and as deep. */
function inIsolation({ text, node, parent }: Place, replacements: readonly Replacement[]): string {
  // A block scalar may keep the empty lines after it.
  const end = isFlow(parent) || isFlow(node) ? node.end : endOfMatch(/.*(?:\s*\n)?/y, text, node.end);
  const written = applyWithin(text, { start: node.start, end }, replacements);
  if (node.type === 'map' && !node.flow)
    return `value:\n ${indentationAt(text, node.start)}${written.replace(/\n(?=.)/g, '\n ')}`;
  if (!parent || isFlow(parent)) return `{"value": ${written}}`;
  return `${indentationAt(text, parent.start)}value: ${written}`;
}

/** The part of `text` that holds the replacements, with them made. */
export function applyWithin(text: string, part: Span, replacements: readonly Replacement[]): string {
  const cut = { span: { start: 0, end: part.start }, text: '' };
  return applyReplacements(text.slice(0, part.end), [cut, ...replacements]);
}

/** As many spaces as there are characters before `offset` on its line. */
export function indentationAt(text: string, offset: number): string {
  return ' '.repeat(offset - text.lastIndexOf('\n', offset) - 1);
}

/** Where the sticky `pattern` ends, when it is tried at `offset`. */
export function endOfMatch(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return offset + (pattern.exec(text)?.[0].length ?? 0);
}

/** In the order of the text. Nothing if two of them overlap. */
export function inOrder(replacements: readonly Replacement[]): Replacement[] | undefined {
  const sorted = replacements.toSorted(({ span: a }, { span: b }) => a.start - b.start || a.end - b.end);
  return sorted.every(({ span }, index) => span.start >= (sorted[index - 1]?.span.end ?? 0))
    ? sorted
    : undefined;
}
