// Writes the files that are generated from src/ and committed. A test fails when one is stale.
import fs from 'node:fs';
import path from 'node:path';
import { rulesPage } from '../src/catalogue/reference.ts';
import { kustomizeFiles } from '../src/install/kustomize.ts';

process.chdir(path.join(import.meta.dirname, '..'));

function write(file: string, text: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

fs.rmSync('manifests', { recursive: true, force: true });
for (const [file, text] of kustomizeFiles()) write(path.join('manifests', file), text);

write('docs/rules.md', rulesPage());
