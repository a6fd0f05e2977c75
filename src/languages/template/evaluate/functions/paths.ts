// KWOK runs on Linux, where the `os` functions are the same as the others.
import { posix } from 'node:path';
import type { Family } from '../call.ts';

const base = (path: string): string => posix.basename(path) || (path === '' ? '.' : '/');
const clean = (path: string): string => posix.normalize(path).replace(/(?<=.)\/$/s, '');
const dir = (path: string): string => clean(path.slice(0, path.lastIndexOf('/') + 1));
const ext = (path: string): string => /\.[^./]*$/.exec(path)?.[0] ?? '';
const isAbs = (path: string): boolean => path.startsWith('/');

export const PATHS: Family = {
  base,
  clean,
  dir,
  ext,
  isAbs,
  osBase: base,
  osClean: clean,
  osDir: dir,
  osExt: ext,
  osIsAbs: isAbs,
};
