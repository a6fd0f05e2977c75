// Changes a scalar in the style that it is written in. Each way of doing so is read back, and the first that
// gives the wanted value is taken.
import { applyReplacements, type Replacement, type Scalar } from '../../core/fix.ts';
import { covering, spanOf } from '../../core/span.ts';
import { spanInScalar } from '../../languages/yaml/offsets.ts';
import { parseYaml } from '../../languages/yaml/parser.ts';
import { toJson, type YamlScalar } from '../../languages/yaml/tree.ts';
import { plainValue } from '../../languages/yaml/values.ts';
import { applyWithin, endOfMatch, type Place, readsAs } from './place.ts';

type ScalarPlace = Place<YamlScalar>;

/** From replacements in the scalar's own text to replacements in the YAML around it. */
export function replaceInScalar(
  place: ScalarPlace,
  changes: readonly Replacement[],
): Replacement[] | undefined {
  const direct = inPlace(place, changes, `\n${indentationOf(place)}`);
  if (excerptReadsRight(place, changes, direct)) return direct;
  const wanted = applyReplacements(place.node.text, changes);
  if (readsAs(place, direct, wanted)) return direct;
  for (const attempt of detours(place, changes, wanted)) if (readsAs(place, attempt, wanted)) return attempt;
  return undefined;
}

export function setScalar(place: ScalarPlace, value: Scalar): Replacement[] | undefined {
  const { node, isJson } = place;
  if (typeof value === 'string' && typeof node.value === 'string')
    return replaceInScalar(place, [{ span: spanOf(node.text), text: value }]);
  const hasComment = isBlock(node) && /^.*#/.test(place.text.slice(node.start, node.end));
  if (hasComment) return undefined;
  const gap = node.start === node.end ? ' ' : '';
  return [{ span: node, text: gap + written(value, isJson) }];
}

/** A new key or value, in a form that is right both in brackets and outside them. */
export function written(value: Scalar, isJson = false): string {
  const isPlain = typeof value === 'string' && /^\w[\w./-]*$/.test(value) && plainValue(value) === value;
  return isPlain && !isJson ? value : JSON.stringify(value);
}

function isBlock({ style }: YamlScalar): boolean {
  return style === 'literal' || style === 'folded';
}

/**
 * Reads back only the changes and the visible character on either side, where the style lets that stand for the
 * whole. This keeps the time linear for a ConfigMap's entry, which may need thousands of fixes.
 */
function excerptReadsRight(
  place: ScalarPlace,
  changes: readonly Replacement[],
  replacements: readonly Replacement[],
): boolean {
  const { text, node } = place;
  const changed = covering(changes.map(({ span }) => span));
  const start = node.text.slice(0, changed.start).trimEnd().length - 1;
  const end = endOfMatch(/\s*\S/y, node.text, changed.end);
  if (node.style === 'plain' || node.style === 'folded' || start < 0 || end === changed.end) return false;
  const excerpt = applyWithin(text, spanInScalar(node, { start, end }, text), replacements);
  const mark = text.charAt(node.start);
  const parsed = parseYaml(isBlock(node) ? `|-\n${indentationOf(place)}${excerpt}` : mark + excerpt + mark);
  return parsed.ok && toJson(parsed.tree) === applyWithin(node.text, { start, end }, changes);
}

/** For changes that cannot simply be written where they stand. */
function* detours(
  place: ScalarPlace,
  changes: readonly Replacement[],
  wanted: string,
): Iterable<Replacement[]> {
  const { text, node } = place;
  const indentation = indentationOf(place);
  // Where lines are folded, it takes an empty one to make a line break.
  if (node.style !== 'plain') yield inPlace(place, changes, `\n\n${indentation}`);
  if (isBlock(node)) {
    const body = { start: endOfMatch(/.*/y, text, node.start), end: node.end };
    yield [{ span: body, text: `\n${wanted.replace(/\n+$/, '').replace(/^(?=.)/gm, indentation)}` }];
    return;
  }
  if (wanted.includes('"')) yield [{ span: node, text: `'${escaped(wanted, 'single', '')}'` }];
  yield [{ span: node, text: JSON.stringify(wanted) }];
}

function inPlace(
  { text, node }: ScalarPlace,
  changes: readonly Replacement[],
  lineBreak: string,
): Replacement[] {
  return changes.map((change) => ({
    span: spanInScalar(node, change.span, text),
    text: escaped(change.text, node.style, lineBreak),
  }));
}

function escaped(text: string, style: YamlScalar['style'], lineBreak: string): string {
  if (style === 'double') return JSON.stringify(text).slice(1, -1);
  return (style === 'single' ? text.replaceAll("'", "''") : text).replaceAll('\n', lineBreak);
}

/** The spaces that YAML strips from the scalar's later lines. In double quotes a line break is an escape. */
function indentationOf({ text, node }: ScalarPlace): string {
  if (node.style === 'double') return '';
  const [, inFile = ' '] = /\n( *)[^ \r\n]/.exec(text.slice(node.start, node.end)) ?? [];
  const [, inValue = ''] = isBlock(node) ? (/^( *)[^ \n]/m.exec(node.text) ?? []) : [];
  return inFile.slice(inValue.length);
}
