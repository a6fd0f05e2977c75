// From the paths on a command line to the text of each file.
import fs from 'node:fs';
import path from 'node:path';
import { printable } from '../text/printable.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import type { Outcome } from './outcome.ts';
import { type Bytes, readText, reasonOf } from './read-text.ts';
import { SourceFile } from './source-file.ts';

const STANDARD_INPUT = '<stdin>';

/** What kubectl reads in a folder. A file that is named outright may have any name. */
const MANIFEST = /\.(ya?ml|json)$/i;

/** `-` is standard input. A path that cannot be read is a failure, and the others are still read. */
export async function* filesAt(paths: string[]): AsyncIterable<SourceFile | Outcome> {
  const seen = new Set<string>();

  async function* visit(name: string, isNamed: boolean): AsyncIterable<SourceFile | Outcome> {
    try {
      const stats = fs.statSync(name);
      if (!isNamed && !stats.isDirectory() && !(stats.isFile() && MANIFEST.test(name))) return;
      // Paths may overlap, and links may lead in a circle. A pipe has no real path.
      const real = stats.isFile() || stats.isDirectory() ? fs.realpathSync.native(name) : name;
      if (seen.has(real)) return;
      seen.add(real);
      if (stats.isDirectory()) for (const entry of entriesOf(name)) yield* visit(entry, false);
      else yield await read(name, bytesOf(name, stats));
    } catch (error) {
      // A link to nowhere is of no interest, unless it is named like a manifest.
      if (isNamed || MANIFEST.test(name) || fs.existsSync(name)) yield failure(name, error);
    }
  }

  for (const name of new Set(paths)) {
    if (name !== '-') yield* visit(name, true);
    else
      yield await read(STANDARD_INPUT, process.stdin).catch((error: unknown) =>
        failure(STANDARD_INPUT, error),
      );
  }
}

function entriesOf(folder: string): string[] {
  const names = fs.readdirSync(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  return names.sort().map((name) => path.join(folder, name));
}

/** A stream costs more than a small file does, but stops at the limit. */
function bytesOf(name: string, stats: fs.Stats): Bytes {
  return stats.isFile() && stats.size <= MAX_FILE_BYTES ? [fs.readFileSync(name)] : fs.createReadStream(name);
}

async function read(name: string, bytes: Bytes): Promise<SourceFile> {
  return new SourceFile(name, await readText(bytes, MAX_FILE_BYTES));
}

function failure(name: string, error: unknown): Outcome {
  return { is: 'failure', message: `cannot read ${printable(name, 1000)}: ${reasonOf(error)}` };
}
