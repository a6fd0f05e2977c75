// Runs what a newcomer runs: `npm start`, and every example and curl line that the docs offer.
import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse } from 'yaml';
import { kinds } from '../src/kinds/index.ts';
import { freePort } from './support/ports.ts';
import { ROOT, stagedoor } from './support/stagedoor.ts';
import { temporaryFolder } from './support/tether.ts';
import { eventually } from './support/wait.ts';

const read = (file: string) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const curlLines = (text: string) => text.match(/^ *curl .*localhost.*\/(mutate|validate).*$/gm) ?? [];
const certDir = temporaryFolder().path;
let [port, output] = [0, ''];
let stop: () => Promise<unknown>;

beforeAll(async () => {
  port = await freePort();
  const flags = [`--port=${port}`, '--probe-port=0', `--cert-dir=${certDir}`];
  // Without its prestart step, which could rebuild dist/ under the other tests.
  const started = spawn('npm', ['start', '--ignore-scripts', '--', ...flags], { cwd: ROOT, detached: true });
  for (const stream of [started.stdout, started.stderr]) stream.on('data', (text) => (output += text));
  stop = () => (process.kill(-started.pid!, 'SIGTERM'), once(started, 'close'));
  await eventually(() => expect(output).toContain('curl'));
});
afterAll(() => stop());

async function run(line: string) {
  const here = line.replace('localhost:8443', `localhost:${port}`).replace(' certs/', ` ${certDir}/`);
  return (await promisify(exec)(here, { cwd: ROOT, env: { ...process.env, no_proxy: 'localhost' } })).stdout;
}

it('prints a curl line that works as it stands', async () => {
  const [line] = curlLines(output);
  expect(line).toContain(`--cacert ${certDir}/ca.crt https://localhost:${port}/`);
  expect(JSON.parse(await run(line)).response.status.details.causes).toHaveLength(2);
});

it.each(['README.md', 'examples/README.md'])('answers the curl lines of %s', async (page) => {
  const lines = curlLines(read(page));
  expect(lines).not.toEqual([]);
  for (const line of lines) expect(JSON.parse(await run(line)).response.allowed).toBe(!line.includes('bad.'));
});

it('shows in the README the refusal that the bad Stage really gets', async () => {
  const { causes } = JSON.parse(await run(curlLines(output)[0])).response.status.details;
  for (const { field, message } of causes) expect(read('README.md')).toContain(`* ${field}: ${message}`);
});

it('shows in the manual a timeline that the example really gets', async () => {
  const timeline = read('docs/simulate.md').match(/^Pod .*?(?=\n\n|```)/ms)![0];
  expect((await stagedoor(['simulate', path.join(ROOT, 'examples/simulate')])).stdout).toContain(timeline);
});

it.each(['README.md', 'docs/among-stages.md'])(
  'shows in %s the warning that the two Stages really get',
  async (page) => {
    const input = ['pod-ready', 'bad-image'].map((name) => read(`examples/among/${name}.yaml`)).join('---\n');
    const [{ field, message, rule }] = JSON.parse(
      (await stagedoor(['check', '-o', 'json', '-'], { input })).stdout,
    ).findings;
    expect(read(page)).toContain(`Warning: ${field}: ${message} [${rule}]`);
  },
);

const folders = kinds.map(({ kind }) => kind.replace(/\B[A-Z]/g, '-$&').toLowerCase());

it.each(folders.flatMap((folder) => [`${folder}/good`, `${folder}/bad`]))(
  'judges examples/%s',
  async (name) => {
    expect(JSON.parse(read(`examples/${name}.review.json`)).request.object).toEqual(
      parse(read(`examples/${name}.yaml`)),
    );
    const line = `curl -s --cacert certs/ca.crt https://localhost:8443/validate -d @examples/${name}.review.json`;
    const { allowed, warnings } = JSON.parse(await run(line)).response;
    expect({ allowed, warnings }).toEqual({ allowed: name.endsWith('good'), warnings: undefined });
  },
);
