// Answers that a healthy API server cannot be made to give on demand, from a scripted one.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Backoff } from '../../src/cluster/backoff.ts';
import { connect } from '../../src/cluster/cluster.ts';
import { temporaryFolder } from '../support/tether.ts';
import { eventually } from '../support/wait.ts';

const REF = { apiVersion: 'v1', resource: 'configmaps', namespace: 'default', name: 'x' };
const JSON_TYPE = { 'content-type': 'application/json' };
const version = (resourceVersion) => ({ metadata: { resourceVersion } });
const list = (at) => (response) =>
  response.writeHead(200, JSON_TYPE).end(JSON.stringify({ ...version(at), items: [version(at)] }));
const stream =
  (...events) =>
  (response) =>
    response.end(events.map((event) => `${JSON.stringify(event)}\n`).join(''));

/** Gives the answers in turn, and leaves any further request waiting. */
async function scripted(answers, clusterAt = (url) => ({ server: url })) {
  const requests = [];
  const server = http.createServer((request, response) => {
    answers[requests.push(new URL(request.url, 'http://direct')) - 1]?.(response);
  });
  server.on('connect', (request, socket) => {
    requests.push(request.url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const folder = temporaryFolder();
  onTestFinished(() => {
    server.close().closeAllConnections();
    folder.remove();
  });
  const kubeconfig = path.join(folder.path, 'kubeconfig');
  const host = `127.0.0.1:${server.address().port}`;
  const clusters = [{ name: 'c', cluster: clusterAt(`http://${host}`) }];
  fs.writeFileSync(
    kubeconfig,
    JSON.stringify({ clusters, contexts: [{ name: 'c', context: { cluster: 'c' } }] }),
  );
  return { requests, host, cluster: connect({ kubeconfig, context: 'c' }) };
}

function follow(cluster) {
  const seen = [];
  const watch = cluster.watch(REF, {
    seen: (object) => seen.push(object.metadata.resourceVersion),
    failed: (error) => seen.push(error),
  });
  onTestFinished(() => watch.stop());
  return seen;
}

describe('a watch', () => {
  it.each([
    ['an event', stream({ type: 'ERROR', object: { code: 410, message: 'too old' } })],
    ['a status', (response) => response.writeHead(410).end()],
  ])('lists again, quietly, after a 410 as %s', async (_, gone) => {
    const seen = follow((await scripted([list('1'), gone, list('9')])).cluster);
    await eventually(() => expect(seen).toEqual(['1', '9']));
  });

  it('goes on from its last bookmark after a clean close', async () => {
    const { cluster, requests } = await scripted([
      list('1'),
      stream({ type: 'BOOKMARK', object: version('5') }),
    ]);
    const seen = follow(cluster);
    await eventually(() => requests.length === 3);
    expect([seen, requests[2].searchParams.get('resourceVersion')]).toEqual([['1'], '5']);
  });

  it('backs off from a server that closes every connection at once', async () => {
    const { cluster, requests } = await scripted([list('1'), ...Array(100).fill(stream())]);
    const start = performance.now();
    follow(cluster);
    await eventually(() => requests.length >= 5);
    // Three waits lie between the four watches. They double from at least 100 ms.
    expect(performance.now() - start).toBeGreaterThan(600);
  });

  it('reports a stream that is no JSON, and lists again', async () => {
    const seen = follow(
      (await scripted([list('1'), (response) => response.end('<html>\n'), list('2')])).cluster,
    );
    await eventually(() => expect(seen).toEqual(['1', expect.any(Error), '2']));
  });
});

describe('a call', () => {
  const busy = (response) => response.writeHead(429, { 'retry-after': '0' }).end();

  it('is made again after a 429, but not for ever', async () => {
    const { cluster } = await scripted([busy, list('1'), ...Array(5).fill(busy)]);
    expect(await cluster.get(REF)).toMatchObject(version('1'));
    await expect(cluster.get(REF)).rejects.toMatchObject({ status: 429 });
  });

  it('is not made again after a 5xx that names no time, or one past its time-out', async () => {
    const later = (response) => response.writeHead(503, { 'retry-after': '3600' }).end();
    const { cluster, requests } = await scripted([(response) => response.writeHead(500).end(), later]);
    await expect(cluster.get(REF)).rejects.toMatchObject({ status: 500 });
    await expect(cluster.get(REF)).rejects.toMatchObject({ status: 503 });
    expect(requests).toHaveLength(2);
  });

  it.each([
    ['stalls', () => {}, 'timed out'],
    ['is cut short', (response) => response.destroy(), 'no answer'],
  ])('fails if its body %s', async (_, then, message) => {
    const { cluster } = await scripted([(response) => response.write('{', () => then(response))]);
    await expect(cluster.get(REF, { timeoutMs: 300 })).rejects.toThrow(message);
  });

  it("makes one line of a gateway's page", async () => {
    const { cluster } = await scripted([(response) => response.writeHead(502).end('bad\n\x1b[31mgateway')]);
    await expect(cluster.get(REF)).rejects.toThrow('the API server answered 502: bad\\n\\u001b[31mgateway');
  });

  it("keeps the path in the server's URL", async () => {
    const { cluster, requests } = await scripted([list('1')], (url) => ({ server: `${url}/clusters/one/` }));
    await cluster.get(REF);
    expect(requests[0].pathname).toBe('/clusters/one/api/v1/namespaces/default/configmaps/x');
  });

  it("goes through the kubeconfig's proxy", async () => {
    const { cluster, requests, host } = await scripted([], (url) => ({
      server: url.replace('http', 'https'),
      'proxy-url': url,
    }));
    await expect(cluster.get(REF)).rejects.toThrow('403');
    expect(requests).toEqual([host]);
  });
});

describe("the API server's clock", () => {
  const dated = (date) => (response) => {
    response.sendDate = false;
    response.writeHead(404, date ? { date } : {}).end();
  };

  it.each([
    ['no Date', undefined, Date.now()],
    ['an unreadable Date', 'soon', Date.now()],
    ['a Date far from ours', 'Wed, 01 Jan 2020 00:00:00 GMT', Date.UTC(2020, 0)],
  ])('after an answer with %s', async (_, date, expected) => {
    const { cluster } = await scripted([dated(date)]);
    await cluster.get(REF);
    expect(Math.abs(cluster.now() - expected)).toBeLessThan(600_000);
  });
});

describe('back-off', () => {
  it('doubles up to its limit, with jitter, and starts over', () => {
    const backoff = new Backoff(100, 500);
    const shares = [100, 200, 400, ...Array(2_000).fill(500)].map((step) => backoff.next() / step);
    expect(shares.filter((share) => !(share >= 0.5 && share <= 1))).toEqual([]);
    expect(new Set(shares).size).toBeGreaterThan(1_000);
    backoff.reset();
    expect(backoff.next()).toBeLessThanOrEqual(100);
  });
});
