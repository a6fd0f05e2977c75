import { printable } from '../../../core/wording.ts';
import type { Problem } from '../../../languages/problem.ts';
import { dottedKeyAt, inBrackets } from '../dotted-key.ts';

const MISREADINGS = new Map([
  ['-', 'jq reads "-" as a minus'],
  ['/', 'jq reads "/" as a division'],
  ['\\', 'jq has no escapes in a path'],
]);

/** Explains a problem at `offset` as a map key written as a path, if it lies in one. */
export function keyAsPath(text: string, offset: number): Problem | undefined {
  const key = dottedKeyAt(text, offset);
  const { path, mapField, name, span } = key;
  const dot = span.start - 1;
  const isKey = text[dot - path.length] === '.' && /^\w/.test(name) && /\w$/.test(name);
  // Outside a known map, a backslash is more likely part of a regular expression in a string.
  const why = mapField || !name.includes('\\') ? misreading(name) : undefined;
  if (!isKey || !why || offset < dot || offset >= span.end) return undefined;
  const meant = `${printable(path, 48) || '.'}["${printable(name.replaceAll('\\', ''), 96)}"]`;
  return {
    span: { start: offset, end: span.end },
    subject: `${path}.${name}`,
    message: `${why}; write ${meant}`,
    fix: inBrackets(key),
  };
}

function misreading(key: string): string | undefined {
  const why = MISREADINGS.get(/[-/\\]/.exec(key)?.[0] ?? '');
  if (why) return why;
  if (/^\d/.test(key)) return 'jq reads a digit after a dot as a number';
  return key.includes('.') ? 'jq reads "." as a step into a field' : undefined;
}
