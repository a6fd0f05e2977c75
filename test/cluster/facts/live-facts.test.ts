import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../../src/cluster/cluster.ts';
import { LiveFacts } from '../../../src/cluster/facts/live-facts.ts';
import { CLUSTER_CHECK_RULES } from '../../../src/cluster/rbac.ts';
import { hookActionWith } from '../../../src/kinds/hook-action/example.ts';
import { Unavailable } from '../../../src/kubernetes/facts.ts';
import { collectionOf, customKind, grant } from '../../support/asking.ts';
import { CRDS } from '../../support/objects.ts';
import { installCrds } from '../../support/register.ts';
import { startRelay } from '../../support/relay.ts';
import { eventually } from '../../support/wait.ts';
import { describeWithCluster } from '../../support/with-cluster.ts';

const KWOK = { namespace: 'kube-system', name: 'kwok-controller' };

describeWithCluster(
  'the facts of a server',
  (server) => {
    beforeAll(async () => {
      await installCrds(server);
      for (const { apiGroups, resources, verbs } of CLUSTER_CHECK_RULES) {
        const rule = { group: apiGroups[0], resources };
        await grant(server, { ...rule, to: 'current', verbs });
        await grant(server, {
          ...rule,
          to: 'limited',
          verbs: resources[0] === 'hookaction' ? ['get'] : verbs,
        });
      }
    });

    async function start(user = 'current') {
      const relay = await startRelay(server.url);
      const [reports, statuses] = [[], []];
      const onCall = (_, status) => statuses.push(status);
      const cluster = connect({ kubeconfig: server.kubeconfigFor(user, relay.url), onCall });
      const source = new LiveFacts(cluster, KWOK, (reason) => reports.push(reason));
      onTestFinished(() => {
        source.stop();
        relay.close();
      });
      /** What a write knows with no call, and what it knows once it has waited. */
      const cached = (read) => read(source.lookUp().facts);
      async function learned(read) {
        const { facts, learnMore } = source.lookUp();
        do read(facts);
        while (await learnMore());
        return read(facts);
      }
      return { source, relay, reports, statuses, cached, learned };
    }

    describe('HookActions', () => {
      const has = (name) => (facts) => facts.hasHookAction('default', name);
      async function create(name) {
        const action = hookActionWith({ metadata: { name, namespace: 'default' } });
        await server.must('POST', collectionOf(action), action);
        return () => server.must('DELETE', `${collectionOf(action)}/${name}`);
      }

      it('are known with no call, from the list and from the watch, until they are deleted', async () => {
        const remove = await create('listed');
        const { cached, learned } = await start();
        await eventually(() => cached(has('listed')) === true);
        await create('watched');
        await eventually(() => cached(has('watched')) === true);
        await remove();
        await eventually(async () => (await learned(has('listed'))) === false);
      });

      it('are not taken to exist while the watch is down', async () => {
        await create('doubtful');
        const { relay, cached } = await start();
        await eventually(() => cached(has('doubtful')) === true);
        relay.close();
        await eventually(() => cached(has('doubtful')) === undefined);
      });

      it('are asked for by each write, quietly, under a ClusterRole that allows no watch', async () => {
        const { reports, statuses, cached, learned } = await start('limited');
        await eventually(() => statuses.includes(403));
        await eventually(async () => (await learned(has('asked'))) === false);
        await create('asked');
        expect(cached(has('asked'))).toBeUndefined();
        await eventually(async () => (await learned(has('asked'))) === true);
        expect(reports).toEqual([]);
      });
    });

    describe('CRDs', () => {
      const crdWith = (group, field) =>
        customKind(group, 'Widget', { properties: { [field]: { type: 'string' } } });
      const fieldsIn = (group) => (facts) =>
        Object.keys(
          facts.resourceOf({ group, version: 'v1', kind: 'Widget' })?.openApi.properties ?? {},
        ).join();

      it('are seen at once as they come and change, even with no watch', async () => {
        const group = 'unwatched.example.com';
        const { source, learned } = await start();
        source.stop();
        expect(await learned(fieldsIn(group))).toBe('');
        await server.must('POST', CRDS, crdWith(group, 'old'));
        expect(await learned(fieldsIn(group))).toBe('old');
        await server.must('PATCH', `${CRDS}/widgets.${group}`, crdWith(group, 'new'));
        expect(await learned(fieldsIn(group))).toBe('new');
      });

      it('keep the schema that was loaded while the API server is away, and have no other', async () => {
        const group = 'kept.example.com';
        await server.must('POST', CRDS, crdWith(group, 'kept'));
        await eventually(async () => (await server.request('GET', `/apis/${group}/v1`)).status === 200);
        const { source, relay, reports, learned } = await start();
        await eventually(async () => (await learned((facts) => facts.discovery()))?.groups.has(group));
        expect(await learned(fieldsIn(group))).toBe('kept');
        relay.close();
        await eventually(() => reports.length > 0);
        expect(await learned(fieldsIn(group))).toBe('kept');
        await expect(learned(fieldsIn('other.example.com'))).rejects.toThrow(Unavailable);
        const { facts, learnMore } = source.lookUp();
        fieldsIn('other.example.com')(facts);
        await expect(learnMore({ bestEffort: true })).resolves.toBeTypeOf('boolean');
      });
    });
  },
  { users: { current: [], limited: [] } },
);
