// The model of storage beside a real API server.
import { beforeAll, expect, it } from 'vitest';
import { Rejection } from '../../../src/kubernetes/storage/rejection.ts';
import { Storage } from '../../../src/kubernetes/storage/storage.ts';
import { describeWithCluster } from '../../support/with-cluster.ts';
import {
  collectionOf,
  GADGET_CRD,
  OBJECTS,
  OTHER_OBJECTS,
  prepare,
  resourceOf,
  WIDGET_CRD,
} from './objects.ts';
import { CREATES, REFUSALS } from './refusals.ts';
import { WRITES } from './writes.ts';

const CONTENT_TYPES = {
  json: 'application/json-patch+json',
  merge: 'application/merge-patch+json',
  strategic: 'application/strategic-merge-patch+json',
};

const UNPREDICTABLE = /^(resourceVersion|managedFields|deletionTimestamp|lastPhaseTransitionTime)$/;

function comparable(object) {
  if (!object) return object;
  const hidden = (name: string, value: unknown) => (UNPREDICTABLE.test(name) ? true : value);
  return JSON.parse(JSON.stringify(object, hidden));
}

describeWithCluster('storage beside a real API server', (server) => {
  beforeAll(() => prepare(server, [WIDGET_CRD, GADGET_CRD]));

  let count = 0;
  /** After each step, the two must agree on whether it is refused, and on the `view` of the stored object. */
  async function compare(written, steps, view = comparable) {
    const name = written.kind === 'IPAddress' ? '10.9.9.9' : `object-${count++}`;
    const url = `${collectionOf(written)}/${name}`;
    const real = await server.must('POST', collectionOf(written), {
      ...written,
      metadata: { ...written.metadata, name },
    });
    const storage = new Storage(resourceOf(written));
    let object = storage.create(real, '', 0).object;
    expect(view(object)).toEqual(view(real));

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
      expect
        .soft(rejection !== undefined, `${JSON.stringify(step)}: ${rejection ?? reply.body.message}`)
        .toBe(reply.status >= 300);
      const stored = await server.request('GET', url);
      object = result.object;
      expect(view(result.deleted ? undefined : object)).toEqual(
        view(stored.status === 404 ? undefined : stored.body),
      );
    }
  }

  it.each(WRITES)('stores the same: %s: %s', (kind, _, ...steps) => compare(OBJECTS[kind], steps));

  it.each(REFUSALS.map(([title, written, ...steps]) => ({ title, written, steps })))(
    'refuses the same: $written.kind: $title',
    ({ written, steps }) => compare(written, steps, (object) => object.status?.loadBalancer),
  );

  it.each(CREATES)('refuses the same new $kind: %#', async (written) => {
    const named = { ...written, metadata: { name: `object-${count++}`, ...written.metadata } };
    const reply = await server.request('POST', `${collectionOf(written)}?dryRun=All`, named);
    const storage = new Storage(resourceOf(written));
    const validate = () => storage.tryCreate(JSON.parse(JSON.stringify(named)), '', 0);
    if (reply.status < 300) expect(validate).not.toThrow();
    else expect(validate, reply.body.message).toThrow(Rejection);
  });

  it.each([
    ['Pod', { phase: 'Running' }],
    ['Pod', { phaze: 'Running' }],
    ['Widget', { extra: { any: 1 } }],
    ['Widget', { phaze: 'Ready' }],
  ])('takes the same server-side apply: %s, %j', async (name, status) => {
    const { apiVersion, kind } = OBJECTS[name];
    const data = { apiVersion, kind, metadata: { name: `object-${count++}` }, status };
    const stored = await server.must('POST', collectionOf(data), {
      ...OBJECTS[name],
      metadata: data.metadata,
    });
    const url = `${collectionOf(data)}/${data.metadata.name}/status?fieldManager=kwok&force=true`;
    const reply = await server.request('PATCH', url, data, { contentType: 'application/apply-patch+yaml' });
    const apply = () =>
      new Storage(resourceOf(data)).apply(stored, { type: 'apply', subresource: 'status', data }, 0);
    if (reply.status < 300) expect(apply().object.status).toEqual(reply.body.status);
    else expect(apply, reply.body.message).toThrow(Rejection);
  });

  it("refuses KWOK's attempt to create part of a Pod that exists as invalid", async () => {
    const metadata = { name: `object-${count++}` };
    await server.must('POST', collectionOf(OBJECTS.Pod), { ...OBJECTS.Pod, metadata });
    expect((await server.request('POST', collectionOf(OBJECTS.Pod), { metadata })).status).toBe(422);
    expect(() => new Storage(resourceOf(OBJECTS.Pod)).tryCreate({ metadata }, '', 0)).toThrow(Rejection);
  });

  it.each([...Object.values(OBJECTS), ...OTHER_OBJECTS])('takes the same metadata on a $kind', (written) => {
    const owner = { apiVersion: 'v1', kind: 'Node', name: 'a', uid: '1' };
    const metadata = {
      labels: { a: 'b' },
      annotations: { c: 'd' },
      finalizers: ['a.b/c'],
      ownerReferences: [owner],
    };
    return compare(
      written,
      [
        { type: 'merge', data: { metadata: { finalizers: ['cleanup'] } } },
        { type: 'merge', subresource: 'status', data: { metadata } },
      ],
      (object) => Object.keys(metadata).map((name) => object.metadata[name]),
    );
  });

  const limited = { ...OBJECTS.Pod.spec.containers[0], resources: { limits: { cpu: '1' } } };
  it.each([
    ...Object.values(OBJECTS),
    { ...OBJECTS.Pod, spec: { ...OBJECTS.Pod.spec, containers: [limited] } },
  ])('gives a new $kind no default that the server does not', async (written) => {
    const named = { ...written, metadata: { name: `object-${count++}` } };
    const real = await server.must('POST', collectionOf(written), named);
    const { object } = new Storage(resourceOf(written)).create(named, '', 0);
    // The server picks these, and this one gives no Pod an account.
    const picked = /^(metadata|clusterIPs?|nodePort|serviceAccountName)$/;
    expect(real).toMatchObject(
      JSON.parse(JSON.stringify(object, (name, value) => (picked.test(name) ? undefined : value))),
    );
  });
});
