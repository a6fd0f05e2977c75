// Why kubectl cannot read a document. A parser sees only bad indentation, where the cause is often plainer.
import { type Finding, softened } from '../findings/finding.ts';
import { Path } from '../findings/path.ts';
import type { Problem } from '../languages/problem.ts';
import type { YamlDocument } from '../languages/yaml/documents.ts';
import { parseYaml } from '../languages/yaml/parser.ts';
import { entryOf, type YamlNode } from '../languages/yaml/tree.ts';
import { findHelmAction, UNRENDERED } from './helm.ts';
import { helmTemplate, syntax } from './rules.ts';

/** A finding about a document, and not about a field of an object. */
export interface DocumentFinding {
  readonly finding: Finding;
  readonly offset: number;
}

export const NOT_A_COMMENT = '"//" starts no comment in YAML or JSON; write "#" in YAML, or remove it';

/** What shows that a whole file is something else. At the start of a line, no manifest has these. */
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

/** Spaces that web pages and chat programs leave in pasted text. YAML takes them for letters. */
const ODD_SPACE = '[\\xa0\\u2000-\\u200b\\u202f\\u205f\\u2060\\u3000]';
const ODD_SPACES = new RegExp(ODD_SPACE, 'g');
const ODD_SPACE_IN_STRUCTURE = new RegExp(`^(?:-|[\\w./-]+:)?(?=${ODD_SPACE})`);

/** A longer document was not pasted by hand, and is not worth reading twice. */
const LONGEST_PASTE = 2 ** 20;

/** Each is the cause of a problem if the parser gets further with it blanked out. */
const STRAYS = [
  { pattern: ODD_SPACES, message: describeSpace },
  { pattern: /(?<![^\s,{[])\/\/.*/g, message: () => NOT_A_COMMENT },
];

export function syntaxFinding({ offset, message }: Problem): DocumentFinding {
  return { finding: syntax.at(Path.root, message), offset };
}

/** For a file with a broken document: what it is, if not YAML. Whatever else a parser says of it is noise. */
export function otherFormatOf(text: string): DocumentFinding | undefined {
  const offset = findHelmAction(text);
  if (offset !== undefined) return { finding: helmTemplate.at(Path.root, UNRENDERED), offset };
  for (const { pattern, message } of OTHER_FORMATS) {
    const offset = text.search(pattern);
    if (offset !== -1) return syntaxFinding({ offset, message });
  }
  return undefined;
}

/** The problem of a document in `text`, by its cause if that is a stray character or comment. */
export function explainProblem(
  text: string,
  { start, end }: YamlDocument,
  problem: Problem,
): DocumentFinding {
  const document = end - start <= LONGEST_PASTE ? text.slice(start, end) : '';
  const lineEnd = `${document}\n`.indexOf('\n', problem.offset - start);
  for (const { pattern, message } of STRAYS) {
    const stray = nearestMatch(document, pattern, lineEnd);
    if (stray === undefined) continue;
    const without = parseYaml(document.replace(pattern, (found) => ' '.repeat(found.length)));
    if (without.ok || without.problem.offset > Math.max(lineEnd, stray))
      return syntaxFinding({ offset: start + stray, message: message(document.charAt(stray)) });
  }
  return syntaxFinding({ offset: problem.offset, message: problem.message });
}

/** Where the last match before `offset` starts, or else the first after it. */
function nearestMatch(text: string, pattern: RegExp, offset: number): number | undefined {
  let nearest: number | undefined;
  for (const { index } of text.matchAll(pattern)) {
    if (index > offset) return nearest ?? index;
    nearest = index;
  }
  return nearest;
}

/** kubectl passes over the rest without a word, which is no error if it has read an object by then. */
export function unreadFinding(root: YamlNode, offset: number): DocumentFinding {
  const finding = syntax.at(
    Path.root,
    'kubectl ignores the document from here on; line this up with its first line, or put "---" above it',
  );
  return {
    finding: entryOf(root, 'apiVersion') && entryOf(root, 'kind') ? softened(finding) : finding,
    offset,
  };
}

/** The same document with ordinary spaces, if it has others. */
export function withPlainSpaces(document: string): YamlNode | undefined {
  if (document.length > LONGEST_PASTE || document.search(ODD_SPACES) === -1) return undefined;
  const parsed = parseYaml(document.replace(ODD_SPACES, ' '));
  return parsed.ok ? parsed.tree : undefined;
}

/** An odd space that indents a line or follows a colon may leave YAML, but with other keys than it shows. */
export function findOddSpace(node: YamlNode, text: string, startsLine = true): DocumentFinding | undefined {
  if (node.type === 'scalar') {
    const before =
      startsLine && node.style === 'plain' ? ODD_SPACE_IN_STRUCTURE.exec(node.text)?.[0] : undefined;
    if (before === undefined) return undefined;
    const offset = node.start + before.length;
    return syntaxFinding({ offset, message: describeSpace(text.charAt(offset)) });
  }
  let found: DocumentFinding | undefined;
  if (node.type === 'list') for (const item of node.items) found ??= findOddSpace(item, text, false);
  else {
    for (const { key, value } of node.entries)
      found ??=
        findOddSpace(key, text) ?? findOddSpace(value, text, text.slice(key.end, value.start).includes('\n'));
  }
  return found;
}

function describeSpace(space: string): string {
  const code = space.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  const name = /[\xa0\u2007\u202f]/.test(space) ? 'a no-break space' : 'a Unicode space';
  return `this is ${name} (U+${code}), which YAML reads as text; replace each with an ordinary space`;
}
