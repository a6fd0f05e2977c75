import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, stagedoor } from '../support/stagedoor.ts';
import { temporaryFolder } from '../support/tether.ts';

const EXAMPLES = path.join(ROOT, 'examples/simulate');
const page = fs.readFileSync(path.join(ROOT, 'docs/test.md'), 'utf8');

it('passes the example, as the manual shows', async () => {
  const { status, stdout, stderr } = await stagedoor(['test', 'examples/simulate']);
  expect([status, stderr]).toEqual([0, '']);
  expect(page).toContain(`$ stagedoor test examples/simulate\n${stdout}`);
  expect(page).toContain(fs.readFileSync(path.join(EXAMPLES, 'job.test.yaml'), 'utf8').replace(/^#.*\n/, ''));
});

it('fails it in the working folder once a weight has changed, as the manual shows', async () => {
  const cwd = temporaryFolder().path;
  fs.cpSync(EXAMPLES, cwd, { recursive: true });
  const file = path.join(cwd, 'job-fail.yaml');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('weight: 1', 'weight: 22'));
  const { status, stdout } = await stagedoor(['test'], { cwd });
  expect(status).toBe(1);
  expect(page).toContain(`$ stagedoor test\n${stdout}`);
});
