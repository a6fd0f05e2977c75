// What a client sees of certificates, from the built server.
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import tls from 'node:tls';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  crossSign,
  makeAuthority,
  makeLeaf,
  mountLikeKubelet,
  servedLeaf,
} from '../../support/certificates.ts';
import { jsonRequest } from '../../support/json-request.ts';
import { review } from '../../support/review.ts';
import { serve, type Served, stagedoor } from '../../support/stagedoor.ts';
import { temporaryFolder } from '../../support/tether.ts';
import { eventually } from '../../support/wait.ts';

const [ca, clientCa] = [await makeAuthority(), await makeAuthority()];
const client = await makeLeaf(clientCa, 'api-server');
const folder = temporaryFolder();
afterAll(() => folder.remove());

describe('a server with --client-ca', () => {
  const certDir = path.join(folder.path, 'mounted');
  let served: Served;

  beforeAll(async () => {
    const file = path.join(folder.path, 'client-ca.crt');
    fs.writeFileSync(file, clientCa.cert);
    mountLikeKubelet(certDir, await makeLeaf(ca));
    // Node's own floor is lowered, so that only the server's setting can keep old TLS out.
    const env = { NODE_OPTIONS: '--tls-min-v1.0 --tls-cipher-list=DEFAULT@SECLEVEL=0' };
    served = await serve({ certDir, args: ['--client-ca', file], env });
  });
  afterAll(() => served.stop());

  async function call(options = {}) {
    const all = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      agent: false,
      ca: ca.cert,
    };
    const node = review({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'one' } });
    const reply = await jsonRequest(`${served.url}/validate`, { ...all, ...client, ...options }, node);
    return reply.body.response.allowed;
  }

  async function swap(leaf) {
    mountLikeKubelet(certDir, leaf);
    await eventually(async () => (await servedLeaf(served.port, client)) === leaf.cert);
    return leaf;
  }

  it('serves each new pair, and keeps its open connections', async () => {
    const agent = new https.Agent({ keepAlive: true });
    await call({ agent });
    const [connection] = Object.values(agent.freeSockets).flat();
    for (let round = 0; round < 3; round++) {
      await swap(await makeLeaf(ca));
      expect([await call(), await call({ agent })]).toEqual([true, true]);
    }
    expect(Object.values(agent.freeSockets).flat()[0]).toBe(connection);
    agent.destroy();
  });

  it('serves the whole chain, also when nothing else has changed', async () => {
    const nextCa = await makeAuthority();
    const leaf = await swap(await makeLeaf(nextCa));
    await expect(call()).rejects.toThrow('unable to verify');
    mountLikeKubelet(certDir, { ...leaf, cert: leaf.cert + (await crossSign(nextCa, ca)).cert });
    expect(await eventually(() => call())).toBe(true);
  });

  it('logs and counts a mismatched pair, and stays ready with the last good one', async () => {
    const good = await swap(await makeLeaf(ca));
    mountLikeKubelet(certDir, { ...(await makeLeaf(ca)), key: good.key });
    await eventually(() => expect(served.output).toContain('the key does not belong to the certificate'));
    expect(await served.metrics()).toContain('stagedoor_certificate_reload_failures_total 1\n');
    expect([await servedLeaf(served.port, client), (await served.probe('/readyz')).status]).toEqual([
      good.cert,
      200,
    ]);
    expect(served.output).not.toContain('PRIVATE KEY');
  });

  it('still turns away strangers and old TLS after a reload', async () => {
    await swap(await makeLeaf(ca));
    expect(await call()).toBe(true);
    await expect(call({ cert: undefined, key: undefined })).rejects.toThrow();
    await expect(call(await makeLeaf(ca, 'stranger'))).rejects.toThrow();
    const old = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT@SECLEVEL=0' };
    const socket = tls.connect({ host: '127.0.0.1', port: served.port, ca: ca.cert, ...client, ...old });
    await expect(once(socket, 'secureConnect')).rejects.toThrow('protocol version');
  });
});

describe('stagedoor certs', () => {
  const certs = (...args) => stagedoor(['certs', '--cert-dir', path.join(folder.path, 'local'), ...args]);

  it('says what it did', async () => {
    expect((await certs()).stdout).toMatch(
      /^wrote a new CA and a certificate in .*, for localhost, 127.0.0.1 and ::1,/,
    );
    expect((await certs('--name', 'a.test', '--name', 'b.test')).stdout).toMatch(
      /same CA .* a.test and b.test,/,
    );
    expect((await certs()).stdout).toMatch(/^kept the certificate/);
  });

  it('refuses a URL for a name, in one line', async () => {
    const stderr = expect.stringMatching(/^.*"https:\/\/a.test" is no host name.*\n$/);
    expect(await certs('--name', 'https://a.test')).toEqual({ status: 2, stdout: '', stderr });
  });
});
