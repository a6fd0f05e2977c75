import { beforeAll, expect, it } from 'vitest';
import {
  AGGREGATED_ROLES,
  CONFIGURATIONS,
  entryOf,
  namespaceEntry,
  WEBHOOK,
} from '../../../src/install/inventory.ts';
import { objectsIn } from '../../support/manifests.ts';
import { stagedoor } from '../../support/stagedoor.ts';
import { eventually, sleep } from '../../support/wait.ts';
import { ACCOUNT, describeOperator, pathOf } from './scene.ts';

const { account, binding, budget, clusterRole, deployment, mutating, role, service, validating } = WEBHOOK;
const NAMESPACE = namespaceEntry('stagedoor');
const POD = '/spec/template/spec';
const CONTAINER = `${POD}/containers/0`;

const add = (path, value) => ({ op: 'add', path, value });
const remove = (path) => ({ op: 'remove', path });

/** Without what changes at every write. */
const content = ({ metadata: { labels, annotations, ownerReferences }, ...rest }) => ({
  labels,
  annotations,
  ownerReferences,
  ...rest,
  status: undefined,
});

describeOperator('the operator', (scene, server) => {
  let operator;
  let printed;

  beforeAll(async () => {
    const { stdout } = await stagedoor(['manifests', '--image=stagedoor:local']);
    // The aggregated roles come with the operator, and are not its to keep.
    const aggregated = Object.values(AGGREGATED_ROLES).map(({ name }) => name);
    printed = objectsIn(stdout).filter(({ metadata }) => !aggregated.includes(metadata.name));
    operator = await scene.startOperator();
  });

  it('creates the configurations only once a pod is ready, and they fail open until they hold a bundle', async () => {
    await operator.pending(3);
    await scene.rollOut({ ready: 0 });
    await scene.atRest();
    expect([await scene.has(budget), await scene.has(mutating), await scene.has(validating)]).toEqual([
      true,
      false,
      false,
    ]);

    await scene.rollOut();
    expect(await eventually(() => scene.failurePolicies())).toBe('Ignore,Ignore');
    await scene.patch(validating, [add('/webhooks/1/clientConfig/caBundle', btoa('one'))]);
    const policies = async () =>
      (await scene.get(validating)).webhooks.map((one) => one.failurePolicy).join();
    await eventually(async () => (await policies()) === 'Ignore,Fail,Ignore,Ignore');
    await scene.inject((name) => name);
    await operator.pending(0);
  });

  it('has applied, on the server side, what `manifests` prints', async () => {
    for (const object of printed) {
      const live = await scene.get(entryOf(object));
      expect(live).toMatchObject(object);
      expect(live.metadata.managedFields).toContainEqual(
        expect.objectContaining({ manager: 'stagedoor-operator', operation: 'Apply' }),
      );
    }
  });

  it.each([
    [
      'an objectSelector',
      validating,
      [add('/webhooks/0/objectSelector', { matchLabels: { never: 'true' } })],
    ],
    [
      'a match condition',
      mutating,
      [add('/webhooks/1/matchConditions/-', { name: 'never', expression: 'false' })],
    ],
    ['a failure policy', validating, [add('/webhooks/2/failurePolicy', 'Ignore')]],
    [
      'a URL in place of the Service',
      mutating,
      [
        remove('/webhooks/0/clientConfig/service'),
        add('/webhooks/0/clientConfig/url', 'https://127.0.0.1:1'),
      ],
    ],
    ['reordered webhooks', validating, [{ op: 'move', from: '/webhooks/0', path: '/webhooks/3' }]],
    [
      "another issuer's annotation",
      mutating,
      [add('/metadata/annotations/cert-manager.io~1inject-ca-from', 'a/b')],
    ],
    ['an argument', deployment, [add(`${CONTAINER}/args/-`, '--warn-only')]],
    ['a variable', deployment, [add(`${CONTAINER}/env`, [{ name: 'STAGEDOOR_WARN_ONLY', value: 'true' }])]],
    ['a container', deployment, [add(`${POD}/containers/0`, { name: 'first', image: 'other' })]],
    [
      'another kind of probe',
      deployment,
      [add(`${CONTAINER}/readinessProbe`, { exec: { command: ['false'] } })],
    ],
    ['a field that only has a default', deployment, [add(`${POD}/schedulerName`, 'none')]],
    [
      'an edit that hides its owner',
      deployment,
      [add('/spec/paused', true), add('/metadata/managedFields', [{}])],
    ],
    ['a port', service, [add('/spec/ports/0/port', 444)]],
    ['a selector', service, [add('/spec/selector/never', 'true')]],
    ['a type of Service', service, [add('/spec/type', 'NodePort')]],
    ['a top-level field', account, [add('/automountServiceAccountToken', false)]],
    ['fewer permissions', clusterRole, [remove('/rules/0')]],
    ['more permissions', role, [add('/rules/-', { apiGroups: ['*'], resources: ['*'], verbs: ['*'] })]],
    ['a subject', binding, [add('/subjects/-', { kind: 'User', name: 'guest' })]],
    ['a budget', budget, [remove('/spec/maxUnavailable'), add('/spec/minAvailable', 2)]],
    ['a removed owner', validating, [remove('/metadata/ownerReferences')]],
    ['our label', NAMESPACE, [remove('/metadata/labels/app.kubernetes.io~1name')]],
  ])('undoes %s', async (_, entry, edit) => {
    const before = content(await scene.get(entry));
    expect(content(await scene.patch(entry, edit))).not.toEqual(before);
    await eventually(async () => expect(content(await scene.get(entry))).toEqual(before));
  });

  it('tells of a repair in an Event, the log and the metrics, with the field and who had set it', async () => {
    const message = 'undid an edit of webhooks[0].objectSelector.matchLabels (set by someone)';
    expect(operator.said('Repaired')).toContain(`ValidatingWebhookConfiguration stagedoor: ${message}`);
    const involvedObject = expect.objectContaining({ kind: validating.kind, name: 'stagedoor' });
    expect(await scene.events('Repaired')).toContainEqual(
      expect.objectContaining({ type: 'Normal', message, involvedObject }),
    );
    expect(await operator.metrics()).toContain(
      'events_total{kind="Role",name="stagedoor",reason="Repaired"} 1',
    );
    expect((await operator.probe('/readyz')).status).toBe(200);
  });

  it('never loses a bundle to a repair, however the two writers interleave', async () => {
    for (let round = 0; round < 8; round++) {
      await scene.patch(validating, [add('/webhooks/0/timeoutSeconds', 10 + round)]);
      await sleep(round * 3);
      await scene.patch(validating, [add('/webhooks/0/clientConfig/caBundle', btoa(`${round}`))], 'injector');
      await eventually(async () => (await scene.get(validating)).webhooks[0].timeoutSeconds === 5);
      expect((await scene.get(validating)).webhooks[0].clientConfig.caBundle).toBe(btoa(`${round}`));
    }
  });

  it('says when something keeps changing an object, and then repairs it only once a second', async () => {
    const sinceContested = () => {
      const lines = operator.logs().filter(({ kind }) => kind === budget.kind);
      const start = lines.findIndex(({ reason }) => reason === 'Contested');
      return start === -1 ? [] : lines.slice(start);
    };
    await eventually(
      async () => {
        await scene.patch(budget, { spec: { maxUnavailable: 0 } });
        return sinceContested().filter(({ reason }) => reason === 'Repaired').length >= 2;
      },
      { interval: 5 },
    );
    const [contested, ...later] = sinceContested();
    expect(contested.msg).toContain('something keeps changing it');
    expect(Date.parse(later.at(-1).time) - Date.parse(contested.time)).toBeGreaterThan(1500);
    await eventually(async () => (await scene.get(budget)).spec.maxUnavailable === 1);
  });

  it('puts back everything that is deleted, and fails open until the bundles are back', async () => {
    const entries = printed.map(entryOf).filter(({ kind }) => kind !== 'Namespace');
    await Promise.all(
      entries.map(async (entry) => {
        const { uid } = (await scene.get(entry)).metadata;
        await scene.delete(entry);
        await eventually(async () => (await scene.get(entry)).metadata.uid !== uid);
      }),
    );
    expect(await scene.failurePolicies()).toBe('Ignore,Ignore');
    await scene.rollOut();
    await scene.inject((name) => name);
    await operator.pending(0);
    expect(await scene.failurePolicies()).toBe('Fail,Fail');
  });

  it("makes no write at rest, nor for other people's labels, annotations, bundles and status", async () => {
    await scene.atRest();
    const writes = scene.writes();
    const metadata = { labels: { team: 'a' }, annotations: { note: 'b' } };
    for (const entry of printed.map(entryOf)) await scene.patch(entry, { metadata });
    await scene.patch(deployment, { spec: { template: { metadata } } });
    await scene.patch(account, { secrets: [{ name: 'token' }], imagePullSecrets: [{ name: 'dockercfg' }] });
    await scene.inject(() => 'rotated');
    await scene.rollOut({ ready: 1 });
    await scene.atRest();
    expect(scene.writes()).toEqual(writes);
  });

  it('keeps those through a repair', async () => {
    const before = await Promise.all(
      [deployment, account].map(async (entry) => content(await scene.get(entry))),
    );
    await scene.patch(deployment, [add(`${CONTAINER}/image`, 'other')]);
    await scene.patch(account, { automountServiceAccountToken: false });
    await eventually(async () =>
      expect([await scene.get(deployment), await scene.get(account)].map(content)).toEqual(before),
    );
    expect(before[0]).toMatchObject({
      labels: { team: 'a' },
      spec: { template: { metadata: { annotations: { note: 'b' } } } },
    });
  });

  it('leaves the number of replicas to an autoscaler, but not to `kubectl scale`', async () => {
    const scale = (replicas, manager) =>
      server.must('PATCH', `${pathOf(deployment)}/scale?fieldManager=${manager}`, { spec: { replicas } });
    await scale(5, 'kube-controller-manager');
    await scene.patch(deployment, { spec: { minReadySeconds: 9 } });
    await eventually(async () => !(await scene.get(deployment)).spec.minReadySeconds);
    await scene.atRest();
    expect((await scene.get(deployment)).spec.replicas).toBe(5);
    await scale(0, 'kubectl');
    await eventually(async () => (await scene.get(deployment)).spec.replicas === 2);
  });

  it('repairs nothing while it is paused, from the very next write', async () => {
    await scene.atRest();
    await scene.patch(NAMESPACE, { metadata: { annotations: { 'stagedoor.internal/paused': 'true' } } });
    for (const entry of CONFIGURATIONS) await scene.delete(entry);
    await eventually(async () => (await operator.metrics()).includes('stagedoor_operator_paused 1'));
    await scene.atRest();
    expect([await scene.has(mutating), await scene.has(validating)]).toEqual([false, false]);
    expect((await scene.events('Paused'))[0].message).toContain(
      'kubectl annotate namespace stagedoor stagedoor.internal/paused-',
    );

    await scene.patch(NAMESPACE, { metadata: { annotations: { 'stagedoor.internal/paused': null } } });
    await eventually(() => scene.failurePolicies());
  });

  it('rides out a restart of the API server', async () => {
    await server.restart(async () => expect((await operator.probe('/healthz')).status).toBe(200));
    await scene.delete(service);
    await eventually(() => scene.has(service));
  });

  it('has watched only its own objects, each by name', () => {
    const reads = scene.requests().filter(({ verb }) => ['list', 'watch'].includes(verb));
    const watched = reads.map(({ objectRef: { resource, namespace, name } }) =>
      [resource, namespace, name].join(),
    );
    const own = printed.map(({ metadata, ...type }) =>
      [entryOf({ metadata, ...type }).resource, metadata.namespace, metadata.name].join(),
    );
    expect(new Set(watched)).toEqual(new Set(own));
  });

  it.each([
    ['get', '', 'secrets', 'stagedoor', 'other'],
    ['create', '', 'secrets', 'default', undefined],
    ['patch', 'apps', 'deployments', 'stagedoor', 'stagedoor-operator'],
    ['list', 'apps', 'deployments', 'stagedoor', undefined],
    ['create', 'admissionregistration.k8s.io', 'mutatingwebhookconfigurations', undefined, 'other'],
    ['delete', 'apiextensions.k8s.io', 'customresourcedefinitions', undefined, 'hookaction.apps.k8s.io'],
    ['create', 'rbac.authorization.k8s.io', 'clusterroles', undefined, 'stagedoor-edit'],
    ['create', 'apps.k8s.io', 'executionhook', 'default', undefined],
    ['escalate', 'rbac.authorization.k8s.io', 'clusterroles', undefined, 'stagedoor'],
  ])('may not %s %s %s in %s named %s', async (verb, group, resource, namespace, name) => {
    const spec = { user: ACCOUNT, resourceAttributes: { verb, group, resource, namespace, name } };
    const { status } = await server.must('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', {
      spec,
    });
    expect(status.allowed).toBe(false);
  });

  it('says what to do about an aggregationRule, which RBAC does not let it remove', async () => {
    await scene.patch(clusterRole, {
      aggregationRule: { clusterRoleSelectors: [{ matchLabels: { a: 'b' } }] },
    });
    await eventually(() =>
      operator.said('Failed').join().includes('run "kubectl delete clusterrole stagedoor"'),
    );
    await scene.delete(clusterRole);
    await eventually(() => scene.has(clusterRole));
  });

  it('changes nothing when it starts again, and ends cleanly', async () => {
    await scene.rollOut();
    await scene.inject((name) => name);
    await operator.pending(0);
    expect(await operator.stop('SIGTERM')).toBe(0);
    const versions = () =>
      Promise.all(printed.map(async (object) => (await scene.get(entryOf(object))).metadata.resourceVersion));
    const before = await versions();
    operator = await scene.startOperator();
    await operator.pending(0);
    expect(await versions()).toEqual(before);
    expect(operator.logs().filter(({ reason }) => reason)).toEqual([]);
  });
});
