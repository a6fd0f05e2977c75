// Splits a file into documents as kubectl does. Unlike kubectl, it goes on after a broken one.
import { SyntaxProblem } from '../../languages/problem.ts';
import { quote } from '../../text/printable.ts';
import { parse } from './parse.ts';
import { type Tree, TreeBuilder } from './tree.ts';

export interface Document {
  readonly start: number;
  readonly end: number;
  readonly content: Tree | SyntaxProblem;
}

/** Every line of `text` ends with "\n", as those of a SourceFile do. */
export function* documentsOf(text: string): Iterable<Document> {
  const builder = new TreeBuilder();
  const read = (start: number, end: number, check?: typeof refuseControls): Document => {
    const source = text.slice(start, end);
    try {
      check?.(source, start);
      return { start, end, content: builder.document(parse(source, start)) };
    } catch (error) {
      if (error instanceof SyntaxProblem) return { start, end, content: error };
      throw error;
    }
  };

  let start = 0;
  // JSON is YAML, except that its objects may follow one another with nothing between.
  for (let end; (end = endOfJson(text, start)) !== undefined; start = end) yield read(start, end);

  // Any line that starts with three dashes ends a document, whatever it is in the middle of.
  for (let end; start < text.length; start = end) {
    if (text.startsWith('---', start)) {
      end = text.indexOf('\n', start) + 1;
      const rest = /^---\s*(?=[^\s#])/.exec(text.slice(start, end))?.[0];
      const message = 'kubectl allows only a comment after "---"; move the rest to the next line';
      if (rest) yield { start, end, content: new SyntaxProblem(start + rest.length, message) };
    } else {
      end = text.indexOf('\n---', start) + 1 || text.length;
      yield read(start, end, refuseControls);
    }
  }
}

/** Where the JSON object at `start` ends, if there is one. */
function endOfJson(text: string, start: number): number | undefined {
  const opening = /\s*\{/y;
  opening.lastIndex = start;
  if (!opening.test(text)) return undefined;
  let quoted = false;
  for (let at = opening.lastIndex, depth = 1; at < text.length; at++) {
    const character = text[at];
    if (character === '\\') at++;
    else if (character === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0)
      return isJson(text.slice(start, at + 1)) ? at + 1 : undefined;
  }
  return undefined;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function refuseControls(source: string, base: number): void {
  const control = /[^\t\n\r -~\x85\xa0-\ufffd]/.exec(source);
  if (!control) return;
  const fix = control[0] === '\0' ? 'save the file as UTF-8' : 'remove it';
  throw new SyntaxProblem(
    base + control.index,
    `YAML cannot hold the character ${quote(control[0])}; ${fix}`,
  );
}
