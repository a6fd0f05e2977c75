// From the paths on a command line to the text of each file.
import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { printable } from '../../core/wording.ts';
import type { Notice } from '../outcome.ts';
import { type Bytes, readBytes, reasonOf } from './read-text.ts';
import { SourceFile } from './source.ts';

export const STANDARD_INPUT = '<stdin>';

export const MAX_FILE_BYTES = 64 * 2 ** 20;

/** What kubectl reads in a folder. A file that is named on the command line may have any name. */
export const MANIFEST = /\.(ya?ml|json)$/i;

export interface Input {
  /** Absent for a pipe. */
  readonly realPath?: string;
  /** Set for a file that was found in a folder, and not named. */
  readonly isFound?: boolean;
  /** A file is read anew at each call, so that only a pipe's text stays in memory. */
  read(): Promise<SourceFile | Notice>;
}

/** `-` is standard input. A path that cannot be read gives a failure, and the others are still read. */
export function inputsAt(paths: readonly string[], exclude: readonly string[] = []): Input[] {
  const isExcluded = exclusion(exclude);
  const named = new Set(paths);
  const seen = new Set<string>();
  function* visit(name: string, root: string): Iterable<Input> {
    if (isExcluded(name, root)) return;
    try {
      const stats = fs.statSync(name);
      if (name !== root && !stats.isDirectory() && !(stats.isFile() && MANIFEST.test(name))) return;
      if (!stats.isFile() && !stats.isDirectory()) {
        yield inputOf(name, () => fs.createReadStream(name));
        return;
      }
      // Paths may overlap, and links may lead in a circle.
      const realPath = fs.realpathSync.native(name);
      if (seen.has(realPath)) return;
      seen.add(realPath);
      if (stats.isFile()) yield { realPath, isFound: !named.has(name), read: () => readFile(name) };
      else for (const entry of entriesOf(name)) yield* visit(entry, root);
    } catch (error) {
      // A link to nowhere is of no interest, unless it is named like a manifest.
      if (name === root || MANIFEST.test(name) || fs.existsSync(name))
        yield { read: () => Promise.resolve(failure(name, error)) };
    }
  }
  return [...named].flatMap((name) =>
    name === '-' ? [inputOf(STANDARD_INPUT, () => process.stdin)] : [...visit(name, name)],
  );
}

/**
 * As in .gitignore, a glob with no slash matches a name at any depth. Others match from the working folder, or
 * from the folder that was named. Excluding a folder excludes all that is in it.
 */
function exclusion(globs: readonly string[]): (name: string, root: string) => boolean {
  if (globs.length === 0) return () => false;
  const patterns = globs
    .map((glob) => glob.replace(/(?<=.)\/+$/, ''))
    .map((glob) => (glob.includes('/') ? glob : `**/${glob}`))
    .flatMap((glob) => [glob, `${glob}/**`]);
  const matches = picomatch(patterns, { dot: true });
  const absolute = picomatch(
    patterns.filter((glob) => path.isAbsolute(glob)),
    { dot: true },
  );
  return (name, root) =>
    matches(path.relative('.', name)) ||
    matches(path.relative(root, name) || path.basename(name)) ||
    absolute(path.resolve(name));
}

function entriesOf(folder: string): string[] {
  const names = fs.readdirSync(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  return names.sort().map((name) => path.join(folder, name));
}

export function readFile(name: string): Promise<SourceFile | Notice> {
  // A stream costs more than a small file does, but stops at the limit.
  const isSmall = (stats: fs.Stats): boolean => stats.isFile() && stats.size <= MAX_FILE_BYTES;
  return read(name, () => (isSmall(fs.statSync(name)) ? [fs.readFileSync(name)] : fs.createReadStream(name)));
}

/** For bytes that can be read only once, such as a pipe's. */
export function inputOf(name: string, open: () => Bytes): Input {
  let whole: Promise<SourceFile | Notice> | undefined;
  return { read: () => (whole ??= read(name, open)) };
}

async function read(name: string, open: () => Bytes): Promise<SourceFile | Notice> {
  try {
    return new SourceFile(name, await readBytes(open(), MAX_FILE_BYTES));
  } catch (error) {
    return failure(name, error);
  }
}

function failure(name: string, error: unknown): Notice {
  return { type: 'failure', message: `cannot read ${printable(name, 1000)}: ${reasonOf(error)}` };
}
