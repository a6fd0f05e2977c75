import { X509Certificate } from 'node:crypto';
import fs from 'node:fs';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { stage } from '../../src/kinds/stage/example.ts';
import { crossSign, makeAuthority, makeLeaf } from '../support/certificates.ts';
import { jsonRequest } from '../support/json-request.ts';
import { review } from '../support/review.ts';
import { serve, type Served, stagedoor } from '../support/stagedoor.ts';
import { temporaryFolder } from '../support/tether.ts';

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
  [() => ['--kwok-version=0.9'], {}, 'write 0.5, 0.6, 0.7 or 0.8'],
  [() => ['--tls-min-version=1.1'], {}, '1.2, 1.3'],
  [() => [], { STAGEDOOR_SHUTDOWN_DELAY: '5s' }, 'STAGEDOOR_SHUTDOWN_DELAY is "5s"'],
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

it('lets a flag win over its variable, even one that is invalid or may be repeated', async () => {
  const certDir = temporaryFolder().path;
  const env = { STAGEDOOR_NAME: 'variable.example' };
  expect((await stagedoor(['certs', `--cert-dir=${certDir}`, '--name=flag.example'], { env })).status).toBe(
    0,
  );
  const { subjectAltName } = new X509Certificate(fs.readFileSync(`${certDir}/tls.crt`));
  expect(subjectAltName?.match(/\w+\.example/g)).toEqual(['flag.example']);

  const invalid = { STAGEDOOR_OUTPUT: 'xml', STAGEDOOR_STRICT: 'maybe' };
  const input = JSON.stringify(stage({}));
  expect((await stagedoor(['check', '-o', 'json', '--strict', '-'], { env: invalid, input })).status).toBe(0);
});

it('takes an intermediate as --client-ca, trusts nothing above or beside it, and logs whom it turns away', async () => {
  const root = await makeAuthority();
  const [ours, sibling] = [
    await crossSign(await makeAuthority(), root),
    await crossSign(await makeAuthority(), root),
  ];
  const file = `${temporaryFolder().path}/client-ca.crt`;
  fs.writeFileSync(file, (await makeAuthority()).cert + ours.cert);
  const served = await serve({ certDir: webhook.certDir, args: [`--client-ca=${file}`] });
  onTestFinished(() => served.stop());
  const callAs = async (issuer) => {
    const { cert, key } = await makeLeaf(issuer);
    const options = { method: 'POST', ca: served.ca(), cert: cert + issuer.cert, key };
    return jsonRequest(`${served.url}/validate`, options, review(stage({})));
  };
  expect((await callAs(ours)).body.response.allowed).toBe(true);
  for (const issuer of [root, sibling]) await expect(callAs(issuer)).rejects.toThrow();
  await expect
    .poll(() => served.logs().at(-1))
    .toMatchObject({ msg: 'rejected', reason: expect.stringMatching(/ISSUER|SIGN/) });
});
