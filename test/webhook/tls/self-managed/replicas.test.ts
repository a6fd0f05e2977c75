import { pino } from 'pino';
import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { connect } from '../../../../src/cluster/cluster.ts';
import { issueLeaf } from '../../../../src/webhook/tls/issue.ts';
import { isSignedBy, leafOf, readCertificates } from '../../../../src/webhook/tls/key-pair.ts';
import {
  DEFAULT_LIFETIMES,
  SECRET_NAMES,
  SELF_MANAGED_CLUSTER_RULES,
  SELF_MANAGED_NAMESPACE_RULES,
  serviceDnsNames,
} from '../../../../src/webhook/tls/names.ts';
import { newAuthority } from '../../../../src/webhook/tls/self-managed/authority.ts';
import { selfManagedCertificates } from '../../../../src/webhook/tls/self-managed/index.ts';
import { CertRotator } from '../../../../src/webhook/tls/self-managed/rotator.ts';
import {
  readAuthority,
  storedSecret,
  writeAuthority,
} from '../../../../src/webhook/tls/self-managed/secret.ts';
import { eventually } from '../../../support/wait.ts';
import { describeWithCluster } from '../../../support/with-cluster.ts';

const RBAC = '/apis/rbac.authorization.k8s.io/v1';
const SECRET = `/api/v1/namespaces/default/secrets/${SECRET_NAMES['self-managed']}`;
const COLLECTIONS = ['mutating', 'validating'].map(
  (type) => `/apis/admissionregistration.k8s.io/v1/${type}webhookconfigurations`,
);
const [MUTATING, VALIDATING] = COLLECTIONS.map((collection) => `${collection}/stagedoor`);
const ROTATE = { metadata: { annotations: { 'stagedoor.internal/rotate': 'now' } } };
const OUR_SERVICE = { service: { namespace: 'default', name: 'stagedoor' } };
const DAY = 24 * 60 * 60 * 1000;

const settingsAt = (daysAhead) => ({
  namespace: 'default',
  ...DEFAULT_LIFETIMES,
  now: () => Date.now() + daysAhead * DAY,
});

describeWithCluster(
  'self-managed replicas',
  (server) => {
    let running = [];

    function replica({ user = 'replica', ...lifetimes } = {}) {
      const seen = { pairs: [], failures: [], warnings: [], reads: 0, writes: 0 };
      const onCall = (method) => seen[method === 'GET' ? 'reads' : 'writes']++;
      const cluster = connect({ kubeconfig: server.kubeconfigFor(user), onCall });
      const events = {
        loaded: (pair) => seen.pairs.push(pair),
        failed: (error) => seen.failures.push(error.message),
      };
      const settings = { namespace: 'default', ...DEFAULT_LIFETIMES, ...lifetimes };
      const log = pino({ level: 'warn' }, { write: (line) => seen.warnings.push(JSON.parse(line).msg) });
      running.push(selfManagedCertificates(cluster, settings, events, log));
      return seen;
    }

    async function readyReplica(options) {
      const seen = replica(options);
      await eventually(() => seen.pairs.length > 0);
      return seen;
    }

    function stopAll() {
      for (const source of running) source.stop();
      running = [];
    }

    async function register(clientConfigs = [OUR_SERVICE, OUR_SERVICE], annotations = {}) {
      const common = { sideEffects: 'None', admissionReviewVersions: ['v1'] };
      const webhooks = clientConfigs.map((clientConfig, n) => ({
        ...common,
        name: `w${n}.example.com`,
        clientConfig,
      }));
      const configuration = { metadata: { name: 'stagedoor', annotations }, webhooks };
      for (const collection of COLLECTIONS) await server.must('POST', collection, configuration);
    }

    const stored = async () => (await server.must('GET', SECRET)).data;
    const bundlesOf = async (path) =>
      (await server.must('GET', path)).webhooks.map((one) => one.clientConfig.caBundle);
    const bundles = async () => [...(await bundlesOf(MUTATING)), ...(await bundlesOf(VALIDATING))];
    const isPublished = async () =>
      expect(await bundles()).toEqual(Array(4).fill((await stored())['ca.crt']));
    const trusts = (bundle, { cert }) =>
      readCertificates(atob(bundle)).some((ca) => isSignedBy(leafOf(cert), ca));

    async function grant(name, rules, users, scope = '') {
      const [kind, plural] = scope ? ['Role', 'role'] : ['ClusterRole', 'clusterrole'];
      const subjects = users.map((user) => ({ kind: 'User', name: user }));
      await server.must('POST', `${RBAC}${scope}/${plural}s`, { metadata: { name }, rules });
      await server.must('POST', `${RBAC}${scope}/${plural}bindings`, {
        metadata: { name },
        roleRef: { kind, name },
        subjects,
      });
    }

    beforeAll(async () => {
      await grant('secret', SELF_MANAGED_NAMESPACE_RULES, ['replica', 'limited'], '/namespaces/default');
      await grant('bundles', SELF_MANAGED_CLUSTER_RULES, ['replica']);
      for (const path of [SECRET, MUTATING]) {
        await eventually(
          async () => (await server.request('GET', path, undefined, { user: 'replica' })).status === 404,
        );
      }
    });

    afterEach(async () => {
      stopAll();
      vi.useRealTimers();
      for (const path of [SECRET, MUTATING, VALIDATING]) await server.request('DELETE', path);
    });

    it('settle on one CA when they start together, and then write nothing', async () => {
      await register();
      const all = [replica(), replica(), replica(), replica()];
      await eventually(() => all.every(({ pairs }) => pairs.length > 0));
      await eventually(isPublished);
      // A replica reads three objects in a pass, so a fourth read shows that a whole pass is over.
      let round = 0;
      async function writesAfterAPass() {
        const before = all.map(({ reads }) => reads);
        await eventually(async () => {
          await server.must('PATCH', SECRET, { metadata: { labels: { round: `${++round}` } } });
          return all.every(({ reads }, at) => reads >= before[at] + 4);
        });
        return all.map((one) => one.writes);
      }
      const writes = await writesAfterAPass();
      expect(await writesAfterAPass()).toEqual(writes);
      const leaf = atob((await stored())['tls.crt']);
      expect(all.map(({ pairs }) => pairs.map(({ cert }) => cert))).toEqual(Array(4).fill([leaf]));
      expect(all.flatMap(({ failures }) => failures)).toEqual([]);
    });

    it('are ready with no configuration, fill one in when it appears, and repair it', async () => {
      await readyReplica();
      await register();
      await eventually(isPublished);
      const damage = [
        { op: 'remove', path: '/webhooks/0/clientConfig/caBundle' },
        { op: 'replace', path: '/webhooks/1/clientConfig/caBundle', value: btoa('junk') },
      ];
      await server.must('PATCH', VALIDATING, damage, { contentType: 'application/json-patch+json' });
      await eventually(isPublished);
    });

    it('are ready, and say what is wrong, when they may not touch the configurations', async () => {
      const { failures } = await readyReplica({ user: 'limited' });
      await eventually(() => expect(failures[0]).toMatch(/cannot get resource "\w+webhookconfigurations"/));
    });

    it('leave alone the webhooks that call someone else', async () => {
      await register([
        { url: 'https://localhost:1' },
        { service: { namespace: 'other', name: 'stagedoor' } },
        OUR_SERVICE,
      ]);
      await readyReplica();
      const { 'ca.crt': ours } = await stored();
      await eventually(async () => expect(await bundlesOf(MUTATING)).toEqual([undefined, undefined, ours]));
    });

    it('leave the bundles to an injector once the installation has moved to one', async () => {
      await register(undefined, { 'cert-manager.io/inject-ca-from': 'default/stagedoor' });
      await readyReplica();
      expect(await bundles()).toEqual(Array(4).fill(undefined));
    });

    it.each([
      ['deleted', 'DELETE', undefined],
      ['corrupt', 'PATCH', { data: { 'ca.key': btoa('junk'), 'tls.crt': '' } }],
    ])('put a %s Secret back as it was', async (_, method, body) => {
      await register();
      const both = await Promise.all([readyReplica(), readyReplica()]);
      const before = await stored();
      await server.must(method, SECRET, body);
      await eventually(async () => expect(await stored()).toEqual(before));
      expect(both.map(({ pairs }) => pairs.length)).toEqual([1, 1]);
    });

    it('trust the published CA for one more overlap when a lost Secret has to be made anew', async () => {
      await register();
      const [old] = (await readyReplica()).pairs;
      stopAll();
      await server.must('DELETE', SECRET);
      const [fresh] = (await readyReplica({ overlap: 2 })).pairs;
      for (const bundle of await bundles())
        expect([trusts(bundle, old), trusts(bundle, fresh)]).toEqual([true, true]);
      await eventually(async () =>
        (await bundles()).every((bundle) => !trusts(bundle, old) && trusts(bundle, fresh)),
      );
    });

    it('rotate the CA once on request', async () => {
      await register();
      const { pairs } = await readyReplica({ overlap: 1 });
      await server.must('PATCH', SECRET, ROTATE);
      await eventually(async () => (await bundles()).every((bundle) => !trusts(bundle, pairs[0])));
      const { metadata, data } = await server.must('GET', SECRET);
      expect([pairs.length, trusts(data['ca.crt'], pairs[1]), metadata.annotations]).toEqual([
        2,
        true,
        undefined,
      ]);
      expect(Object.keys(data)).toEqual(['ca.crt', 'ca.key', 'tls.crt', 'tls.key']);
    });

    it('never undo a newer bundle with what they read before they fell behind', async () => {
      await register();
      await readyReplica();
      stopAll();
      const lose = [{ op: 'remove', path: '/webhooks/0/clientConfig/caBundle' }];
      await server.must('PATCH', MUTATING, lose, { contentType: 'application/json-patch+json' });

      // This one reads the Secret, and then stalls while another starts a rotation and publishes it.
      const cluster = connect({ kubeconfig: server.kubeconfigFor('replica') });
      const get = cluster.get.bind(cluster);
      cluster.get = async (ref) => {
        const found = await get(ref);
        if (ref.resource !== 'secrets') return found;
        await server.must('PATCH', SECRET, ROTATE);
        replica();
        await eventually(async () => 'overlap-since' in (await stored()));
        stopAll();
        return found;
      };
      const [settings, events] = [settingsAt(0), { loaded() {}, failed() {} }];
      const stalled = new CertRotator({
        cluster,
        settings,
        events,
        log: pino({ enabled: false }),
        calls: {},
      });
      await expect(stalled.reconcile()).rejects.toMatchObject({ status: 409 });
      await isPublished();
    });

    describe.each([250, -250, 4000])('whose clock is %d days ahead', (days) => {
      it('issue what is valid now, leave it alone, and say that the clock is wrong', async () => {
        const now = Date.now();
        vi.useFakeTimers({ toFake: ['Date'], now: now + days * DAY, shouldAdvanceTime: true });
        const [pair] = (await readyReplica()).pairs;
        expect(Math.abs(pair.notBefore - now)).toBeLessThan(DAY);
        const second = await readyReplica();
        expect(second).toMatchObject({
          pairs: [pair],
          writes: 0,
          warnings: [expect.stringContaining('clock differs')],
        });
      });
    });

    describe('beside a replica that issues by a clock that is ahead', () => {
      const isValidNow = ({ notBefore }) => notBefore <= Date.now();
      const storedAuthority = async () =>
        readAuthority(storedSecret.parse(await server.must('GET', SECRET)), Date.now());
      const overwrite = async (change) =>
        server.must('PATCH', SECRET, writeAuthority({ ...(await storedAuthority()), ...change }));

      async function renewEarly() {
        const { signer } = await storedAuthority();
        const leaf = await issueLeaf(signer, serviceDnsNames('default'), 365 * 86_400, settingsAt(250).now());
        await overwrite({ leaf });
        return leaf;
      }

      it('replace its leaf and say so, but keep their own and do not fight if it insists', async () => {
        await register();
        const seen = await readyReplica();
        await renewEarly();
        await eventually(async () => isValidNow((await storedAuthority()).leaf) && seen.pairs.length === 2);
        expect(seen.warnings).toEqual([expect.stringContaining('is not yet valid')]);

        const again = await renewEarly();
        // A repaired bundle shows that the replica has seen the Secret since.
        const lose = [{ op: 'remove', path: '/webhooks/0/clientConfig/caBundle' }];
        await server.must('PATCH', MUTATING, lose, { contentType: 'application/json-patch+json' });
        await eventually(isPublished);
        expect((await storedAuthority()).leaf).toEqual(again);
        expect(seen.pairs.map(isValidNow)).toEqual([true, true]);

        const [restarted] = (await readyReplica()).pairs;
        expect([isValidNow(restarted), trusts((await stored())['ca.crt'], restarted)]).toEqual([true, true]);
      });

      it.each(['running', 'new'])('replace its CA, if they are %s', async (which) => {
        await register();
        let seen = await readyReplica();
        if (which === 'new') stopAll();
        await overwrite(await newAuthority(settingsAt(250)));
        if (which === 'new') seen = await readyReplica();
        await eventually(async () => isValidNow((await storedAuthority()).signer));
        await eventually(isPublished);
        expect(seen.pairs.map(isValidNow)).toEqual([true]);
        expect(trusts((await stored())['ca.crt'], seen.pairs[0])).toBe(true);
      });

      it('go on with a rotation that it began, with another next CA', async () => {
        await readyReplica();
        const [{ trusted }, early] = [await storedAuthority(), await newAuthority(settingsAt(250))];
        await overwrite({ trusted: [...trusted, ...early.trusted], next: early.signer });
        await eventually(async () => isValidNow((await storedAuthority()).next));
      });
    });

    it('start while the API server is down, and go on when it is back', async () => {
      await register();
      let seen;
      await server.restart(async () => {
        seen = replica();
        await eventually(() => expect(seen.failures[0]).toContain('no answer from the API server'));
      });
      await eventually(() => seen.pairs.length > 0);
      await eventually(isPublished);
    });
  },
  { users: { replica: [], limited: [] } },
);
