import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { program } from './support/conda.ts';
import { ROOT } from './support/stagedoor.ts';

const run = (file: string, ...args: string[]) => spawnSync(file, args, { cwd: ROOT, encoding: 'utf8' });

it('has workflows that actionlint accepts', (context) => {
  let actionlint: string;
  try {
    actionlint = program('actionlint');
  } catch (error) {
    if (process.env.CI) throw error;
    return context.skip('actionlint is not installed');
  }
  const workflows = fs.readdirSync(`${ROOT}/.github/workflows`).map((name) => `.github/workflows/${name}`);
  expect(run(actionlint, ...workflows)).toMatchObject({ status: 0, stdout: '' });
});

it('lists in the SBOM what is bundled, and no build tool', () => {
  const names = JSON.parse(run(process.execPath, 'scripts/sbom.js').stdout).components.map(
    ({ name }) => name,
  );
  expect(names).toEqual(expect.arrayContaining(['fastify', 'semver', '@kubernetes/client-node']));
  expect(names).not.toContain('esbuild');
});
