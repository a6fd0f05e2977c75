import { printable } from '../../../core/text/printable.ts';

/** A little more than the longest label key, 317 characters, and the path to it. */
const REACH = 400;

/** What paths and label keys are made of, and the backslash with which kubectl escapes a dot. */
const KEY_CHARACTER = /[\w./\\-]/;

/** The fields whose keys commonly hold dots, so that all that follows is one key. */
const MAP_FIELD =
  /\.(?:labels|annotations|nodeSelector|matchLabels|capacity|allocatable|limits|requests|data)(?=\.)/;

/** A plain path, up to the dot before the first name that jq cannot read whole. */
const PLAIN_PATH = /^(?:\.[A-Za-z_]\w*(?=\.))*/;

const MISREADINGS = new Map([
  ['-', 'jq reads "-" as a minus'],
  ['/', 'jq reads "/" as a division'],
  ['\\', 'jq has no escapes in a path'],
]);

/**
 * Recognises a map key written as if it were a path, such as `.metadata.labels.app-name`, around a problem at
 * `offset`. It reads the text, since there is often no tree. `end` is where the key ends.
 */
export function keyAsPath(
  text: string,
  offset: number,
): { name: string; end: number; message: string } | undefined {
  const start = edge(text, offset - 1, -1) + 1;
  const end = edge(text, offset, 1);
  const written = text.slice(start, end);
  const map = MAP_FIELD.exec(written);
  const path = map ? written.slice(0, map.index + map[0].length) : (PLAIN_PATH.exec(written)?.[0] ?? '');
  const key = written.slice(path.length + 1);
  const isKey = written.startsWith('.') && /^\w/.test(key) && /\w$/.test(key);
  // Elsewhere, a backslash is more likely part of a regular expression in a string.
  const reading = map || !key.includes('\\') ? misreading(key) : undefined;
  if (!isKey || !reading || offset < start + path.length || offset >= end) return undefined;
  const fix = `${printable(path, 48) || '.'}["${printable(key.replaceAll('\\', ''), 96)}"]`;
  return { name: key, end, message: `${reading}; write ${fix}` };
}

/** The first offset from `from` on, going by `step`, that holds no key character. */
function edge(text: string, from: number, step: number): number {
  let at = from;
  while (Math.abs(at - from) < REACH && KEY_CHARACTER.test(text.charAt(at))) at += step;
  return at;
}

function misreading(key: string): string | undefined {
  const reading = MISREADINGS.get(/[-/\\]/.exec(key)?.[0] ?? '');
  if (reading) return reading;
  if (/^\d/.test(key)) return 'jq reads a digit after a dot as a number';
  return key.includes('.') ? 'jq reads "." as a step into a field' : undefined;
}
