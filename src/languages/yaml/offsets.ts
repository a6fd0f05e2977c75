// From a place in a scalar's text back to where it was written.
import { allocate, spend } from '../../core/budget.ts';
import { remembered } from '../../core/remembered.ts';
import { pointAt, type Span } from '../../core/span.ts';
import { unescaped } from './scalars.ts';
import { BREAKS, isBlank, isSpace } from './scanner.ts';
import type { YamlScalar } from './tree.ts';

const VISIBLE = new RegExp(`[^ \\t${BREAKS}]`, 'g');

/** In quotes, one visible character may be written as several. */
const QUOTED: Partial<Record<YamlScalar['style'], RegExp>> = {
  double: new RegExp(`\\\\(?:x..|u....|U.{8}|[^])|${VISIBLE.source}`, 'g'),
  single: new RegExp(`''|${VISIBLE.source}`, 'g'),
};

const LONGEST_ESCAPE = '\\U0001F600'.length;

const tables = new WeakMap<YamlScalar, Uint32Array>();

/** From an offset in `scalar.text` to one in `source`, the YAML that it was read from. */
function offsetInScalar(scalar: YamlScalar, offset: number, source: string): number {
  const table = remembered(tables, scalar, () => tableOf(scalar, source));
  return table[Math.min(offset, scalar.text.length)] ?? scalar.start;
}

/** The same for a span. It ends with its last character, and not after the indentation that follows. */
export function spanInScalar(scalar: YamlScalar, span: Span, source: string): Span {
  const start = offsetInScalar(scalar, span.start, source);
  if (span.end <= span.start) return pointAt(start);
  if (isSpace(scalar.text.charAt(span.end - 1)))
    return { start, end: offsetInScalar(scalar, span.end, source) };
  const last = offsetInScalar(scalar, span.end - 1, source);
  const [written = ''] =
    source.slice(last, last + LONGEST_ESCAPE).match(QUOTED[scalar.style] ?? VISIBLE) ?? [];
  return { start, end: Math.min(last + written.length, scalar.end) };
}

/** Indentation and folding change only white space, so the visible characters pair up on both sides. */
function tableOf({ style, text, start, end }: YamlScalar, source: string): Uint32Array {
  spend(text.length >> 2);
  allocate(4 * text.length);
  const table = new Uint32Array(text.length + 1);
  const quote = style in QUOTED ? 1 : 0;
  const from = style === 'literal' || style === 'folded' ? source.indexOf('\n', start) + 1 : start + quote;
  let at = 0;
  let after = quote ? from : start;
  for (const { 0: written, index } of source.slice(from, end - quote).matchAll(QUOTED[style] ?? VISIBLE)) {
    const meaning = written.length > 1 && written.startsWith('\\') ? (unescaped(written) ?? '') : '.';
    if (meaning === '' || isSpace(meaning)) continue;
    while (isSpace(text.charAt(at))) table[at++] = after;
    // Blanks that were written just so, such as a tab that indents, have a place of their own.
    for (
      let back = 1;
      isBlank(text.charAt(at - back)) && source[from + index - back] === text[at - back];
      back++
    )
      table[at - back] = from + index - back;
    table.fill(from + index, at, (at += meaning.length));
    after = from + index + written.length;
  }
  return table.fill(after, at);
}
