// From a finding's field, and its place in that field's text, back to an offset in the file.
import { CST, isScalar, type Scalar } from 'yaml';
import type { Finding } from '../../findings/finding.ts';
import type { Member, Tree } from './tree.ts';

/** The value at fault if it is a scalar, and else its key. For a field that is absent, the nearest key above. */
export function locate(object: Tree, { path, place }: Finding, text: string, at: 'key' | 'value'): number {
  let reached: Member = { start: object.node?.range[0] ?? 0, tree: object };
  for (const segment of path.segments()) {
    const member = reached.tree.members?.get(segment);
    if (!member) return reached.start;
    reached = member;
  }
  const { node } = reached.tree;
  if (at === 'key' || !isScalar(node) || node.range[0] === node.range[1]) return reached.start;
  return place ? offsetInside(node, place.offset, text) : node.range[0];
}

/** One written character that is not blank. */
const UNITS: Partial<Record<Scalar.Type, RegExp>> = {
  QUOTE_DOUBLE: /\\(?:x..|u....|U.{8}|[^])|\S/g,
  QUOTE_SINGLE: /''|\S/g,
};

/** Indentation and folding change only blanks, so the other characters can be counted on both sides. */
function offsetInside(
  { source: value, type = 'PLAIN', range }: Scalar.Parsed,
  offset: number,
  text: string,
): number {
  const quote = type.startsWith('QUOTE') ? 1 : 0;
  const start = type.startsWith('BLOCK') ? text.indexOf('\n', range[0]) + 1 : range[0] + quote;
  const isAtBlank = !/\S/.test(value.charAt(offset));
  let left = visibleLength(value.slice(0, offset));
  for (const { 0: unit, index } of text.slice(start, range[1] - quote).matchAll(UNITS[type] ?? /\S/g)) {
    left -= unit.length > 1 && unit.startsWith('\\') ? visibleLength(unescaped(unit)) : 1;
    if (left < 0) return start + index;
    if (left === 0 && isAtBlank) return start + index + unit.length;
  }
  return range[0];
}

function visibleLength(text: string): number {
  return text.replace(/\s+/g, '').length;
}

function unescaped(escape: string): string {
  return CST.resolveAsScalar({ type: 'double-quoted-scalar', offset: 0, indent: 0, source: `"${escape}"` })
    .value;
}
