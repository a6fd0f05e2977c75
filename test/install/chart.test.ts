// The chart and `manifests` give the same objects, and refuse the same values.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { inCluster } from '../../src/install/installation.ts';
import { parseValues, resolveValues } from '../../src/install/resolve-values.ts';
import { valuesSchema } from '../../src/install/values.ts';
import { CHART, helm } from '../support/helm.ts';
import { objectsIn } from '../support/manifests.ts';
import { temporaryFolder } from '../support/tether.ts';
import { EVERY_VALUE } from './every-value.ts';

const template = (values: object, ...flags: string[]) =>
  helm(['template', 'any-name', CHART, '--namespace=123', '--values=-', ...flags], {
    input: JSON.stringify(values),
  });

const printed = (values: object) => inCluster(resolveValues(parseValues(JSON.stringify(values)), '123'));

function byName(objects) {
  return Object.fromEntries(objects.map((object) => [`${object.kind} ${object.metadata.name}`, object]));
}

async function rendered(values: object, ...flags: string[]) {
  const { status, stdout, stderr } = await template(values, ...flags);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const objects = objectsIn(stdout);
  for (const { metadata } of objects) {
    delete metadata.labels['app.kubernetes.io/managed-by'];
    delete metadata.labels['helm.sh/chart'];
  }
  return byName(objects);
}

const lowered = (level) => ({ rules: { 'execution-hook/author-rights': level } });

const apart = (topologyKey) => ({ maxSkew: 1, topologyKey, whenUnsatisfiable: 'DoNotSchedule' });

it('passes "helm lint"', async () => {
  expect(await helm(['lint', '--strict', CHART])).toMatchObject({ status: 0 });
});

it('is tried with every value', () => {
  expect(Object.keys(EVERY_VALUE)).toEqual(Object.keys(valuesSchema.shape));
});

it.each([
  ['none', {}, true],
  ['every value', EVERY_VALUE, false],
  ['every value, self-managed', { ...EVERY_VALUE, tls: 'self-managed' }, false],
  ['service-ca', { tls: 'service-ca', kubeVersion: '1.27', commonLabels: { a: 'b' } }, true],
  ['cert-manager', { tls: 'cert-manager', kubeVersion: '1.28', tlsMinVersion: 1.3 }, true],
  [
    'one replica on the host network',
    { hostNetwork: true, replicas: 1, networkPolicy: { enabled: true } },
    true,
  ],
  ['a default that is removed', { resources: { limits: { memory: null, cpu: '1' } } }, true],
  ['empty keys', { resources: null, tolerations: null, podLabels: null, podMonitor: null, policy: {} }, true],
  [
    'none of the defaults that --reuse-values would lack',
    {
      timeoutSeconds: null,
      podSecurityContext: null,
      securityContext: null,
      tolerateControlPlane: null,
      avoidFakeNodes: null,
      topologySpreadConstraints: null,
      podDisruptionBudget: null,
    },
    true,
  ],
  ['a policy as text', { policy: '# Ours.\r\nrules:\r\n  stage/author-rights: warn\r\n' }, true],
  ['a policy that keeps the check of authors', { policy: lowered('deny') }, true],
  ['a policy that lowers it', { policy: lowered('warn') }, false],
  ['a bare off, which YAML reads as false', { policy: lowered(false) }, false],
  ['the same as text', { policy: 'rules: {hook-action/author-rights: off}' }, false],
  ['warnOnly', { warnOnly: true }, false],
  ['failing open', { failurePolicy: 'ignore' }, false],
  ['--warn-only as an argument', { extraArgs: ['--warn-only'] }, false],
  ['a policy from a variable', { extraEnv: [{ name: 'STAGEDOOR_POLICY', value: '/own.yaml' }] }, false],
  ['the lowest limits', { resources: { limits: { memory: 536_870_912, cpu: '250m' } } }, true],
  ['the same in other units', { resources: { limits: { memory: '.5Gi', cpu: '25e-2' } } }, true],
  ['the shortest lifetimes', { tls: 'cert-manager', leafLifetime: 3600, caLifetime: 7201 }, true],
  ['short lifetimes that go unused', { tls: 'service-ca', leafLifetime: 60, caLifetime: 60 }, true],
  ['one replica on an old cluster', { replicas: 1, kubeVersion: '1.26', timeoutSeconds: 30 }, true],
  [
    'no affinity or budget',
    { avoidFakeNodes: false, affinity: { podAffinity: {} }, podDisruptionBudget: { enabled: false } },
    true,
  ],
  [
    'constraints of their own',
    {
      topologySpreadConstraints: [{ ...apart('kubernetes.io/hostname'), labelSelector: {} }, apart('zone')],
      podDisruptionBudget: { maxUnavailable: 0 },
    },
    true,
  ],
  ['no aggregated roles', { aggregatedRoles: false }, false],
])('gives what `manifests` does for %s', async (_, values, hasAggregatedRoles) => {
  const objects = await rendered(values);
  expect(objects).toEqual(byName(printed(values)));
  expect('ClusterRole stagedoor-edit' in objects).toBe(hasAggregatedRoles);
});

it("fits the cluster's version", async () => {
  expect(await rendered({}, '--kube-version=v1.21.2-gke.100')).toEqual(
    await rendered({ kubeVersion: '1.21' }),
  );
});

it('leaves the namespace to a tool that knows the cluster, and never prints a built-in one', async () => {
  expect(await rendered({}, '--api-versions=v1/Namespace')).not.toHaveProperty(['Namespace 123']);
  expect(await rendered({}, '--namespace=default')).not.toHaveProperty(['Namespace default']);
});

it("is a conditional subchart, with its parent's registry", async () => {
  const parent = temporaryFolder().path;
  fs.cpSync(CHART, path.join(parent, 'charts/stagedoor'), { recursive: true });
  const dependencies = [{ name: 'stagedoor', version: '*', condition: 'stagedoor.enabled' }];
  const chart = { apiVersion: 'v2', name: 'parent', version: '1.0.0', dependencies };
  fs.writeFileSync(path.join(parent, 'Chart.yaml'), JSON.stringify(chart));
  const render = (enabled) =>
    helm(['template', parent, `--set=stagedoor.enabled=${enabled},global.imageRegistry=mirror.example.com`]);
  expect(await render(true)).toMatchObject({
    stderr: '',
    stdout: expect.stringContaining('image: "mirror.example.com/stagedoor:local"'),
  });
  expect((await render(false)).stdout.trim()).toBe('');
});

it.each([
  [{ replica: 3 }, 'replica', 'unknown key "replica"; did you mean replicas?'],
  [{ podMonitor: { enable: true } }, 'enable', 'podMonitor: unknown key "enable"; did you mean enabled?'],
  [{ resources: { limit: {} } }, 'limit', 'did you mean limits?'],
  [{ resources: { limits: { memory: '1GB' } } }, 'memory', 'resources.limits.memory is "1GB"; write'],
  [{ tls: 'selfmanaged' }, 'tls', 'write self-managed, service-ca or cert-manager'],
  [{ replicas: 0 }, 'replicas', 'replicas is 0; write a whole number from 1 to 999'],
  [{ port: 443 }, 'port', 'port is 443; write a whole number from 1024'],
  [{ port: 8080 }, 'are both 8080', 'port and probePort are both 8080'],
  [{ caLifetime: 86_400 }, 'at least 518400', 'make it at least 518400, or shorten caOverlap'],
  ...[
    [{ resources: { limits: { memory: '512M' } } }, 'resources.limits.memory is 512M, at which a large'],
    [{ resources: { limits: { memory: 536_870_911 } } }, 'resources.limits.memory is 536870911, at which'],
    [{ resources: { limits: { cpu: '249m' } } }, 'resources.limits.cpu is 249m, at which a valid Stage'],
    [
      { resources: { limits: { cpu: 0.1 } } },
      'is 0.1, at which a valid Stage can time out; make it at least 250m',
    ],
    [
      { tls: 'cert-manager', caLifetime: 2_592_000 },
      'make it more than 15552000, which is twice leafLifetime',
    ],
    [
      { tls: 'cert-manager', caLifetime: 7200, leafLifetime: 3600 },
      'caLifetime is 7200, so the CA could expire',
    ],
    [{ tls: 'cert-manager', leafLifetime: 3599 }, 'leafLifetime is 3599, but cert-manager issues nothing'],
  ].map(([values, bothSay]) => [values, bothSay, bothSay]),
  [{ timeoutSeconds: 31 }, 'timeoutSeconds', 'timeoutSeconds is 31; write a whole number from 1 to 30'],
  [{ kubeVersion: 1.3 }, 'kubeVersion', 'kubeVersion is 1.3; write'],
  [{ image: 'https://example.com/door' }, 'image', 'give an image, such as'],
  [{ podLabels: { ready: true } }, 'ready', 'podLabels.ready is true; write text, in quotes'],
  [{ clientCa: '/etc/ca.crt' }, 'clientCa', 'give the certificate itself, in PEM'],
  [{ policy: { rule: {} } }, "'rule'", 'unknown key "rule"; did you mean rules?'],
  [{ policy: { rules: { 'stage/jg': 'warn' } } }, 'stage/jg', 'did you mean stage/jq?'],
])('refuses %j, as `manifests` does', async (values, helmSays, weSay) => {
  expect(() => printed(values)).toThrow(weSay);
  expect(await template(values)).toMatchObject({ status: 1, stderr: expect.stringContaining(helmSays) });
});
