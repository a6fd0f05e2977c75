// The last release, built from this repository's history, for tests of an upgrade.
import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';
import { ROOT } from './stagedoor.ts';

/** Release 0.2.0. */
const COMMIT = 'ca6a94b980a392e2275d07b06fb5837d7b766694';

/** False in a shallow clone, and in a copy with no history. */
export const HAS_RELEASE = spawnSync('git', ['cat-file', '-e', COMMIT], { cwd: ROOT }).status === 0;

/** Gives the path of its command. It is bundled with the libraries of its own lock file. */
export function buildRelease(folder: string): string {
  if (!HAS_RELEASE) throw new Error(`this clone lacks commit ${COMMIT}; run "git fetch --unshallow"`);
  const parts = ['src', 'scripts', 'package.json', 'package-lock.json', 'tsconfig.json'];
  const input = execFileSync('git', ['archive', COMMIT, ...parts], { cwd: ROOT, maxBuffer: 2 ** 28 });
  execFileSync('tar', ['-xf', '-'], { cwd: folder, input });
  const flags = ['--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit'];
  execFileSync('npm', ['ci', ...flags], { cwd: folder });
  execFileSync(process.execPath, ['scripts/build.js'], { cwd: folder });
  return path.join(folder, 'dist/stagedoor.js');
}
