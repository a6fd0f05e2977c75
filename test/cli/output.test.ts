// Standard output that cannot be written: a full disk, or a pipe that nobody reads.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import { expect, it, onTestFinished } from 'vitest';
import { stage } from '../../src/kinds/stage/example.ts';
import { jsonRequest } from '../support/json-request.ts';
import { freePort } from '../support/ports.ts';
import { review } from '../support/review.ts';
import { BIN, environment, localCertificates } from '../support/stagedoor.ts';
import { eventually } from '../support/wait.ts';

const hasFullDisk = fs.existsSync('/dev/full');
const fullDisk = () => fs.openSync('/dev/full', 'w');

it.runIf(hasFullDisk).each([['rules'], ['--help']])('%s fails in one line on a full disk', (...args) => {
  const options = { input: JSON.stringify(stage({ weight: -1 })), stdio: ['pipe', fullDisk(), 'pipe'] };
  const { status, stderr } = spawnSync(process.execPath, [BIN, ...args], options);
  expect([status, String(stderr)]).toEqual([
    2,
    expect.stringMatching(/^error: cannot write.*no space left.*\n$/),
  ]);
});

it.runIf(hasFullDisk).each([
  ['a full disk', fullDisk],
  ['an unread pipe', () => 'pipe' as const],
])('serve answers, and stops on SIGTERM, with its log on %s', async (_, stdout) => {
  const [certDir, port, probePort] = [await localCertificates(), await freePort(), await freePort()];
  const args = [BIN, 'serve', `--port=${port}`, `--probe-port=${probePort}`, `--cert-dir=${certDir}`];
  const child = spawn(process.execPath, args, { env: environment(), stdio: ['ignore', stdout(), 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  await eventually(async () => (await fetch(`http://127.0.0.1:${probePort}/readyz`)).ok);

  // Each refusal logs 700 bytes, which in all is more than a pipe holds.
  const { request, ...envelope } = review({ ...stage({ weight: -1 }), metadata: { name: 'a'.repeat(253) } });
  const body = { ...envelope, request: { ...request, userInfo: { username: 'b'.repeat(200) } } };
  const options = {
    method: 'POST',
    ca: fs.readFileSync(`${certDir}/ca.crt`),
    agent: new https.Agent({ keepAlive: true }),
  };
  for (let sent = 0; sent < 600; sent++) {
    expect((await jsonRequest(`https://127.0.0.1:${port}/validate`, options, body)).status).toBe(200);
  }
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});
