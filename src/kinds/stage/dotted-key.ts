// A map key written as if it were a path, such as `.metadata.labels.app-name`. jq and CEL both misread it.
import { type Fix, replace } from '../../core/fix.ts';
import { type Span, spanOf } from '../../core/span.ts';

/** A little more than the longest label key, 317 characters, and the path to it. */
const REACH = 400;

/** What paths and label keys are made of, and the backslash with which kubectl escapes a dot. */
const KEY_CHARACTER = /[\w./\\-]/;

/** The fields whose keys commonly hold dots, so that all that follows is one key. */
const MAP_FIELD =
  /\.(?:labels|annotations|nodeSelector|matchLabels|capacity|allocatable|limits|requests|data)(?=\.)/;

const RESOURCE_MAP = /capacity|allocatable|limits|requests/;

/** A plain path, up to the dot before the first name that cannot be read whole. */
const PLAIN_PATH = /^(?:\.[A-Za-z_]\w*(?=\.))*/;

export interface DottedKey {
  /** What is written before the key's dot. */
  readonly path: string;
  /** The end of `path`, such as `.labels`, if that is a field known to hold a map. */
  readonly mapField: string | undefined;
  readonly name: string;
  readonly span: Span;
}

/** Splits the word around `offset` into a path and a key. It reads the text, since there is often no tree. */
export function dottedKeyAt(text: string, offset: number): DottedKey {
  const start = edge(text, offset - 1, -1) + 1;
  const written = text.slice(start, edge(text, offset, 1));
  const map = MAP_FIELD.exec(written);
  const path = map ? written.slice(0, map.index + map[0].length) : (PLAIN_PATH.exec(written)?.[0] ?? '');
  const name = written.slice(path.length + 1);
  return { path, mapField: map?.[0], name, span: spanOf(name, start + path.length + 1) };
}

/** Writes the key in brackets, unless it may be arithmetic, as `.limits.cpu/2` and `.status.replicas-1` are. */
export function inBrackets({ path, mapField, name, span }: DottedKey): Fix {
  const isFreeForm = mapField !== undefined && !RESOURCE_MAP.test(mapField);
  const isKey =
    isFreeForm || (mapField ? !/[-/][\d.]+$|[-/]\./.test(name) : /^\w+(?:-[a-z]\w*)+$/.test(name));
  const start = path === '' ? span.start : span.start - 1;
  return isKey ? replace({ start, end: span.end }, `["${name.replaceAll('\\', '')}"]`) : [];
}

/** The first offset from `from` on, going by `step`, that holds no key character. */
function edge(text: string, from: number, step: number): number {
  let at = from;
  while (Math.abs(at - from) < REACH && KEY_CHARACTER.test(text.charAt(at))) at += step;
  return at;
}
