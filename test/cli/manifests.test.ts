import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { objectsIn } from '../support/manifests.ts';
import { localCertificates, stagedoor } from '../support/stagedoor.ts';

let certDir: string;
beforeAll(async () => void (certDir = await localCertificates()));

async function print(...args: string[]) {
  const { status, stdout, stderr } = await stagedoor(['manifests', ...args]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const objects = objectsIn(stdout);
  return { stdout, objects, webhooks: objects.flatMap(({ webhooks = [] }) => webhooks) };
}

const failingClosed = (webhooks) =>
  webhooks.filter((one) => one.failurePolicy === 'Fail').map(({ name }) => name.split('.')[0]);

describe('manifests', () => {
  it('prints our two CRDs and both configurations for a URL, with the CA and never a key', async () => {
    const { objects, webhooks } = await print('--url=https://localhost:8443/', `--cert-dir=${certDir}`);
    expect(objects.map(({ kind }) => kind).join()).toBe(
      'CustomResourceDefinition,CustomResourceDefinition,MutatingWebhookConfiguration,ValidatingWebhookConfiguration',
    );
    expect(webhooks[0]).toMatchObject({
      sideEffects: 'None',
      reinvocationPolicy: 'IfNeeded',
      clientConfig: { url: 'https://localhost:8443/mutate' },
    });
    expect(atob(webhooks[0].clientConfig.caBundle)).toBe(
      fs.readFileSync(path.join(certDir, 'ca.crt'), 'utf8'),
    );
    expect(new Set(failingClosed(webhooks))).toEqual(new Set(['stage', 'executionhook', 'hookaction']));
  });

  it.each(['--warn-only', '--failure-policy=ignore'])('fails open with %s', async (flag) => {
    const { webhooks } = await print('--image=stagedoor:local', flag);
    expect([webhooks.length, failingClosed(webhooks)]).toEqual([8, []]);
  });

  it('has pods that the Service can reach, on real nodes', async () => {
    const { objects } = await print('--image=stagedoor:local');
    const pod = objects.find(({ kind }) => kind === 'Deployment').spec.template.spec;
    expect(pod).toMatchObject({
      enableServiceLinks: false,
      containers: [{ args: expect.arrayContaining(['--host=::']) }],
    });
    expect(JSON.stringify(pod.affinity.nodeAffinity)).toContain(
      '{"key":"type","operator":"NotIn","values":["kwok"]}',
    );
  });

  it('leaves match conditions out below 1.28', async () => {
    const printFor = async (version) =>
      (await print('--image=stagedoor:local', `--kube-version=${version}`)).stdout;
    expect(await printFor('v1.27.3-eks')).not.toContain('matchConditions');
    expect(await printFor('1.28')).toContain('matchConditions');
  });

  it('puts the configurations last, also for Argo CD, with no placeholder for the bundle', async () => {
    const { stdout, objects } = await print('--image=stagedoor:local');
    const waves = objects.map(
      ({ metadata }) => metadata.annotations?.['argocd.argoproj.io/sync-wave'] ?? '0',
    );
    expect(waves.join('')).toMatch(/^0+11$/);
    expect(stdout).not.toContain('caBundle');
  });

  it.each([
    [
      ['--url=https://host.docker.internal:8443'],
      /not for host.docker.internal; run "stagedoor certs .*--name host.docker.internal"/,
    ],
    [['--url=http://localhost'], /Write https:/],
    [['--url=https://localhost/validate'], /Leave out \/mutate and \/validate/],
    [['--url=https://localhost', '--replicas=3'], /--replicas is for a webhook in the cluster/],
    [[], /say where the webhook runs/],
  ])('refuses %j', async (args, message) => {
    const result = await stagedoor(['manifests', ...args], { env: { STAGEDOOR_CERT_DIR: certDir } });
    expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });
});

describe('operator', () => {
  it('wants an image before it even looks for a cluster', async () => {
    const stderr = 'error: say which image to install, with --image or STAGEDOOR_IMAGE\n';
    expect(await stagedoor(['operator'])).toEqual({ status: 2, stdout: '', stderr });
  });
});
