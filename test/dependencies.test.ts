// Scanners go by package.json, the lock file and dist/libraries, so each must tell what is shipped.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import lock from '../package-lock.json' with { type: 'json' };
import manifest from '../package.json' with { type: 'json' };

const ROOT = path.join(import.meta.dirname, '..');

test('`dependencies` has just the libraries that src imports', async () => {
  const { metafile } = await build({
    entryPoints: ['src/cli/main.ts', 'src/webhook/server/worker/main.ts'],
    absWorkingDir: ROOT,
    outdir: 'unwritten',
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    metafile: true,
    write: false,
  });
  const libraries = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports)
    .filter(({ path }) => !path.startsWith('node:'))
    .map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  expect(new Set(libraries)).toEqual(new Set(Object.keys(manifest.dependencies)));
});

test('dist/libraries has each of them, and nothing that `npm audit --omit=dev` leaves out', () => {
  const folder = path.join(ROOT, 'dist/libraries');
  const listed = fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => path.basename(file) === 'package.json')
    .map((file) => JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8')));
  const audited = Object.entries(lock.packages)
    .filter(([, entry]) => !('dev' in entry))
    .map(([place, { version }]) => `${place.split('node_modules/').at(-1)}@${version}`);
  expect(listed.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(manifest.dependencies)));
  expect(listed.filter(({ name, version }) => !audited.includes(`${name}@${version}`))).toEqual([]);
});

// The race that this prevents is too rare for one install to show. CONTRIBUTING.md describes it.
test('a dependency is bundled, so that npm unpacks stagedoor before the others', () => {
  expect(Object.keys(manifest.dependencies)).toContain(manifest.bundleDependencies[0]);
});
