import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { type Cluster, connect } from '../../src/cluster/cluster.ts';
import { startRelay } from '../support/relay.ts';
import { eventually } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const MAPS = { apiVersion: 'v1', resource: 'configmaps', namespace: 'default' };
const ref = (name) => ({ ...MAPS, name });
const map = (name, data = {}, labels = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, labels },
  data,
});

describeWithCluster(
  'the cluster client',
  (server) => {
    let cluster: Cluster;
    beforeAll(() => void (cluster = connect({ kubeconfig: server.kubeconfig })));

    async function behindRelay() {
      const relay = await startRelay(server.url);
      onTestFinished(() => relay.close());
      return { relay, relayed: connect({ kubeconfig: server.kubeconfigFor('admin', relay.url) }) };
    }

    describe('calls', () => {
      it('creates, reads, replaces, patches and deletes', async () => {
        const created = await cluster.create(MAPS, map('life', { a: '1' }));
        await cluster.replace(ref('life'), { ...created, data: { a: '2' } });
        await expect(cluster.replace(ref('life'), created)).rejects.toMatchObject({ status: 409 });
        await cluster.patch(ref('life'), 'merge', { data: { b: 'é' } });
        await cluster.patch(ref('life'), 'json', [{ op: 'add', path: '/data/c', value: '4' }]);
        expect((await cluster.get(ref('life'))).data).toEqual({ a: '2', b: 'é', c: '4' });
        await cluster.delete(ref('life'));
        await expect(cluster.delete(ref('life'))).resolves.toBeUndefined();
        expect(await cluster.get(ref('life'))).toBeUndefined();
      });

      it('changes nothing in a dry run', async () => {
        await cluster.create(MAPS, map('dry'), { dryRun: true });
        expect(await cluster.get(ref('dry'))).toBeUndefined();
        await cluster.create(MAPS, map('dry'));
        await cluster.delete(ref('dry'), { dryRun: true });
        expect(await cluster.get(ref('dry'))).toBeDefined();
      });

      it('applies a CRD without losing a field, and takes a changed one back', async () => {
        const size = { type: 'string', default: 'small', enum: ['small', 'large'] };
        const free = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
        const schema = { openAPIV3Schema: { type: 'object', properties: { size, free } } };
        const versions = [{ name: 'v1', served: true, storage: true, schema }];
        const [apiVersion, name] = ['apiextensions.k8s.io/v1', 'hats.example.com'];
        const spec = {
          group: 'example.com',
          scope: 'Cluster',
          names: { plural: 'hats', kind: 'Hat' },
          versions,
        };
        const crd = { apiVersion, kind: 'CustomResourceDefinition', metadata: { name }, spec };
        const at = { apiVersion, resource: 'customresourcedefinitions', name };
        await cluster.apply(at, crd);
        const edit = [{ op: 'replace', path: '/spec/versions/0/served', value: false }];
        await cluster.patch(at, 'json', edit, { fieldManager: 'someone' });
        expect((await cluster.apply(at, crd)).spec.versions).toEqual(versions);
      });

      it('lists in pages, whole or as metadata', async () => {
        for (const name of 'abcde')
          await cluster.create(MAPS, map(`page-${name}`, { name }, { paged: 'yes' }));
        for (const metadataOnly of [false, true]) {
          const pages = [];
          const options = { labelSelector: 'paged', pageSize: 2, metadataOnly };
          for await (const { items } of cluster.list(MAPS, options)) pages.push(items);
          expect(pages.map((items) => items.length)).toEqual([2, 2, 1]);
          expect(pages[2][0].data).toEqual(metadataOnly ? undefined : { name: 'e' });
        }
      });

      it('hands over warnings', async () => {
        const warnings = [];
        await cluster.create(
          MAPS,
          { ...map('warned'), größe: 1 },
          { onWarning: (text) => warnings.push(text) },
        );
        expect(warnings).toEqual(['unknown field "größe"']);
      });

      it("fails with the server's status and message, and reports each call", async () => {
        const calls = [];
        const guest = connect({
          kubeconfig: server.kubeconfigFor('guest'),
          onCall: (...call) => calls.push(call),
        });
        await expect(guest.get(ref('x'))).rejects.toMatchObject({
          status: 403,
          message: expect.stringContaining('User "guest" cannot get resource "configmaps"'),
        });
        expect(calls).toEqual([['GET', 403]]);
      });

      it('keeps a name from changing the path or the query', async () => {
        const roles = { apiVersion: 'rbac.authorization.k8s.io/v1', resource: 'clusterroles' };
        const name = 'a b?c=d#e,f';
        await cluster.create(roles, { metadata: { name } });
        expect((await cluster.get({ ...roles, name })).metadata.name).toBe(name);
        for (const bad of ['', '.', '..', '../secrets', 'a/status', '%2e', '\ud800']) {
          await expect(cluster.get(ref(bad))).rejects.toThrow('cannot be a name');
        }
      });

      it('uses one connection for many calls, and a new one after a reset', async () => {
        const { relay, relayed } = await behindRelay();
        for (let call = 0; call < 5; call++) await relayed.get(ref('x'));
        expect(relay.connections()).toBe(1);
        relay.reset();
        await relayed.get(ref('x'));
        expect(relay.connections()).toBe(2);
      });

      it('gives up on a silent server, at the time-out or when cancelled', async () => {
        const { relay, relayed } = await behindRelay();
        relay.lag(5_000);
        await expect(relayed.get(ref('x'), { timeoutMs: 100 })).rejects.toMatchObject({
          status: 0,
          message: `no answer from the API server at ${relay.url}: timed out after 0.1 s`,
        });
        await expect(relayed.get(ref('x'), { signal: AbortSignal.timeout(50) })).rejects.toThrow('cancelled');
      });
    });

    describe('watches', () => {
      function follow(client, name, options = {}) {
        const state = { value: 'unknown', failures: [] };
        const seen = (object) => (state.value = object?.data.value);
        const watch = client.watch(
          ref(name),
          { seen, failed: (error) => state.failures.push(error) },
          options,
        );
        onTestFinished(() => watch.stop());
        const reaches = (value) => eventually(() => expect(state.value).toBe(value));
        return { state, reaches };
      }
      const set = (name, value) => cluster.apply(ref(name), map(name, { value }));

      it('follows one object from before it exists until after it is gone', async () => {
        const { state, reaches } = follow(cluster, 'one');
        await reaches(undefined);
        await set('one', 'first');
        await set('another', 'other');
        await reaches('first');
        await set('one', 'é'.repeat(100_000));
        await reaches('é'.repeat(100_000));
        await cluster.delete(ref('one'));
        await reaches(undefined);
        expect(state.failures).toEqual([]);
      });

      it('follows a collection', async () => {
        await cluster.create(MAPS, map('before', {}, { all: 'yes' }));
        const log = [];
        const note = (what) => (found) =>
          log.push(`${what} ${[found].flat().map((one) => one.metadata.name)}`);
        const events = {
          listed: note('listed'),
          changed: note('changed'),
          deleted: note('deleted'),
          failed: (error) => log.push(error),
        };
        const watch = cluster.watchAll(MAPS, events, { labelSelector: 'all', metadataOnly: true });
        onTestFinished(() => watch.stop());
        await eventually(() => log.length > 0);
        await cluster.create(MAPS, map('after', {}, { all: 'yes' }));
        await cluster.delete(ref('before'));
        await eventually(() => expect(log).toEqual(['listed before', 'changed after', 'deleted before']));
      });

      it.each(['reset', 'silence'])('catches up after a %s', async (outage) => {
        const { relay, relayed } = await behindRelay();
        const { reaches } = follow(relayed, outage, { renewSeconds: 1 });
        await reaches(undefined);
        await set(outage, 'before');
        await reaches('before');
        relay[outage]();
        await set(outage, 'after');
        await reaches('after');
      });

      it('rides out a restart of the API server', async () => {
        await set('restart', 'before');
        const { state, reaches } = follow(cluster, 'restart');
        await reaches('before');
        await server.restart(() => eventually(() => state.failures.length > 1));
        await set('restart', 'after');
        await reaches('after');
      });
    });
  },
  { users: { guest: [] } },
);
