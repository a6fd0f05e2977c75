import fs from 'node:fs';

/**
 * Writes a draft and renames it, so that no reader sees half a file and no failure leaves one. `finish` may
 * adjust the draft, or throw to keep the old file.
 */
export function replaceFile(
  file: string,
  content: string | Uint8Array,
  mode: number,
  finish?: (draft: string) => void,
): void {
  const draft = `${file}.${process.pid}.new`;
  try {
    fs.writeFileSync(draft, content, { mode, flag: 'wx', flush: true });
    finish?.(draft);
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
