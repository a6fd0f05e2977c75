import { getSystemErrorMap } from 'node:util';
import { decode } from '../../core/decode.ts';
import { messageOf } from '../../core/wording.ts';

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** All of a file or a pipe. It stops reading at `limit` bytes, so an endless one is refused too. */
export async function readBytes(stream: Bytes, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit) throw new Error(`it is larger than the limit of ${inUnits(limit)}`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function readText(stream: Bytes, limit: number): Promise<string> {
  return withoutLoneCr(decode(await readBytes(stream, limit)));
}

/** A lone CR ends a line in YAML too. As LF, lines are counted alike everywhere, and no offset changes. */
export function withoutLoneCr(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

function inUnits(bytes: number): string {
  return bytes < 2 ** 20 ? `${bytes / 2 ** 10} KiB` : `${bytes / 2 ** 20} MiB`;
}

/** "no such file or directory", without the code, the call and the path that Node puts around it. */
export function reasonOf(error: unknown): string {
  const errno = error instanceof Error && 'errno' in error ? Number(error.errno) : 0;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}
