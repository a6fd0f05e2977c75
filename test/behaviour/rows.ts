import fs from 'node:fs';
import path from 'node:path';

const read = (file: string) => fs.readFileSync(path.join(import.meta.dirname, 'fixtures', file), 'utf8');

export const OBJECTS = JSON.parse(read('objects.json'));

export function rowsOf(suite: string) {
  return read(`${suite}.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
