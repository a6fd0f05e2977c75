// What the values do to the objects. chart.test.ts holds the chart to the same.
import { expect, it } from 'vitest';
import { inCluster } from '../../src/install/installation.ts';
import { operatorInstallation } from '../../src/install/operator-manifests.ts';
import { parseValues, resolveValues } from '../../src/install/resolve-values.ts';
import { EVERY_VALUE } from './every-value.ts';

const resolve = (values) => resolveValues(parseValues(JSON.stringify(values)), 'stagedoor');
const find = (objects, wanted) => objects.find(({ kind }) => kind === wanted);
const printed = (kind, values = {}) => find(inCluster(resolve(values)), kind);
const podsOf = (values) =>
  [inCluster, operatorInstallation].map(
    (make) => find(make(resolve(values)), 'Deployment').spec.template.spec,
  );

it('has Helm, Argo CD and Flux keep the CRDs', () => {
  expect(printed('CustomResourceDefinition').metadata.annotations).toMatchObject({
    'helm.sh/resource-policy': 'keep',
    'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
    'kustomize.toolkit.fluxcd.io/prune': 'disabled',
  });
});

it.each([
  ['stagedoor:local', 'mirror.io', 'mirror.io/stagedoor:local'],
  ['team/door:1', 'mirror.io/', 'mirror.io/team/door:1'],
  ['localhost:5000/team/door:1', 'mirror.io/all', 'mirror.io/all/team/door:1'],
  ['mirror.io/all/door:1', 'mirror.io/all', 'mirror.io/all/door:1'],
  ['example.com/door:1', '', 'example.com/door:1'],
])('takes %s from the registry "%s" as %s', (image, imageRegistry, expected) => {
  for (const { containers } of podsOf({ image, global: { imageRegistry } }))
    expect(containers[0].image).toBe(expected);
});

it("runs both pods in the image's group, and merges the security contexts with their defaults", () => {
  for (const pod of podsOf({ podSecurityContext: { runAsUser: 7, seccompProfile: null } })) {
    expect(pod.securityContext).toEqual({ runAsNonRoot: true, runAsUser: 7 });
    expect(pod.containers[0].securityContext).toMatchObject({
      runAsGroup: 65_532,
      readOnlyRootFilesystem: true,
    });
  }
});

it('can drop what a managed cluster refuses, and still leave a lost node', () => {
  for (const pod of podsOf({ tolerateControlPlane: false, avoidFakeNodes: false })) {
    expect(pod.affinity.nodeAffinity).toBeUndefined();
    expect(pod.tolerations.map(({ effect }) => effect)).toEqual(['NoExecute', 'NoExecute']);
  }
});

it("gives a constraint with no selector the rollout's own pods, beside the built-in one", () => {
  const zones = { maxSkew: 1, topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule' };
  const [builtIn, given] = podsOf({ topologySpreadConstraints: [zones] })[0].topologySpreadConstraints;
  expect(given).toEqual({
    ...zones,
    labelSelector: builtIn.labelSelector,
    matchLabelKeys: ['pod-template-hash'],
  });
});

it('sets the disruption budget, or leaves it out', () => {
  const budget = (podDisruptionBudget) => printed('PodDisruptionBudget', { podDisruptionBudget })?.spec;
  expect(budget({ minAvailable: 1 })).toMatchObject({ minAvailable: 1 });
  expect(budget({ minAvailable: 1 })).not.toHaveProperty('maxUnavailable');
  expect(budget({ enabled: false })).toBeUndefined();
});

it.each([
  [2, [2, 2, 2, 2]],
  [10, [10, 10, 10, 3]],
])('with a timeout of %i s, waits no longer for a Node than by default', (timeoutSeconds, expected) => {
  const { webhooks } = printed('ValidatingWebhookConfiguration', { timeoutSeconds });
  expect(webhooks.map((webhook) => webhook.timeoutSeconds)).toEqual(expected);
});

it('hands the operator every value, and every removal of a default', () => {
  const values = { ...EVERY_VALUE, resources: { limits: null } };
  const [{ image, args }] = podsOf(values)[1].containers;
  expect(resolve({ ...JSON.parse(args.at(-1).replace('--values-json=', '')), image })).toEqual(
    resolve(values),
  );
});
