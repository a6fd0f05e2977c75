// Standard output that cannot be written: a full disk, or a pipe or a terminal that nobody reads.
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
import { HAS_TERMINAL, scriptArguments } from '../support/terminal.ts';
import { eventually } from '../support/wait.ts';

const hasFullDisk = fs.existsSync('/dev/full');
const fullDisk = () => fs.openSync('/dev/full', 'w');

it.runIf(hasFullDisk).each([['rules'], ['--help']])('%s fails in one line on a full disk', (...args) => {
  const options = { stdio: ['ignore', fullDisk(), 'pipe'] };
  const { status, stderr } = spawnSync(process.execPath, [BIN, ...args], options);
  expect([status, String(stderr)]).toEqual([
    2,
    expect.stringMatching(/^error: cannot write.*no space left.*\n$/),
  ]);
});

/** The arguments of a server, and a way to make it log more than a pipe holds. */
async function talkativeServer() {
  const [certDir, port, probePort] = [await localCertificates(), await freePort(), await freePort()];
  const args = ['serve', `--port=${port}`, `--probe-port=${probePort}`, `--cert-dir=${certDir}`];
  // Each refusal logs 700 bytes.
  const { request, ...envelope } = review({ ...stage({ weight: -1 }), metadata: { name: 'a'.repeat(253) } });
  const body = { ...envelope, request: { ...request, userInfo: { username: 'b'.repeat(200) } } };
  const options = {
    method: 'POST',
    ca: fs.readFileSync(`${certDir}/ca.crt`),
    agent: new https.Agent({ keepAlive: true }),
  };
  async function expectAnswers() {
    await eventually(async () => (await fetch(`http://127.0.0.1:${probePort}/readyz`)).ok);
    for (let sent = 0; sent < 600; sent++) {
      expect((await jsonRequest(`https://127.0.0.1:${port}/validate`, options, body)).status).toBe(200);
    }
  }
  return { args, expectAnswers };
}

it.runIf(hasFullDisk).each([
  ['a full disk', fullDisk],
  ['an unread pipe', () => 'pipe' as const],
])('serve answers, and stops on SIGTERM, with its log on %s', async (_, stdout) => {
  const { args, expectAnswers } = await talkativeServer();
  const child = spawn(process.execPath, [BIN, ...args], {
    env: environment(),
    stdio: ['ignore', stdout(), 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await expectAnswers();
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

it.runIf(HAS_TERMINAL)('serve logs to a terminal, and goes on when Ctrl-S has stopped it', async () => {
  const { args, expectAnswers } = await talkativeServer();
  const terminal = spawn('script', scriptArguments(args, 'echo $$; '), { env: environment() });
  onTestFinished(() => void terminal.kill('SIGKILL'));
  let shown = '';
  terminal.stdout.on('data', (text) => (shown += text));
  await eventually(() => shown.includes('"serving"'));
  terminal.stdin.write('\x13');
  await expectAnswers();
  process.kill(parseInt(shown), 'SIGTERM');
  expect(await once(terminal, 'exit')).toEqual([0, null]);
  expect(shown.split('"refused"').length).toBeLessThan(600);
});
