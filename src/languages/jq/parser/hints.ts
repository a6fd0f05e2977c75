import { printable } from '../../../core/wording.ts';

/** How far to look on either side of a problem. It also bounds the work of the patterns below. */
const REACH = 80;

/** A habit from another language, known by the text that ends at the problem and the text that starts there. */
interface Hint {
  readonly before?: RegExp;
  readonly after: RegExp;
  /** It is given what the first group of `after` matched. */
  readonly message: (matched: string) => string;
}

const HINTS: readonly Hint[] = [
  { after: /^['‘“`]([^'’”`]*)/, message: (text) => `jq strings take plain double quotes; write "${text}"` },
  {
    before: /\[ *$/,
    after: /^\? *\((?:([^()]*)\))?/,
    message: (filter) => `jq has no JSONPath filters; write [] | select(${asJq(filter) || '...'})`,
  },
  { before: /\[ *$/, after: /^\* *\]/, message: () => 'jq has no [*]; write [] for every item' },
  { after: /^[$@][.[]/, message: () => 'jq has no JSONPath "$" or "@"; start the path with its dot' },
  {
    before: /^\s*\{\s*$/,
    after: /^[.{]/,
    message: () => 'this is jq, not JSONPath or a template; drop the braces',
  },
  { after: /^&&/, message: () => 'jq has no "&&"; write and' },
  { before: /\|$/, after: /^\|/, message: () => 'jq has no "||"; write or' },
  { after: /^!(?!=)/, message: () => 'jq has no "!"; write (...) | not' },
  { before: /[=!]=$/, after: /^=/, message: () => 'one "=" too many; compare with == or !=' },
  { before: /[\w\])"]$/, after: /^\?\/\//, message: () => '"?//" only goes between patterns; write "? //"' },
];

/** What a syntax error at `offset` was probably meant to be, as a whole message. */
export function hintAt(text: string, offset: number): string | undefined {
  const textBefore = text.slice(Math.max(0, offset - REACH), offset);
  const textAfter = text.slice(offset, offset + REACH);
  for (const { before, after, message } of HINTS) {
    const match = after.exec(textAfter);
    if (match && (before?.test(textBefore) ?? true)) return message(printable(match[1] ?? ''));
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
