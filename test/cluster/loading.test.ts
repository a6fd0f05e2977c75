// Which files of the built command a run really loads.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { ROOT, serve, stagedoor } from '../support/stagedoor.ts';
import { temporaryFolder } from '../support/tether.ts';

/** Node's coverage report lists every script that ran, and esbuild names each source in a comment. */
async function loadsClient(run: (env: NodeJS.ProcessEnv) => Promise<unknown>): Promise<boolean> {
  const folder = temporaryFolder();
  onTestFinished(() => folder.remove());
  await run({ NODE_V8_COVERAGE: folder.path });
  const [report] = fs.readdirSync(folder.path);
  const { result } = JSON.parse(fs.readFileSync(path.join(folder.path, report), 'utf8'));
  return result
    .filter(({ url }) => url.startsWith('file:'))
    .some(({ url }) => fs.readFileSync(fileURLToPath(url), 'utf8').includes('client-node/dist/config.js'));
}

it('leaves the Kubernetes client unloaded in a plain serve, and to print manifests', async () => {
  expect(await loadsClient(async (env) => (await serve({ env })).stop('SIGTERM'))).toBe(false);
  expect(await loadsClient((env) => stagedoor(['manifests', '--image=stagedoor'], { env }))).toBe(false);
});

it('loads it for --cluster', async () => {
  expect(await loadsClient((env) => stagedoor(['serve', '--cluster'], { env }))).toBe(true);
});

it('bundles nothing that needs punycode, about which Node 24 prints a warning', () => {
  const dist = path.join(ROOT, 'dist');
  const needsIt = (file) => fs.readFileSync(path.join(dist, file), 'utf8').includes('require("punycode")');
  expect(fs.readdirSync(dist).filter((file) => file.endsWith('.js') && needsIt(file))).toEqual([]);
});
