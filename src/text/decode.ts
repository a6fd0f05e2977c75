const BYTE_ORDER_MARKS = [
  { mark: [0xef, 0xbb, 0xbf], encoding: 'utf-8' },
  { mark: [0xff, 0xfe], encoding: 'utf-16le' },
  { mark: [0xfe, 0xff], encoding: 'utf-16be' },
];

/** Text as an editor may have saved it, less its byte order mark. Like kubectl, it knows UTF-16 only by that mark. */
export function decode(bytes: Buffer): string {
  const marked = BYTE_ORDER_MARKS.find(({ mark }) => mark.every((byte, at) => bytes[at] === byte));
  return marked ? new TextDecoder(marked.encoding).decode(bytes) : bytes.toString();
}
