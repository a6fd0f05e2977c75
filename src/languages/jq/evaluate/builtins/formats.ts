// `@base64` and the like.
import { allocate } from '../../../../core/budget.ts';
import { decodeUtf8 } from '../../../go/strings.ts';
import { unsupported } from '../../../run-errors.ts';
import { applying, describe, JqError, Misapplied } from '../errors.ts';
import { toJson, toText } from '../json.ts';
import { joinStrings } from '../operators.ts';
import { isCollection, isList, type List, type Value } from '../value.ts';
import { type Builtins, list, ofValues, text } from './define.ts';
import { replace } from './strings.ts';

const HTML = escaper({ '<': '&lt;', '>': '&gt;', '&': '&amp;', "'": '&apos;', '"': '&quot;' });
const CSV = escaper({ '"': '""', '\0': '\\0' });
const TSV = escaper({ '\t': '\\t', '\r': '\\r', '\n': '\\n', '\\': '\\\\', '\0': '\\0' });
const SHELL = escaper({ "'": "'\\''", '\0': '\\0' });

const FORMATTERS: Readonly<Record<string, (input: Value) => string>> = {
  '@text': toText,
  '@json': (input) => toJson(input),
  '@html': (input) => HTML(toText(input)),
  '@uri': (input) => replace(bytesOf(input).toString('latin1'), /[^\w.~-]/g, percentEncoded),
  '@urid': (input) => percentDecoded(bytesOf(input).toString('latin1')),
  '@csv': (input) => row('@csv', list(input), ',', (cell) => `"${CSV(cell)}"`),
  '@tsv': (input) => row('@tsv', list(input), '\t', TSV),
  '@sh': (input) => row('@sh', isList(input) ? input : [input], ' ', (word) => `'${SHELL(word)}'`),
  '@base64': (input) => bytesOf(input).toString('base64'),
  '@base64d': (input) => base64Decoded(text(toText(input))),
};

export const FORMATS: Builtins = {
  'format/1': ofValues((input, name) => format(`@${text(name)}`, input)),
};

export function format(name: string, input: Value): string {
  const formatter = FORMATTERS[name];
  if (!formatter) throw new JqError(`format not defined: ${name}`);
  return applying(name, input, [], () => formatter(input));
}

function escaper(escapes: Readonly<Record<string, string>>): (input: string) => string {
  const special = new RegExp(`[${Object.keys(escapes).join('').replace('\\', '\\\\')}]`, 'g');
  return (input) => replace(input, special, (character) => escapes[character] ?? character);
}

function row(name: string, cells: List, separator: string, quote: (cell: string) => string): string {
  const written = cells.map((cell) => {
    if (isCollection(cell))
      throw new JqError(`${name} cannot format an array including: ${describe(cell)}`, [cell]);
    if (typeof cell === 'string') return quote(cell);
    return toJson(cell) === 'null' && name !== '@sh' ? '' : toJson(cell);
  });
  return joinStrings(written.flatMap((cell) => [separator, cell]).slice(1));
}

function bytesOf(input: Value): Buffer {
  const written = text(toText(input));
  allocate(8 * written.length);
  return Buffer.from(written);
}

function percentEncoded(byte: string): string {
  return `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}

function percentDecoded(bytes: string): string {
  if (/%(?![\da-f]{2})/i.test(bytes)) throw new Misapplied('invalid URL escape');
  const decoded = replace(bytes, /%../g, (escape) => String.fromCharCode(parseInt(escape.slice(1), 16)));
  return utf8(Buffer.from(decoded, 'latin1'));
}

/** gojq reads up to the first `=`, and Go passes over line breaks. */
function base64Decoded(encoded: string): string {
  const digits = replace(encoded, /=.*|[\r\n]/gs, () => '');
  if (/[^A-Za-z0-9+/]/.test(digits) || digits.length % 4 === 1) throw new Misapplied('illegal base64 data');
  return utf8(Buffer.from(digits, 'base64'));
}

function utf8(bytes: Buffer): string {
  return decodeUtf8(bytes) ?? unsupported('a jq string that is not UTF-8');
}
