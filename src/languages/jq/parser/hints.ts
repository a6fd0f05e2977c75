import { type Fix, replace } from '../../../core/fix.ts';
import { spanOf } from '../../../core/span.ts';
import { printable } from '../../../core/wording.ts';

/** How far to look on either side of a problem. It also bounds the work of the patterns below. */
const REACH = 80;

/** A habit from another language, known by the text that ends at the problem and the text that starts there. */
interface Hint {
  readonly before?: RegExp;
  readonly after: RegExp;
  /** It is given what the first group of `after` matched. */
  readonly message: (matched: string) => string;
  /** What to write in place of all that `before` and `after` matched, where that has one reading. */
  readonly meant?: string | ((matched: string, textBefore: string) => string | undefined);
}

const HINTS: readonly Hint[] = [
  {
    after: /^['‘“`]([^'’”`]*)['’”`]?/,
    message: (text) => `jq strings take plain double quotes; write "${text}"`,
    meant: (text) => (/["\\]/.test(text) ? undefined : `"${text}"`),
  },
  {
    before: /\[ *$/,
    after: /^\? *\((?:([^()]*)\) *\]?)?/,
    message: (filter) => `jq has no JSONPath filters; write [] | select(${asJq(filter) || '...'})`,
    // After anything but a path, the pipe would take in more than the list.
    meant: (filter, before) =>
      filter && /^\s*[\w.]+\[ *$/.test(before) ? `[] | select(${asJq(filter)})` : undefined,
  },
  { before: /\[ *$/, after: /^\* *\]/, message: () => 'jq has no [*]; write [] for every item', meant: '[]' },
  {
    after: /^[$@](?=[.[])(\.?)/,
    message: () => 'jq has no JSONPath "$" or "@"; start the path with its dot',
    // Later in the program, "$" would be the whole object, and the dot may not be.
    meant: (_, before) => (before.trim() === '' ? '.' : undefined),
  },
  {
    before: /^\s*\{\s*$/,
    after: /^(?=[.{])(?:\{? *(\.[^{}]*?) *\}\}?\s*$)?/,
    message: () => 'this is jq, not JSONPath or a template; drop the braces',
    meant: (path) => path || undefined,
  },
  { before: / ?$/, after: /^&& ?/, message: () => 'jq has no "&&"; write and', meant: ' and ' },
  // Before a constant, "||" may be meant to give a fallback.
  {
    before: / ?\|$/,
    after: /^\| ?(?=(["\d]?))/,
    message: () => 'jq has no "||"; write or',
    meant: (literal) => (literal ? undefined : ' or '),
  },
  { after: /^!(?!=)/, message: () => 'jq has no "!"; write (...) | not' },
  { before: /(?<=[=!]=)$/, after: /^=/, message: () => 'one "=" too many; compare with == or !=', meant: '' },
  { before: /[\w\])"]$/, after: /^\?\/\//, message: () => '"?//" only goes between patterns; write "? //"' },
];

/** What a syntax error at `offset` was probably meant to be, as a whole message, and its fix. */
export function hintAt(text: string, offset: number): { message: string; fix: Fix } | undefined {
  const textBefore = text.slice(Math.max(0, offset - REACH), offset);
  const textAfter = text.slice(offset, offset + REACH);
  for (const { before = /$/, after, message, meant } of HINTS) {
    const [head, tail] = [before.exec(textBefore)?.[0], after.exec(textAfter)];
    if (head === undefined || !tail) continue;
    const [written, matched = ''] = tail;
    const replacement = typeof meant === 'function' ? meant(matched, textBefore) : meant;
    // A match that ends where the look does may have been cut short.
    const fix =
      written.length < REACH ? replace(spanOf(head + written, offset - head.length), replacement) : [];
    return { message: message(printable(matched)), fix };
  }
  return undefined;
}

/** The condition of a JSONPath filter, in jq. */
function asJq(filter: string): string {
  return filter
    .replaceAll('@.', '.')
    .replaceAll('@', '.')
    .replaceAll("'", '"')
    .replace(/ ?&& ?/g, ' and ')
    .replace(/ ?\|\| ?/g, ' or ');
}
