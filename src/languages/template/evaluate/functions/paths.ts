// KWOK runs on Linux, where the `os` functions are the same as the others.
import type { Family } from '../call.ts';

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

function base(path: string): string {
  return path.split('/').findLast((name) => name !== '') ?? (path === '' ? '.' : '/');
}

function clean(path: string): string {
  const names: string[] = [];
  for (const name of path.split('/')) {
    if (name === '..' && (isAbs(path) || (names.at(-1) ?? '..') !== '..')) names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return (isAbs(path) ? '/' : '') + names.join('/') || '.';
}

function dir(path: string): string {
  return clean(path.slice(0, path.lastIndexOf('/') + 1));
}

function ext(path: string): string {
  return /\.[^./]*$/.exec(path)?.[0] ?? '';
}

function isAbs(path: string): boolean {
  return path.startsWith('/');
}
