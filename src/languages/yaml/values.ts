// What a scalar means to go-yaml v2. No stock schema says this: it is YAML 1.1, except that dates and
// base-60 numbers stay text, and that `1e3`, `0o17` and `08` are numbers.
import { quote } from '../../core/wording.ts';
import { DECIMAL } from '../go/numerals.ts';
import { SyntaxProblem } from '../problem.ts';
import type { YamlScalar } from './tree.ts';

type Value = YamlScalar['value'];

const WORDS = new Map<string, Value>([
  ...spellings(true, 'y', 'yes', 'on', 'true'),
  ...spellings(false, 'n', 'no', 'off', 'false'),
  ...spellings(null, '', '~', 'null'),
  ...spellings(Infinity, '.inf', '+.inf'),
  ...spellings(-Infinity, '-.inf'),
  ...['.nan', '.NaN', '.NAN'].map((word): [string, Value] => [word, NaN]),
]);

function spellings(value: Value, ...words: string[]): [string, Value][] {
  return words
    .flatMap((word) => [word, word.replace(/[a-z]/, (first) => first.toUpperCase()), word.toUpperCase()])
    .map((word) => [word, value]);
}

const OTHER_BASE = /^([-+]?)0(x[\da-f]+|b[01]+|o?[0-7]+)$/i;

/** The meaning of `text` with no quotes and no tag. */
export function plainValue(text: string): Value {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  return text.charAt(0) <= '9' && /^(?:[-+\d]|\.\d)/.test(text)
    ? (numberOf(text.replaceAll('_', '')) ?? text)
    : text;
}

function numberOf(text: string): number | undefined {
  const [, sign, digits] = OTHER_BASE.exec(text) ?? [];
  if (digits !== undefined) {
    const size = Number(/^\d/.test(digits) ? `0o${digits}` : `0${digits}`);
    if (size <= 2 ** 64) return sign === '-' ? 0 - size : size;
  }
  return DECIMAL.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

const TAGS = new Map<string, (value: Value) => boolean>([
  ['!!null', (value) => value === null],
  ['!!bool', (value) => typeof value === 'boolean'],
  ['!!int', Number.isInteger],
  ['!!float', (value) => typeof value === 'number'],
]);

export function taggedValue(scalar: YamlScalar, written: string): Value {
  const { text } = scalar;
  const tag = written.replace(/^!<tag:yaml\.org,2002:(.*)>$/, '!!$1');
  if (tag === '!!binary') return Buffer.from(text, 'base64').toString();
  const fits = TAGS.get(tag);
  if (!fits) return text;
  const value = plainValue(text);
  if (!fits(value)) throw new SyntaxProblem(scalar, `${quote(text)} is no ${tag}; remove the tag`);
  return value;
}
