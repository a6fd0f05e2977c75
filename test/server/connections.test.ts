import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { STANDARD_POLICY } from '../../src/admission/policy.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { LIMITS } from '../../src/server/limits.ts';
import { Metrics } from '../../src/server/metrics.ts';
import { Webhook } from '../../src/server/webhook.ts';
import { watchCertificateFiles } from '../../src/tls/files.ts';
import { RawClient } from '../support/raw-client.ts';
import { review } from '../support/review.ts';
import { localCertificates } from '../support/stagedoor.ts';
import { sleep } from '../support/wait.ts';

// The real server, with limits short enough to wait for.
const limits = {
  ...LIMITS,
  handshake: 1500,
  headers: 1500,
  request: 2500,
  sweep: 100,
  largeBodies: LIMITS.body,
};
const log = pino({ level: 'silent' });
const webhook = new Webhook({ policy: STANDARD_POLICY, log, metrics: new Metrics(), limits });
const BODY = JSON.stringify(review(stage({})));
let place: { port: number; certDir: string };

beforeAll(async () => {
  const certDir = await localCertificates();
  watchCertificateFiles(certDir, webhook, log).stop();
  place = { certDir, port: await webhook.listen('127.0.0.1', 0) };
});
afterAll(() => webhook.drain(0));

it.concurrent('drops a client that stalls in the handshake', async () => {
  const socket = net.connect(place.port, '127.0.0.1').resume();
  await once(
    socket.on('error', () => {}),
    'close',
  );
  expect(socket.bytesRead).toBe(0);
});

it.concurrent.each([
  ['before its request', ''],
  ['in the headers', 'POST /validate HTTP/1.1\r\nHost: a\r\n'],
  ['in the body', `${RawClient.head(100)}{`],
])('drops a client that stalls %s', async (_, start) => {
  const client = new RawClient(place);
  client.send(start);
  await client.closed;
  expect(client.received).toMatch(/^HTTP\/1.1 408/);
});

it.concurrent("keeps an idle connection, for longer than the API server's 90 s", async () => {
  const client = new RawClient(place);
  expect(await client.post(BODY)).toMatch(/Keep-Alive: timeout=120/i);
  await sleep(limits.request + 500);
  expect(await client.post(BODY)).toContain('"allowed":true');
});

it('refuses a body past 16 MiB before any of it is sent', async () => {
  const client = new RawClient(place);
  client.send(RawClient.head(LIMITS.body + 1));
  expect(await client.reply()).toMatch(/^HTTP\/1.1 413.*16 MiB/s);
});

it('has a large body wait for room, but never a small one', async () => {
  const [holder, large, small] = [new RawClient(place), new RawClient(place), new RawClient(place)];
  // The first reply shows that the server has read on to the claim that follows it.
  holder.send(RawClient.head(BODY.length) + BODY + RawClient.head(LIMITS.body));
  await holder.reply();
  const waiting = large.post(BODY.padEnd(LIMITS.smallBody + 1));
  expect(await small.post(BODY)).toContain('"allowed":true');
  await sleep(200);
  expect(large.received).toBe('');
  holder.socket.destroy();
  expect(await waiting).toContain('"allowed":true');
});

it('speaks no TLS older than 1.2', async () => {
  const old = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT@SECLEVEL=0' } as const;
  const [error] = await once(tls.connect({ host: '127.0.0.1', port: place.port, ...old }), 'error');
  expect(error.code).toBe('ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION');
});
