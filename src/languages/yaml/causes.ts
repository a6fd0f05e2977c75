// What pasting leaves in a file. A parser sees only bad indentation there, so these name the cause.
import { type Span, spanOf } from '../../core/span.ts';
import type { Problem } from '../problem.ts';
import { parseYaml } from './parser.ts';
import type { YamlNode } from './tree.ts';

export const NOT_A_COMMENT = '"//" starts no comment in YAML or JSON; write "#" in YAML, or remove it';

/** At the start of a line, no manifest has these. */
const OTHER_FORMATS = [
  {
    pattern: /^(?:#!\/|(?:cat|kubectl|kwokctl|tee) [^\n<]*<<)/m,
    message: 'this is a shell script; pipe the text of its heredoc into "stagedoor check -"',
  },
  {
    pattern: /^(?:```|~~~)/m,
    message: 'this is a Markdown code fence; remove it, and keep only the YAML inside',
  },
];

/** Spaces from web pages and chat programs. YAML takes them for letters. */
const ODD_SPACE = '[\\xa0\\u2000-\\u200b\\u202f\\u205f\\u2060\\u3000]';
const ODD_SPACES = new RegExp(ODD_SPACE, 'g');
const BEFORE_ODD_SPACE = new RegExp(`^(?:-|[\\w./-]+:)?(?=${ODD_SPACE})`);

/** Each is the cause of a problem if the parser gets further with it blanked out. */
const STRAYS = [
  { pattern: ODD_SPACES, message: describeSpace },
  { pattern: /(?<![^\s,{[])\/\/.*/g, message: () => NOT_A_COMMENT },
];

/** A longer document was not pasted by hand, and is not worth reading twice. */
const LONGEST_PASTE = 2 ** 20;

/** Says so if a text that does not parse is a shell script or Markdown. */
export function otherFormatOf(text: string): Problem | undefined {
  for (const { pattern, message } of OTHER_FORMATS) {
    const match = pattern.exec(text);
    if (match) return { span: spanOf(match[0], match.index), message };
  }
  return undefined;
}

/** The cause of the `problem` of a document in `text`, if one is known. */
export function causeOf(problem: Problem, text: string, { start, end }: Span): Problem | undefined {
  if (end - start > LONGEST_PASTE) return undefined;
  const document = text.slice(start, end);
  const cause =
    otherFormatOf(document) ?? strayIn(document, `${document}\n`.indexOf('\n', problem.span.start - start));
  return (
    cause && {
      span: { start: start + cause.span.start, end: start + cause.span.end },
      message: cause.message,
    }
  );
}

function strayIn(document: string, brokenLineEnd: number): Problem | undefined {
  for (const { pattern, message } of STRAYS) {
    const spans = Array.from(document.matchAll(pattern), (match) => spanOf(match[0], match.index));
    const span = spans.findLast(({ start }) => start <= brokenLineEnd) ?? spans[0];
    if (!span) continue;
    const without = parseYaml(document.replace(pattern, (stray) => ' '.repeat(stray.length)));
    if (without.ok || without.problem.span.start > Math.max(brokenLineEnd, span.start))
      return { span, message: message(document.charAt(span.start)) };
  }
  return undefined;
}

/** The same document with ordinary spaces, if it has others. */
export function withPlainSpaces(document: string): YamlNode | undefined {
  if (document.length > LONGEST_PASTE || document.search(ODD_SPACES) === -1) return undefined;
  const parsed = parseYaml(document.replace(ODD_SPACES, ' '));
  return parsed.ok ? parsed.tree : undefined;
}

/** An odd space that indents a line or follows a colon can parse, and then gives other keys than the text shows. */
export function findOddSpace(node: YamlNode, text: string, startsLine = true): Problem | undefined {
  if (node.type === 'scalar') {
    const before = startsLine && node.style === 'plain' ? BEFORE_ODD_SPACE.exec(node.text)?.[0] : undefined;
    if (before === undefined) return undefined;
    const start = node.start + before.length;
    return { span: { start, end: start + 1 }, message: describeSpace(node.text.charAt(before.length)) };
  }
  let found: Problem | undefined;
  if (node.type === 'list') for (const item of node.items) found ??= findOddSpace(item, text, false);
  else {
    for (const { key, value } of node.entries) {
      const isBelowKey = text.slice(key.end, value.start).includes('\n');
      found ??= findOddSpace(key, text) ?? findOddSpace(value, text, isBelowKey);
    }
  }
  return found;
}

function describeSpace(space: string): string {
  const code = space.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  const name = /[\xa0\u2007\u202f]/.test(space) ? 'a no-break space' : 'a Unicode space';
  return `this is ${name} (U+${code}), which YAML reads as text; replace each with an ordinary space`;
}
