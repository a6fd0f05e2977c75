import { afterAll, beforeAll, expect, it } from 'vitest';
import { stage } from '../../src/kinds/stage/example.ts';
import { review } from '../support/review.ts';
import { serve, type Served, stagedoor } from '../support/stagedoor.ts';

let webhook: Served;
beforeAll(async () => {
  const env = { STAGEDOOR_LOG_LEVEL: 'debug', STAGEDOOR_WARN_ONLY: 'false', STAGEDOOR_CLUSTER: '' };
  webhook = await serve({ env });
});
afterAll(() => webhook.stop());

it('reads flags from the environment, where "false" is off', async () => {
  await webhook.post('/validate', review(stage({})));
  const { body } = await webhook.post('/validate', review(stage({ weight: -1 })));
  expect(body.response.allowed).toBe(false);
  await expect
    .poll(() => webhook.logs())
    .toContainEqual(expect.objectContaining({ level: 'debug', msg: 'allowed' }));
});

it.each([
  [() => ['--cert-dir=/nonexistent'], {}, 'run "stagedoor certs"'],
  [() => [`--port=${webhook.port}`], {}, 'in use; stop what holds it, or choose another with --port'],
  [() => [`--probe-port=${webhook.probePort}`], {}, 'choose another with --probe-port'],
  [() => ['--port=https'], {}, 'Give a port'],
  [() => ['--shutdown-delay=5s'], {}, 'Give a number of seconds'],
  [() => ['--client-ca=package.json'], {}, 'package.json is no certificate'],
  [() => ['--cluster'], {}, 'no kubeconfig'],
  [() => [], { STAGEDOOR_CLUSTER: 'maybe' }, 'STAGEDOOR_CLUSTER is "maybe"'],
])('fails with one line and status 2: %#', async (flags, env, message) => {
  const place = [`--cert-dir=${webhook.certDir}`, '--port=0', '--probe-port=0'];
  const { status, stderr } = await stagedoor(['serve', ...place, ...flags()], { env });
  expect({ status, lines: stderr.trim().split('\n') }).toEqual({
    status: 2,
    lines: [expect.stringContaining(message)],
  });
});

it("is not misled by the kubelet's variable for a Service of our name", async () => {
  const { stderr } = await stagedoor(['serve', '--cert-dir=/nonexistent'], {
    env: { STAGEDOOR_PORT: 'tcp://10.0.0.1:443' },
  });
  expect(stderr).toContain('no usable certificate');
});
