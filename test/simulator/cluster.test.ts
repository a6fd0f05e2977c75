// The model of storage beside a real API server, and `simulate --cluster` on that server.
import { beforeAll, describe, expect, it } from 'vitest';
import { resolveKind } from '../../src/kubernetes/resolve.ts';
import { readCrd } from '../../src/kubernetes/schema/from-crd.ts';
import { kindOfObject } from '../../src/simulator/simulation.ts';
import { Rejection } from '../../src/kubernetes/storage/rejection.ts';
import { Storage } from '../../src/kubernetes/storage/storage.ts';
import { stagedoor } from '../support/stagedoor.ts';
import { eventually } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';
import { fileOf, POD, stage, when, writes } from './simulating.ts';
import { crd, GADGET_CRD, OBJECTS, WIDGET_CRD, WRITES } from './writes.ts';

const CONTENT_TYPES = {
  json: 'application/json-patch+json',
  merge: 'application/merge-patch+json',
  strategic: 'application/strategic-merge-patch+json',
};

const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const STAGE_CRD = crd(
  'Stage',
  { spec: OPEN },
  { group: 'kwok.x-k8s.io', version: 'v1alpha1', scope: 'Cluster' },
);
const crds = [WIDGET_CRD, GADGET_CRD].flatMap(readCrd);

const UNPREDICTABLE = /^(resourceVersion|managedFields|deletionTimestamp|lastPhaseTransitionTime)$/;

function comparable(object) {
  if (!object) return object;
  const hidden = (name: string, value: unknown) => (UNPREDICTABLE.test(name) ? true : value);
  return JSON.parse(JSON.stringify(object, hidden));
}

describeWithCluster('simulate beside a real API server', (server) => {
  const collectionOf = (object) => {
    const { group, version, resource, namespaced } = resolveKind(kindOfObject(object), { crds })!;
    return `${group ? `/apis/${group}` : '/api'}/${version}${namespaced ? '/namespaces/default' : ''}/${resource}`;
  };

  beforeAll(async () => {
    for (const one of [WIDGET_CRD, GADGET_CRD, STAGE_CRD]) {
      await server.must('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', one);
      const { group, versions, names } = one.spec;
      await eventually(() => server.must('GET', `/apis/${group}/${versions[0].name}/${names.plural}`));
    }
    await server.request('POST', '/api/v1/namespaces/default/serviceaccounts', {
      metadata: { name: 'default' },
    });
  });

  let count = 0;
  it.each(WRITES)('stores the same: %s: %s', async (kind, _, ...steps) => {
    const written = OBJECTS[kind];
    const name = `object-${count++}`;
    const url = `${collectionOf(written)}/${name}`;
    const real = await server.must('POST', collectionOf(written), {
      ...written,
      metadata: { ...written.metadata, name },
    });
    const storage = new Storage(resolveKind(kindOfObject(written), { crds })!);
    let object = storage.create(real, '', 0).object;
    expect(object).toEqual(real);

    for (const step of steps) {
      const { type, subresource = '', data, gracePeriodSeconds } = step;
      const reply = type
        ? await server.request('PATCH', [url, subresource].filter(Boolean).join('/'), data, {
            contentType: CONTENT_TYPES[type],
          })
        : await server.request('DELETE', url, { gracePeriodSeconds });
      let result: { object; deleted?: boolean } = { object };
      let rejection;
      try {
        result = type
          ? storage.patch(object, { type, subresource, data }, 0)
          : storage.delete(object, 0, gracePeriodSeconds);
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
        rejection = error.message;
      }
      expect(rejection !== undefined, `${JSON.stringify(step)}: ${rejection ?? reply.body.message}`).toBe(
        reply.status >= 300,
      );
      const stored = await server.request('GET', url);
      object = result.object;
      expect(comparable(result.deleted ? undefined : object)).toEqual(
        comparable(stored.status === 404 ? undefined : stored.body),
      );
    }
  });

  const limited = { ...OBJECTS.Pod.spec.containers[0], resources: { limits: { cpu: '1' } } };
  it.each([
    ...Object.values(OBJECTS),
    { ...OBJECTS.Pod, spec: { ...OBJECTS.Pod.spec, containers: [limited] } },
  ])('gives a new $kind no default that the server does not', async (written) => {
    const named = { ...written, metadata: { name: `object-${count++}` } };
    const real = await server.must('POST', collectionOf(written), named);
    const { object } = new Storage(resolveKind(kindOfObject(written), { crds })!).create(named, '', 0);
    // The server picks these, and this one gives no Pod an account.
    const picked = /^(metadata|clusterIPs?|nodePort|serviceAccountName)$/;
    expect(real).toMatchObject(
      JSON.parse(JSON.stringify(object, (name, value) => (picked.test(name) ? undefined : value))),
    );
  });

  describe('--cluster', () => {
    const simulate = (...args: string[]) =>
      stagedoor(['simulate', '--cluster', '--kubeconfig', server.kubeconfig, ...args]);

    beforeAll(async () => {
      const stages = [
        stage('pod-start', { ...when('.metadata.labels.tier', 'web'), ...writes('phase: Running') }),
        stage('widget-build', { ...when('.status'), ...writes('phase: Melted') }, OBJECTS.Widget),
      ];
      for (const one of stages) await server.must('POST', '/apis/kwok.x-k8s.io/v1alpha1/stages', one);
      await server.must('POST', '/api/v1/namespaces', { metadata: { name: 'shop' } });
      await server.request('POST', '/api/v1/namespaces/shop/serviceaccounts', {
        metadata: { name: 'default' },
      });
      const metadata = { name: 'web-0', labels: { tier: 'db' } };
      await server.must('POST', '/api/v1/namespaces/shop/pods', { ...POD, metadata });
      await server.must('POST', collectionOf(OBJECTS.Widget), {
        ...OBJECTS.Widget,
        metadata: { name: 'blue' },
      });
    });

    it("says why a live Pod is stuck, with the cluster's Stages", async () => {
      const { stdout, stderr } = await simulate('--object', 'po/web-0', '-n', 'shop', '--explain');
      expect(stdout).toContain('Pod shop/web-0\n');
      expect(stdout).toContain('not pod-start: .metadata.labels.tier gives "db", not "web"');
      expect(stderr).toContain('po/web-0 has no Node yet');
    });

    it("validates with the cluster's CRD, and writes nothing", async () => {
      const url = `${collectionOf(OBJECTS.Widget)}/blue`;
      const before = await server.must('GET', url);
      const failing = await simulate('--object', 'widgets.example.com/blue', '-o', 'json');
      expect(JSON.parse(failing.stdout).runs).toMatchObject([
        { end: 'failed', cause: expect.stringContaining('"Melted"') },
      ]);

      const file = fileOf([
        stage('build', { ...when('.status'), ...writes('phase: Ready') }, OBJECTS.Widget),
      ]);
      const { stdout } = await simulate(file, '--object', 'widget/blue', '-o', 'json');
      expect(JSON.parse(stdout).runs).toMatchObject([
        { end: 'settled', final: { status: { phase: 'Ready', tier: 'basic' } } },
      ]);
      expect(await server.must('GET', url)).toEqual(before);
    });

    it.each([
      ['pod/web-0', 'the cluster has no Pod "web-0" in the namespace "default"'],
      ['plod/web-0', '"plod/web-0" is no file, and the cluster has no kind "plod"'],
    ])('says that there is no %s', async (reference, message) => {
      expect(await simulate('--object', reference)).toMatchObject({
        status: 2,
        stderr: `error: ${message}\n`,
      });
    });
  });
});
