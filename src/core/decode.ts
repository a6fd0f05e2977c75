import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Text as an editor may have saved it: UTF-8, unless a byte order mark says UTF-16. The mark is dropped. */
export const decode: (bytes: Uint8Array) => string = legacyHookDecode;

export function decodeWithMark(bytes: Uint8Array): string {
  return markOf(bytes) + decode(bytes);
}

/** `text` in the encoding of `model`, and with a byte order mark if that has one. */
export function encodeLike(model: Uint8Array, text: string): Buffer {
  const encoding = getBOMEncoding(model) ?? 'utf-8';
  const bytes = Buffer.from(markOf(model) + text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

function markOf(bytes: Uint8Array): string {
  return getBOMEncoding(bytes) ? '\ufeff' : '';
}
