import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { GENERATED_FOLDERS, installFiles } from '../../scripts/generate/install.ts';
import { ROOT } from '../support/stagedoor.ts';

const read = (file: string) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const generated = installFiles(read('monitoring/alerts.yaml'));

it.each([...generated.keys()])('has %s as "npm run generate" writes it', (file) => {
  expect(read(file)).toBe(generated.get(file));
});

it.each(GENERATED_FOLDERS)('has no other file in %s', (folder) => {
  const files = fs
    .readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .map((file) => path.join(folder, file))
    .filter((file) => fs.statSync(path.join(ROOT, file)).isFile());
  expect([...generated.keys()]).toEqual(expect.arrayContaining(files));
});
