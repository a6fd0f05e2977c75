import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Text as an editor may have saved it: UTF-8, unless a byte order mark says UTF-16. The mark is dropped. */
export const decode: (bytes: Uint8Array) => string = legacyHookDecode;
