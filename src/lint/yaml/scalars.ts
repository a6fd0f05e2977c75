// What a scalar means to kubectl. No stock schema says this: it is YAML 1.1, except that dates and
// base-60 numbers stay text, and that `1e3`, `0o17` and `08` are numbers.
import type { Scalar } from 'yaml';
import { SyntaxProblem } from '../../languages/problem.ts';
import { quote } from '../../text/printable.ts';

type Value = string | number | boolean | null;

const WORDS = new Map<string, Value>([
  ...spellings(true, 'y', 'yes', 'on', 'true'),
  ...spellings(false, 'n', 'no', 'off', 'false'),
  ...spellings(null, '', '~', 'null'),
]);

function spellings(value: Value, ...words: string[]): [string, Value][] {
  return words
    .flatMap((word) => [word, word.charAt(0).toUpperCase() + word.slice(1), word.toUpperCase()])
    .map((word) => [word, value]);
}

const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const OTHER_BASE = /^([-+]?)0(x[\da-f]+|b[01]+|o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

const TAGGED = new Map<string, (value: Value) => boolean>([
  ['!!null', (value) => value === null],
  ['!!bool', (value) => typeof value === 'boolean'],
  ['!!int', Number.isInteger],
  ['!!float', (value) => typeof value === 'number'],
]);

export function scalarValue({ source: text, type, tag: longTag, range: [start] }: Scalar.Parsed): Value {
  if (longTag === undefined) return type === 'PLAIN' ? implied(text, start) : text;
  const tag = longTag.replace('tag:yaml.org,2002:', '!!');
  if (tag === '!!binary') return Buffer.from(text, 'base64').toString();
  const fits = TAGGED.get(tag);
  if (!fits) return text;
  const value = implied(text, start);
  if (!fits(value)) throw new SyntaxProblem(start, `${quote(text)} is no ${tag}; remove the tag`);
  return value;
}

function implied(text: string, offset: number): Value {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  if (NOT_FINITE.test(text)) throw new SyntaxProblem(offset, `JSON has no ${text}; put it in quotes`);
  return numberOf(text.replaceAll('_', '')) ?? text;
}

function numberOf(text: string): number | undefined {
  const [, sign, digits] = OTHER_BASE.exec(text) ?? [];
  if (digits !== undefined) {
    const size = Number(/^\d/.test(digits) ? `0o${digits}` : `0${digits}`);
    if (size <= 2 ** 64) return sign === '-' ? 0 - size : size;
  }
  return DECIMAL.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}
