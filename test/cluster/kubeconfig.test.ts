import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { identityOf } from '../../src/cluster/kubeconfig/identity.ts';
import { proxyFor } from '../../src/cluster/kubeconfig/proxy.ts';
import { findTarget } from '../../src/cluster/kubeconfig/target.ts';
import { writeYaml } from '../../src/languages/yaml/write.ts';
import { temporaryFolder } from '../support/tether.ts';

const folder = temporaryFolder();
afterAll(() => folder.remove());
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function write(name, content) {
  const file = path.join(folder.path, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === 'string' ? content : writeYaml(content));
  return file;
}

const config = (name, server) => ({
  'current-context': name,
  contexts: [{ name, context: { cluster: name, user: 'shared' } }],
  clusters: [{ name, cluster: { server } }],
  users: [{ name: 'shared', user: { token: `token of ${name}` } }],
});
const staging = write('staging', config('staging', 'https://localhost:1'));
const testing = write('testing', config('testing', 'https://localhost:2'));
const both = [staging, testing].join(path.delimiter);

describe('finding the cluster', () => {
  it('prefers the given file to the home folder', () => {
    write('home/.kube/config', config('home', 'https://localhost:3'));
    const env = { HOME: path.join(folder.path, 'home') };
    expect(findTarget({ kubeconfig: staging, env }).cluster.server).toBe('https://localhost:1');
    expect(findTarget({ kubeconfig: '', env }).cluster.server).toBe('https://localhost:3');
  });

  it('merges a list as kubectl does: the first wins, and missing or empty files are passed over', () => {
    const gaps = [path.join(folder.path, 'none'), write('empty', '# nothing'), both].join(path.delimiter);
    for (const kubeconfig of [both, gaps]) {
      expect(findTarget({ kubeconfig }).cluster.server).toBe('https://localhost:1');
      expect(findTarget({ kubeconfig, context: 'testing' })).toMatchObject({
        cluster: { server: 'https://localhost:2' },
        user: { token: 'token of staging' },
      });
    }
  });

  describe('with no kubeconfig', () => {
    function pretend({ inPod }) {
      vi.stubEnv('KUBERNETES_SERVICE_HOST', '::1');
      vi.stubEnv('KUBERNETES_SERVICE_PORT', '6443');
      vi.spyOn(fs, 'existsSync').mockImplementation((file) => inPod && file.endsWith('serviceaccount/token'));
      vi.spyOn(fs, 'accessSync').mockImplementation(() => {
        throw new Error('no such file');
      });
    }

    it("uses the pod's own account", () => {
      pretend({ inPod: true });
      expect(findTarget({})).toMatchObject({
        cluster: { server: 'https://[::1]:6443' },
        user: { tokenFile: expect.stringContaining('serviceaccount/token') },
      });
    });

    it('never falls back to localhost:8080', () => {
      pretend({ inPod: false });
      expect(() => findTarget({})).toThrow('no cluster is configured; pass --kubeconfig');
    });
  });

  it.each([
    ['a byte order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['a key twice', (text) => `kind: Config\nkind: Config\n${text}`],
  ])('reads a file with %s', (_, saved) => {
    const kubeconfig = path.join(folder.path, 'saved');
    fs.writeFileSync(kubeconfig, saved(fs.readFileSync(staging, 'utf8')));
    expect(findTarget({ kubeconfig })).toEqual(findTarget({ kubeconfig: staging }));
  });

  it("takes the context's namespace, or default", () => {
    const written = config('a', 'https://localhost:1');
    written.contexts[0].context.namespace = 'shop';
    const files = [write('namespaced', written), staging];
    expect(files.map((kubeconfig) => findTarget({ kubeconfig }).namespace)).toEqual(['shop', 'default']);
  });

  it('sends no credentials over plain HTTP', async () => {
    const kubeconfig = write('plain', config('plain', 'http://localhost:1'));
    expect((await identityOf(findTarget({ kubeconfig }))).headers).toEqual({});
  });

  it.each([
    [{ kubeconfig: path.join(folder.path, 'none') }, /^there is no kubeconfig at /],
    [{ kubeconfig: both, context: 'stagign' }, /no context "stagign"; did you mean staging\?$/],
    [{ kubeconfig: write('no-context', { clusters: [] }) }, /no current context; choose one with --context$/],
    [{ kubeconfig: write('no-cluster', { ...config('a', ''), clusters: [] }) }, /has no cluster "a"$/],
    [{ kubeconfig: write('stray', { contexts: [{ name: 'a' }] }), context: 'a' }, /"a" names no cluster/],
    [
      { kubeconfig: write('typed', { users: [{ user: { 'as-groups': 'a' } }] }) },
      /users\[0]\.user.*as-groups.*array/,
    ],
    [{ kubeconfig: write('no-url', config('a', 'localhost:1')) }, /is no URL/],
    [{ kubeconfig: write('broken', 'token: [hunter2') }, /^cannot read the kubeconfig (?!.*hunter2).*$/],
  ])('says what is wrong in one line (%#)', (choice, message) => {
    expect(() => findTarget(choice)).toThrow(message);
  });
});

describe('a proxy from the environment', () => {
  const PROXY = 'http://127.0.0.1:3128';

  it.each([
    ['https://api.example.com', '', true],
    ['https://api.example.com', '*', false],
    ['https://api.example.com', 'other.test, Example.com', false],
    ['https://api.example.com', '.example.com', false],
    ['https://api.example.com', '*.example.com', false],
    ['https://example.com', '.example.com', true],
    ['https://myexample.com', 'example.com', true],
    ['https://api.example.com', 'example.com:443', false],
    ['https://api.example.com:6443', 'example.com:443', true],
    ['https://10.96.0.1', '10.96.0.0/12', false],
    ['https://10.112.0.1', '10.96.0.0/12,fd00::/8,10.0.0.0/99,0.1', true],
    ['https://10.96.0.1:6443', '10.96.0.1:6443', false],
    ['https://[fd00::1]', 'fd00::/8', false],
    ['https://[fd00::1]:6443', '[fd00:0::1]:6443', false],
    ['https://localhost', '', false],
    ['https://127.0.0.2', '', false],
    ['https://[::1]', '', false],
    ['http://api.example.com', '', false],
  ])('for %s with NO_PROXY=%s is used: %s', (server, NO_PROXY, isUsed) => {
    expect(proxyFor(new URL(server), { HTTPS_PROXY: PROXY, NO_PROXY })).toBe(isUsed ? PROXY : undefined);
  });

  it('may be in lower case, and have no scheme', () => {
    expect(proxyFor(new URL('http://example.com'), { http_proxy: '127.0.0.1:3128' })).toBe(PROXY);
  });
});
