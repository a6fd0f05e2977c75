// The last release, built from this repository's history, for tests of an upgrade.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cachedFolder } from './conda.ts';
import { ROOT } from './stagedoor.ts';

/** Release 0.2.0. */
const COMMIT = 'ca6a94b980a392e2275d07b06fb5837d7b766694';

/** False in a shallow clone, and in a copy with no history. */
const HAS_RELEASE = spawnSync('git', ['cat-file', '-e', COMMIT], { cwd: ROOT }).status === 0;

/** The path of its command. The first call builds it and blocks, so make that before a server starts. */
export function releasedCommand(): string {
  return path.join(cachedFolder(`release-${COMMIT}`, build), 'dist/stagedoor.js');
}

/** It is bundled with the libraries of its own lock file. */
function build(folder: string): void {
  if (!HAS_RELEASE) throw new Error(`this clone lacks commit ${COMMIT}; run "git fetch --unshallow"`);
  const parts = ['src', 'scripts', 'package.json', 'package-lock.json', 'tsconfig.json'];
  const input = execFileSync('git', ['archive', COMMIT, ...parts], { cwd: ROOT, maxBuffer: 2 ** 28 });
  fs.mkdirSync(folder);
  execFileSync('tar', ['-xf', '-'], { cwd: folder, input });
  const flags = ['--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit'];
  execFileSync('npm', ['ci', ...flags], { cwd: folder });
  execFileSync(process.execPath, ['scripts/build.js'], { cwd: folder });
  fs.rmSync(path.join(folder, 'node_modules'), { recursive: true });
}

/** Nothing where the tests of an upgrade must be skipped. Under CI, a clone with no history fails instead. */
export function releasedCommandIfAny(): string | undefined {
  return HAS_RELEASE || process.env.CI ? releasedCommand() : undefined;
}
