// Installs the package as its users do. All of it happens in copies, since other tests are using dist/.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { stage } from '../../src/kinds/stage/example.ts';
import { review } from '../support/review.ts';
import { ROOT, serve } from '../support/stagedoor.ts';
import { temporaryFolder } from '../support/tether.ts';

const folder = temporaryFolder();
const source = path.join(folder.path, 'source');
const env = { ...process.env, npm_config_prefer_offline: 'true', npm_config_audit: 'false' };

const run = async (cwd: string, program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args, { cwd, env })).stdout;

beforeAll(async () => {
  const left = ['.git', 'node_modules', 'dist', 'certs'].map((name) => path.join(ROOT, name));
  fs.cpSync(ROOT, source, { recursive: true, filter: (file) => !left.includes(file) });
  await run(source, 'git', 'init');
  await run(source, 'git', 'add', '.');
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  await run(source, 'git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-m', 'Test');
});
afterAll(() => folder.remove());

async function tarball() {
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(source, 'node_modules'));
  await run(source, 'npm', 'pack');
  return path.join(source, `stagedoor-${manifest.version}.tgz`);
}

// The flags are those with which pre-commit installs a hook.
const FLAGS = ['--allow-git=root', '--install-links', '--global'];

it.each([
  ['npm pack', tarball],
  ['a git URL', async () => `git+${pathToFileURL(source)}`],
])('works when installed from %s', { timeout: 300_000 }, async (_, specifier) => {
  const project = fs.mkdtempSync(path.join(folder.path, 'project-'));
  await run(project, 'npm', 'install', ...FLAGS, `--prefix=${project}`, await specifier());
  const bin = path.join(project, 'bin/stagedoor');
  // The image has no node_modules, so nothing may need them.
  fs.rmSync(path.join(project, 'lib/node_modules/stagedoor/node_modules'), { recursive: true });

  expect(await run(project, bin, '--version')).toBe(`${manifest.version}\n`);
  expect(await run(project, bin, 'manifests', '--image=stagedoor')).toContain('kind: Deployment');
  fs.writeFileSync(path.join(project, 'stage.json'), JSON.stringify(stage({ weight: -1 })));
  await expect(run(project, bin, 'check', 'stage.json')).rejects.toMatchObject({
    code: 1,
    stdout: expect.stringContaining('[stage/negative]'),
  });

  const examples = path.join(project, 'lib/node_modules/stagedoor/examples/simulate');
  expect(await run(project, bin, 'simulate', examples)).toContain('status.phase Pending → Running');
  fs.cpSync(examples, path.join(project, 'stages'), { recursive: true });
  expect(await run(project, bin, 'test', '--output=junit', 'stages')).toContain(
    'tests="3" failures="0" errors="0"',
  );

  await run(project, bin, 'certs');
  const webhook = await serve({ bin, certDir: path.join(project, 'certs') });
  onTestFinished(() => webhook.stop());
  const { body } = await webhook.post('/validate', review(stage({ weight: -1 })));
  expect(body.response.status.message).toContain('[stage/negative]');
  // A large review goes to the worker, which is a file of its own, and a template needs the snapshot.
  const large = stage({ next: { statusTemplate: `# ${'x'.repeat(70_000)}\nphase: Runing` } });
  const { response } = (await webhook.post('/validate', review(large))).body;
  expect(response.warnings).toEqual([expect.stringContaining('[stage/patch-enum]')]);
});
