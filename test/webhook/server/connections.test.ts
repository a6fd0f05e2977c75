import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { stage } from '../../../src/kinds/stage/example.ts';
import { LIMITS } from '../../../src/webhook/server/limits.ts';
import { RawClient } from '../../support/raw-client.ts';
import { review } from '../../support/review.ts';
import { sleep } from '../../support/wait.ts';
import { type InProcess, startWebhook } from '../../support/webhook.ts';

// Short enough to wait for.
const limits = { handshake: 1500, headers: 1500, request: 2500, sweep: 100 };
const BODY = JSON.stringify(review(stage({})));
let place: InProcess;

beforeAll(async () => void (place = await startWebhook(limits)));
afterAll(() => place.stop());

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

it('refuses a body of undeclared size once it is past 16 MiB', async () => {
  const client = new RawClient(place);
  const size = LIMITS.body + 1;
  client.send(
    `POST /validate HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n${size.toString(16)}\r\n`,
  );
  client.send(Buffer.alloc(size, ' '));
  expect(await client.reply()).toMatch(/^HTTP\/1.1 413.*16 MiB/s);
});

it('speaks no TLS older than 1.2', async () => {
  const old = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT@SECLEVEL=0' } as const;
  const [error] = await once(tls.connect({ host: '127.0.0.1', port: place.port, ...old }), 'error');
  expect(error.code).toBe('ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION');
});

it('offers only AEAD ciphers', async () => {
  const post = (ciphers: string) => place.post('/validate', BODY, { maxVersion: 'TLSv1.2', ciphers });
  await expect(post('ALL:!AESGCM:!CHACHA20')).rejects.toThrow(/handshake failure/);
  expect((await post('AESGCM')).status).toBe(200);
});

it('can insist on TLS 1.3', async () => {
  const strict = await startWebhook({}, { tlsMinVersion: '1.3' });
  onTestFinished(strict.stop);
  await expect(strict.post('/validate', BODY, { maxVersion: 'TLSv1.2' })).rejects.toThrow(/protocol version/);
  expect((await strict.post('/validate', BODY)).status).toBe(200);
});
