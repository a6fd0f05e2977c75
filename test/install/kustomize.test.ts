import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { kustomizeFiles } from '../../src/install/kustomize.ts';
import { ROOT } from '../support/stagedoor.ts';

it('has manifests/ as "npm run generate" writes it', () => {
  const folder = path.join(ROOT, 'manifests');
  const committed = fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => fs.statSync(path.join(folder, file)).isFile())
    .map((file) => [file, fs.readFileSync(path.join(folder, file), 'utf8')]);
  expect(Object.fromEntries(committed)).toEqual(Object.fromEntries(kustomizeFiles()));
});
