// Writes YAML as sigs.k8s.io/yaml does. No library here chooses the same quotes, order and folds.
import { spend } from '../../../core/budget.ts';
import { formatFloat } from '../../go/floats.ts';
import { compareStrings } from '../../go/strings.ts';
import { unsupported } from '../../run-errors.ts';
import { escapeLetterOf } from '../../yaml/scalars.ts';
import { plainValue } from '../../yaml/values.ts';
import { fail } from './errors.ts';
import { toJson } from './json.ts';
import { charged, hex, repeat } from './text.ts';
import { descend, Dict, JsonNumber, List, type Value } from './value.ts';

const WIDTH = 80;
const LONGEST_KEY = 128;

/** These would be read as text, but are quoted all the same. */
const TIMESTAMP =
  /^\d{4}-\d\d?-\d\d?(?:[Tt]\d\d?:\d\d?:\d\d?(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)| \d\d?:\d\d?:\d\d?(?:\.\d+)?)?$/;
const BASE_60 = /^[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/;
const NOT_PLAIN = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?](?: |$)|---|\.\.\.)| $|:(?: |$)| #/;
const SPECIAL = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const ESCAPED = /["\\]|[^ -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu;

export function toYaml(value: Value): string {
  if (toJson(value) === undefined) fail('YAML cannot write a float that is not finite');
  const text = write(value, { indent: 0, column: 0 }, 0);
  return text.endsWith('\n') ? text : `${text}\n`;
}

interface Place {
  /** Of the further lines of the value. */
  readonly indent: number;
  readonly column: number;
}

function write(value: Value, place: Place, depth: number): string {
  const inner = descend(depth);
  const { indent } = place;
  if (!isBlock(value)) return charged(scalar(value, { ...place, indent: indent || 2 }));
  const lines =
    value instanceof List
      ? value.items.map((item) => `- ${write(item, { indent: indent + 2, column: indent + 2 }, inner)}`)
      : [...value]
          .sort(([a], [b]) => compareKeys(a, b))
          .map(([key, member]) => entry(key, member, indent, inner));
  return lines
    .map((line, at) => (at > 0 ? repeat(' ', indent) : '') + (line.endsWith('\n') ? line : `${line}\n`))
    .join('');
}

function entry(name: string, value: Value, outer: number, depth: number): string {
  if (name.length > LONGEST_KEY || name.includes('\n') || name === '<<') unsupported('YAML of such a key');
  const key = text(name, { indent: 0, column: -Infinity });
  const indent = value instanceof List ? outer : outer + 2;
  const gap = isBlock(value) ? `\n${repeat(' ', indent)}` : ' ';
  return `${key}:${gap}${write(value, { indent, column: outer + key.length + 2 }, depth)}`;
}

function isBlock(value: Value): value is List | Dict {
  return (value instanceof List && value.items.length > 0) || (value instanceof Dict && value.size > 0);
}

/** The value goes through JSON first. */
function scalar(value: Value, place: Place): string {
  const json = toJson(value) ?? '';
  if (json.startsWith('"')) return text(String(JSON.parse(json)), place);
  if (typeof value !== 'number' && !(value instanceof JsonNumber)) return json;
  const isWhole = /^-?\d+$/.test(json) && Number(json) < 2 ** 64 && Number(json) >= -(2 ** 63);
  return isWhole ? String(BigInt(json)) : formatFloat(Number(json));
}

function text(value: string, place: Place): string {
  if (/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/.test(value)) unsupported('YAML of such a character');
  if (SPECIAL.test(value) || isOtherType(value) || (value.includes('\n') && / (?:\n|$)/.test(value))) {
    return fold(`"${value.replace(ESCAPED, escape)}"`, place);
  }
  if (value.includes('\n')) return literalBlock(value, place);
  return fold(NOT_PLAIN.test(value) ? `'${value.replaceAll("'", "''")}'` : value, place);
}

function isOtherType(value: string): boolean {
  return plainValue(value) !== value || TIMESTAMP.test(value) || BASE_60.test(value);
}

function escape(character: string): string {
  spend();
  const code = character.codePointAt(0) ?? 0;
  const long = code > 0xff ? `U${hex(code, 8).toUpperCase()}` : `x${hex(code, 2).toUpperCase()}`;
  return `\\${escapeLetterOf(character) ?? long}`;
}

function literalBlock(value: string, { indent }: Place): string {
  const keeps = value === '\n' || value.endsWith('\n\n');
  const header = `|${/^[ \n]/.test(value) ? '2' : ''}${keeps ? '+' : value.endsWith('\n') ? '' : '-'}`;
  return [header, ...value.split('\n').map((line) => line && repeat(' ', indent) + line)].join('\n');
}

/** Breaks the line at each lone space that stands past the width. */
function fold(written: string, { indent, column }: Place): string {
  let lineStart = -column;
  const loneSpace = /^["']/.test(written) ? /(?<! |^.) (?! |.$)/g : /(?<! ) (?! )/g;
  return written.replace(loneSpace, (space, at: number) => {
    spend();
    if (at - lineStart <= WIDTH) return space;
    lineStart = at + 1 - indent;
    return `\n${repeat(' ', indent)}`;
  });
}

/** Numbers within keys go by their value, and before letters. */
function compareKeys(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const order = compareStrings(a, b);
  if (at === Math.min(a.length, b.length)) return order;
  const [isLetter, isOtherLetter] = [a, b].map((key) => /\p{L}/u.test(key.charAt(at)));
  if (isLetter) return isOtherLetter ? order : 1;
  if (isOtherLetter) return -1;
  while (/\d/.test(a.charAt(at - 1))) at--;
  const [digits = '', others = ''] = [a, b].map((key) => /^\d*/.exec(key.slice(at))?.[0]);
  return Number(digits) - Number(others) || digits.length - others.length || order;
}
