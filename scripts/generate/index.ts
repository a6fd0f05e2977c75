// Writes the files that are generated from src/ and committed. A test fails when one is stale.
import fs from 'node:fs';
import path from 'node:path';
import { GENERATED_FOLDERS, installFiles } from './install.ts';
import { rulesPage } from './rules-page.ts';

process.chdir(path.join(import.meta.dirname, '../..'));

function write(file: string, text: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

for (const folder of GENERATED_FOLDERS) fs.rmSync(folder, { recursive: true, force: true });
const alerts = fs.readFileSync('monitoring/alerts.yaml', 'utf8');
for (const [file, text] of installFiles(alerts)) write(file, text);

write('docs/rules.md', rulesPage());
