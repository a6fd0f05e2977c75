// Changes a scalar in the style that it is written in. Each way of doing so is read back, and the first that
// gives the wanted value is taken.
import { applyReplacements, type Replacement, type Scalar } from '../../core/fix.ts';
import { spanOf } from '../../core/span.ts';
import { spanInScalar } from '../../languages/yaml/offsets.ts';
import type { YamlScalar } from '../../languages/yaml/tree.ts';
import { plainValue } from '../../languages/yaml/values.ts';
import { endOfMatch, type Place, readsAs } from './place.ts';

type ScalarPlace = Place<YamlScalar>;

/** From replacements in the scalar's own text to replacements in the YAML around it. */
export function replaceInScalar(
  place: ScalarPlace,
  changes: readonly Replacement[],
): Replacement[] | undefined {
  const { node } = place;
  // Not reading these back keeps the time linear for a ConfigMap's entry, which may need thousands.
  if (node.style !== 'plain' && changes.every((change) => isWithinWord(node.text, change)))
    return inPlace(place, changes, '');
  const wanted = applyReplacements(node.text, changes);
  for (const attempt of attempts(place, changes, wanted)) if (readsAs(place, attempt, wanted)) return attempt;
  return undefined;
}

export function setScalar(place: ScalarPlace, value: Scalar): Replacement[] | undefined {
  const { node, isJson } = place;
  if (typeof value === 'string' && typeof node.value === 'string')
    return replaceInScalar(place, [{ span: spanOf(node.text), text: value }]);
  // A comment may follow the header of a block.
  if (isBlock(node)) return undefined;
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

/** Only white space is indented or folded, so such a change means the same wherever it stands. */
function isWithinWord(text: string, { span, text: inserted }: Replacement): boolean {
  const touched = text.slice(span.start, Math.max(span.end, span.start + 1));
  return [touched, inserted].every((part) => /^[!-~]+$/.test(part));
}

function* attempts(
  place: ScalarPlace,
  changes: readonly Replacement[],
  wanted: string,
): Iterable<Replacement[]> {
  const { text, node } = place;
  const indentation = indentationOf(place);
  yield inPlace(place, changes, `\n${indentation}`);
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

/** The spaces that YAML strips from the scalar's later lines. */
function indentationOf({ text, node }: ScalarPlace): string {
  const [, inFile = ' '] = /\n( *)[^ \r\n]/.exec(text.slice(node.start, node.end)) ?? [];
  const [, inValue = ''] = isBlock(node) ? (/^( *)[^ \n]/m.exec(node.text) ?? []) : [];
  return inFile.slice(inValue.length);
}
