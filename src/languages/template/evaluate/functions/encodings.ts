import { createHash } from 'node:crypto';
import { spend } from '../../../../budget/budget.ts';
import { quote } from '../../../../text/printable.ts';
import type { Family } from '../call.ts';
import { fail, unsupported } from '../errors.ts';
import { toJson } from '../json.ts';
import { fromBytes, toBytes } from '../text.ts';
import { fromJson, type Value } from '../value.ts';

export const ENCODINGS: Family = {
  toJson: (value: Value) => toJson(value) ?? '',
  toPrettyJson: (value: Value) => toJson(value, { pretty: true }) ?? '',
  toRawJson: (value: Value) => toJson(value, { raw: true }) ?? notFinite(),
  mustToJson: (value: Value) => toJson(value) ?? notFinite(),
  mustToPrettyJson: (value: Value) => toJson(value, { pretty: true }) ?? notFinite(),
  fromJson: (text: string) => fromJson(parseJson(text)),
  mustFromJson: (text: string) => {
    const json = parseJson(text);
    return json === undefined ? fail(`${quote(text)} is not JSON`) : fromJson(json);
  },

  b64enc: (text: string) => toBytes(text).toString('base64'),
  b64dec: decodeBase64,

  sha1sum: (text: string) => digest('sha1', text),
  sha256sum: (text: string) => digest('sha256', text),
  sha512sum: (text: string) => digest('sha512', text),
  adler32sum: adler32,
};

function notFinite(): never {
  return fail('JSON cannot hold a float that is not finite');
}

function parseJson(text: string): unknown {
  spend(text.length);
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Sprig gives Go's complaint about bad input as the result. */
function decodeBase64(input: string): string {
  const text = input.replace(/[\r\n]/g, '');
  const stop = text.search(/[^A-Za-z\d+/]|$/);
  const padding = ['', undefined, '==', '='][stop % 4];
  if (text.slice(stop) === padding) return fromBytes(Buffer.from(text, 'base64'));
  if (text !== input || text[stop] === '=') unsupported('b64dec of text with misplaced padding');
  return `illegal base64 data at input byte ${stop < text.length ? stop : stop - (stop % 4)}`;
}

function digest(algorithm: string, text: string): string {
  spend(10);
  return createHash(algorithm).update(toBytes(text)).digest('hex');
}

function adler32(text: string): string {
  const modulus = 65521;
  let [low, high] = [1, 0];
  for (const byte of toBytes(text)) {
    low = (low + byte) % modulus;
    high = (high + low) % modulus;
  }
  return String(high * 65536 + low);
}
