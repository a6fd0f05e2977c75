import { createHash } from 'node:crypto';
import { fromBase32, toBase32 } from '@exodus/bytes/base32.js';
import { allocate, spend } from '../../../../core/budget.ts';
import { quote } from '../../../../core/wording.ts';
import { parseJson } from '../../../json.ts';
import { unsupported } from '../../../run-errors.ts';
import type { Family } from '../call.ts';
import { fail } from '../errors.ts';
import { toJson } from '../json.ts';
import { fromBytes, toBytes } from '../text.ts';
import { fromJson, type Value } from '../value.ts';

export const ENCODINGS: Family = {
  toJson: (value: Value) => toJson(value) ?? '',
  toPrettyJson: (value: Value) => toJson(value, { pretty: true }) ?? '',
  toRawJson: (value: Value) => toJson(value, { raw: true }) ?? notFinite(),
  mustToJson: (value: Value) => toJson(value) ?? notFinite(),
  mustToPrettyJson: (value: Value) => toJson(value, { pretty: true }) ?? notFinite(),
  fromJson: (text: string) => fromJson(readJson(text)),
  mustFromJson: (text: string) => {
    const json = readJson(text);
    return json === undefined ? fail(`${quote(text)} is not JSON`) : fromJson(json);
  },

  b64enc: (text: string) => toBytes(text).toString('base64'),
  b64dec: decodeBase64,
  b32enc: (text: string) => toBase32(toBytes(text), { padding: true }),
  b32dec: decodeBase32,

  sha1sum: (text: string) => digest('sha1', text),
  sha256sum: (text: string) => digest('sha256', text),
  sha512sum: (text: string) => digest('sha512', text),
  adler32sum: adler32,
};

function notFinite(): never {
  return fail('JSON cannot hold a float that is not finite');
}

/** Gives nothing for what is not JSON. */
function readJson(text: string): unknown {
  spend(text.length);
  allocate(text.length * 32);
  return parseJson(text);
}

/** For bad input, Sprig returns Go's error message as the result. */
function decodeBase64(input: string): string {
  const text = input.replace(/[\r\n]/g, '');
  const end = text.search(/[^A-Za-z\d+/]|$/);
  const padding = ['', undefined, '==', '='][end % 4];
  const rest = text.slice(end);
  if (rest === padding) return fromBytes(Buffer.from(text, 'base64'));
  if (text !== input) unsupported('b64dec of several lines that are not base64');
  // The place is the start of an unfinished group, the end of the padding, or else the stray character.
  const isPadded = padding && (rest.startsWith(padding) || rest === '=');
  const shift = rest === '' ? -(end % 4) : isPadded ? Math.min(padding.length, rest.length) : 0;
  return `illegal base64 data at input byte ${end + shift}`;
}

function decodeBase32(text: string): string {
  spend(text.length);
  try {
    if (text === text.toUpperCase()) return fromBytes(Buffer.from(fromBase32(text, { padding: true })));
  } catch {
    // Sprig returns Go's error message, whose wording is not modelled.
  }
  return unsupported('b32dec of text that is not base32');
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
