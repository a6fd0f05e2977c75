import fs from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { findBinaries } from './binaries.ts';
import { temporaryFolder } from './tether.ts';

const folder = temporaryFolder();
afterAll(() => folder.remove());

function fakeRelease(place, version) {
  const bin = path.join(folder.path, place);
  fs.mkdirSync(bin, { recursive: true });
  for (const name of ['kube-apiserver', 'etcd', 'kubectl']) {
    fs.writeFileSync(path.join(bin, name), `#!/bin/sh\necho Kubernetes v${version}\n`, { mode: 0o755 });
  }
  return bin;
}

describe('finding binaries', () => {
  const env = {
    KUBEBUILDER_ASSETS: fakeRelease('assets', '1.30.0'),
    PATH: fakeRelease('path', '1.31.0'),
    XDG_CACHE_HOME: folder.path,
  };
  const cached = fakeRelease('stagedoor/kubernetes-1.21.2/bin', '1.21.2');

  it.each([
    [undefined, env.KUBEBUILDER_ASSETS],
    ['1.31.0', env.PATH],
    ['1.21.2', cached],
  ])('takes the first place that has version %s', (version, place) => {
    expect(path.dirname(findBinaries(version, env).apiServer)).toBe(place);
  });

  it('says how to get them when there is no installer', () => {
    expect(() => findBinaries('1.25.0', env)).toThrow(/KUBEBUILDER_ASSETS.*PATH.*micromamba/);
  });
});
