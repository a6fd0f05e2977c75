// Installs and builds if need be, so that `npm start` and `npm test` work on a fresh clone.
// It runs before any dependency exists, and so imports none.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

process.chdir(path.join(import.meta.dirname, '..'));

const changedAt = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isStale = (output, inputs) => inputs.some((input) => changedAt(input) > changedAt(output));

function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 2);
}

const INSTALLED = 'node_modules/.package-lock.json';
if (isStale(INSTALLED, ['package-lock.json'])) {
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
}

const sources = fs.readdirSync('src', { recursive: true }).map((file) => path.join('src', file));
if (isStale('dist/stagedoor.js', [INSTALLED, 'package.json', 'scripts/build.js', ...sources])) {
  run('node scripts/build.js');
}
