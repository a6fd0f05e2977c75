import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { EVERY_VALUE } from '../install/every-value.ts';
import { objectsIn } from '../support/manifests.ts';
import { localCertificates, stagedoor } from '../support/stagedoor.ts';
import { temporaryFolder } from '../support/tether.ts';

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

describe('manifests --values', () => {
  const folder = temporaryFolder().path;
  function values(name: string, text: string | Buffer) {
    fs.writeFileSync(path.join(folder, name), text);
    return `--values=${path.join(folder, name)}`;
  }
  const specOf = ({ objects }) => objects.find(({ kind }) => kind === 'Deployment').spec;

  it('lets a later file win over an earlier one, and a flag over both, even at its default', async () => {
    const first = 'image: one\nreplicas: 5\nnodeSelector: {a: b}\npodLabels: {x: "1", z: "1"}\ncrds: false\n';
    const second = Buffer.from('\ufeffimage: two\r\npodLabels: {z: "2"}\r\n', 'utf16le');
    const printed = await print(
      values('a', first),
      values('b', second),
      '--replicas=2',
      '--node-selector=c=d',
    );
    const { replicas, template } = specOf(printed);
    expect([replicas, template.spec.containers[0].image, template.spec.nodeSelector]).toEqual([
      2,
      'two',
      { c: 'd' },
    ]);
    expect(template.metadata.labels).toMatchObject({ x: '1', z: '2' });
    expect(printed.stdout).not.toContain('CustomResourceDefinition');
  });

  it('lets a variable that is "false" win over the file too', async () => {
    const args = ['manifests', values('on', 'warnOnly: true\ncrds: false\n')];
    const env = { STAGEDOOR_WARN_ONLY: 'false', STAGEDOOR_NO_CRDS: 'false' };
    const { stdout } = await stagedoor(args, { env });
    expect(stdout).toContain('CustomResourceDefinition');
    expect(stdout).not.toContain('--warn-only');
  });

  it('keeps pods off fake nodes, and under their selector, whatever the other values say', async () => {
    const all = values('all', JSON.stringify({ ...EVERY_VALUE, avoidFakeNodes: true }));
    const { selector, template } = specOf(await print(all));
    expect(template.metadata.labels).toMatchObject(selector.matchLabels);
    const { nodeSelectorTerms } =
      template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution;
    expect(nodeSelectorTerms.map((term) => term.matchExpressions.at(-1).values)).toEqual([
      ['kwok'],
      ['kwok'],
    ]);
  });

  it('passes `serve` only flags that it has', async () => {
    const all = values('own', JSON.stringify({ ...EVERY_VALUE, tls: 'self-managed' }));
    const { stdout: help } = await stagedoor(['serve', '--help']);
    const [, ...flags] = specOf(await print(all)).template.spec.containers[0].args;
    expect(flags).toEqual(
      expect.arrayContaining(['--port=10250', '--tls-min-version=1.3', '--ca-overlap=3600']),
    );
    for (const flag of flags) expect(help).toContain(`${flag.split('=')[0]} `);
  });

  it('refuses a low limit in each command, but opens the file, so that a later one can correct it', async () => {
    const low = values('low', 'image: one\nresources: {limits: {memory: 128Mi}}');
    const stderr = expect.stringMatching(/^error: resources.limits.memory is 128Mi, .* at least 512Mi/);
    for (const command of [['manifests'], ['manifests', '--operator'], ['operator', '--once']])
      expect(await stagedoor([...command, low])).toEqual({ status: 2, stdout: '', stderr });
    await print(low, values('raised', 'resources: {limits: {memory: 1Gi}}'));
  });

  it.each([
    ['replica: 3', /^error: values file .*bad: unknown key "replica"; did you mean replicas\?\n$/],
    ['image: [', /^error: values file .*bad: line 1, /],
    ['policy: {rules: {jq: warn}}', /^error: the value "policy": rules: unknown rule "jq"/],
  ])('refuses %s', async (text, message) => {
    const result = await stagedoor(['manifests', values('bad', text)]);
    expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });
});

describe('operator', () => {
  it('wants an image before it even looks for a cluster', async () => {
    const stderr = 'error: say which image to install, with --image or STAGEDOOR_IMAGE\n';
    expect(await stagedoor(['operator'])).toEqual({ status: 2, stdout: '', stderr });
  });
});
