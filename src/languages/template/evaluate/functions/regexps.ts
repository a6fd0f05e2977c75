import { printable } from '../../../../core/wording.ts';
import { compileRegexp, type Match, type Regexp } from '../../../go/regexp.ts';
import type { Family } from '../call.ts';
import { fail } from '../errors.ts';
import { charged } from '../text.ts';

/** In a replacement, `$1` or `${name}` is a group, and `$$` a dollar. */
const REFERENCE = /\$(?:\$|[\p{L}\d_]+|\{[\p{L}\d_]+\})/gu;

export const REGEXPS: Family = {
  regexMatch: (pattern: string, text: string) => {
    const regexp = compileRegexp(pattern);
    return typeof regexp !== 'string' && regexp.test(text);
  },
  mustRegexMatch: (pattern: string, text: string) => compile(pattern).test(text),
  regexFind: (pattern: string, text: string) => findAll(pattern, text, 1)?.[0] ?? '',
  regexFindAll: findAll,
  regexReplaceAll: replaceAll,
  regexReplaceAllLiteral: (pattern: string, text: string, replacement: string) =>
    replaceAll(pattern, text, replacement.replaceAll('$', '$$$$')),
  regexSplit: split,
  regexQuoteMeta: (text: string) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&'),
};

function compile(pattern: string): Regexp {
  const regexp = compileRegexp(pattern);
  return typeof regexp === 'string' ? fail(printable(regexp, 200)) : regexp;
}

function findAll(pattern: string, text: string, limit: number): string[] | null {
  const found = [...compile(pattern).matches(text, limit)].map(([{ start, end }]) => text.slice(start, end));
  return found.length > 0 ? found : null;
}

function replaceAll(pattern: string, text: string, replacement: string): string {
  const regexp = compile(pattern);
  const numbers = new Map([...regexp.groupNames()].map(([number, name]) => [name, number]));

  function expand(reference: string, match: Match): string {
    if (reference === '$$') return '$';
    const name = reference.replace(/[${}]/g, '');
    const group = match[/^(?:0|[1-9]\d*)$/.test(name) ? Number(name) : (numbers.get(name) ?? -1)];
    return charged(group ? text.slice(group.start, group.end) : '');
  }

  let result = '';
  let from = 0;
  for (const match of regexp.matches(text)) {
    result += text.slice(from, match[0].start);
    result += charged(replacement).replace(REFERENCE, (reference) => expand(reference, match));
    from = match[0].end;
  }
  return result + text.slice(from);
}

/** An empty match at either end of the text splits nothing off. */
function split(pattern: string, text: string, limit: number): string[] | null {
  const regexp = compile(pattern);
  if (limit === 0) return null;
  if (text === '') return pattern === '' ? [] : [''];
  const parts: string[] = [];
  let from = 0;
  for (const [{ start, end }] of regexp.matches(text)) {
    if (parts.length === limit - 1 || start === text.length) break;
    if (end > 0) parts.push(text.slice(from, start));
    from = end;
  }
  return [...parts, text.slice(from)];
}
