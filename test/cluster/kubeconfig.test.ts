import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { stringify } from 'yaml';
import { findTarget } from '../../src/cluster/kubeconfig.ts';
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
  fs.writeFileSync(file, typeof content === 'string' ? content : stringify(content));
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
  it('prefers --kubeconfig to KUBECONFIG, and that to the home folder', () => {
    write('home/.kube/config', config('home', 'https://localhost:3'));
    vi.stubEnv('HOME', path.join(folder.path, 'home'));
    vi.stubEnv('KUBECONFIG', testing);
    expect(findTarget({ kubeconfig: staging }).cluster.name).toBe('staging');
    expect(findTarget({}).cluster.name).toBe('testing');
    vi.stubEnv('KUBECONFIG', '');
    expect(findTarget({}).cluster.name).toBe('home');
  });

  it('merges a list as kubectl does: the first wins, and missing or empty files are passed over', () => {
    vi.stubEnv('KUBECONFIG', both);
    const gaps = [path.join(folder.path, 'none'), write('empty', ''), both].join(path.delimiter);
    for (const kubeconfig of [undefined, gaps]) {
      expect(findTarget({ kubeconfig }).cluster.name).toBe('staging');
      expect(findTarget({ kubeconfig, context: 'testing' })).toMatchObject({
        cluster: { name: 'testing' },
        user: { token: 'token of staging' },
      });
    }
  });

  describe('with no kubeconfig', () => {
    function pretend({ inPod }) {
      vi.stubEnv('KUBECONFIG', '');
      vi.stubEnv('KUBERNETES_SERVICE_HOST', '::1');
      vi.stubEnv('KUBERNETES_SERVICE_PORT', '6443');
      vi.spyOn(fs, 'accessSync').mockImplementation((file) => {
        if (!(inPod && String(file).endsWith('serviceaccount/token'))) throw new Error('no such file');
      });
    }

    it("uses the pod's own account", () => {
      pretend({ inPod: true });
      expect(findTarget({})).toMatchObject({
        cluster: { server: 'https://[::1]:6443' },
        user: { authProvider: { name: 'tokenFile' } },
      });
    });

    it('never falls back to localhost:8080', () => {
      pretend({ inPod: false });
      expect(() => findTarget({})).toThrow('no cluster is configured; pass --kubeconfig');
    });
  });

  it('sends no credentials over plain HTTP', () => {
    const kubeconfig = write('plain', config('plain', 'http://localhost:1'));
    expect(findTarget({ kubeconfig }).user).toEqual({ name: 'anonymous' });
  });

  it.each([
    [{ kubeconfig: path.join(folder.path, 'none') }, /^there is no kubeconfig at /],
    [{ kubeconfig: both, context: 'stagign' }, /no context "stagign"; did you mean staging\?$/],
    [{ kubeconfig: write('no-context', { clusters: [] }) }, /no current context; choose one with --context$/],
    [{ kubeconfig: write('no-cluster', { ...config('a', ''), clusters: [] }) }, /has no cluster "a"$/],
    [{ kubeconfig: write('no-url', config('a', 'localhost:1')) }, /is no URL/],
    [{ kubeconfig: write('broken', 'token: [hunter2') }, /^cannot read the kubeconfig (?!.*hunter2).*$/],
  ])('says what is wrong in one line (%#)', (choice, message) => {
    expect(() => findTarget(choice)).toThrow(message);
  });
});
