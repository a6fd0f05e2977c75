import fs from 'node:fs';
import path from 'node:path';
import yaml from 'js-yaml';

export const fixture = (file: string) => path.join(import.meta.dirname, 'fixtures', file);
const read = (file: string) => fs.readFileSync(file, 'utf8');

export const OBJECTS = JSON.parse(read(fixture('objects.json')));

export function rowsIn(file: string) {
  return read(file)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export const rowsOf = (suite: string) => rowsIn(fixture(`${suite}.jsonl`));

export const nameOf = ({ metadata }): string => metadata.name;

/** A row's own Stages, after those of its `stock` files that they do not replace by name. */
export function stagesOf({ stock = [], stages }) {
  const standIns = stock.flatMap((file) => yaml.loadAll(read(fixture(`stock/${file}.yaml`))));
  return [...standIns.filter((stage) => !stages.map(nameOf).includes(nameOf(stage))), ...stages];
}
