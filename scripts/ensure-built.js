// Installs and builds if need be, so that `npm start`, `npm test`, `npm pack` and an install from a git URL
// work on a fresh clone.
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
// `prepare` also follows every `npm install`, whose work must not be thrown away.
const isPreparing = process.env.npm_lifecycle_event === 'prepare';
if (isPreparing ? !fs.existsSync('node_modules/esbuild') : isStale(INSTALLED, ['package-lock.json'])) {
  // npm hands its own flags down, such as those of `npm install --global` and `npm pack --dry-run`.
  run('npm ci --no-global --no-dry-run --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
}

const sources = fs.readdirSync('src', { recursive: true }).map((file) => path.join('src', file));
if (isStale('dist/stagedoor.js', [INSTALLED, 'package.json', 'scripts/build.js', ...sources])) {
  run('node scripts/build.js');
}
