import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { MAX_NAMED_REVIEWS } from '../../src/admission/authorization.ts';
import { isAuthorization, STANDARD_POLICY } from '../../src/admission/policy.ts';
import { connect } from '../../src/cluster/cluster.ts';
import { accessReview } from '../../src/cluster/facts/access-review.ts';
import { CachedFacts } from '../../src/cluster/facts/cached-facts.ts';
import { BY_LABEL, BY_NAME, hook } from '../../src/kinds/execution-hook/example.ts';
import { hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { nodeConfiguredBy } from '../../src/kinds/node/example.ts';
import { stage, stagePatching } from '../../src/kinds/stage/example.ts';
import { catalogue } from '../../src/offline/catalogue/index.ts';
import { LIMITS } from '../../src/webhook/server/limits.ts';
import { auditOfOurCalls, collectionOf, customKind, grant, ourAccount } from '../support/asking.ts';
import { hookOfPods } from '../support/costly.ts';
import { CRDS, named, naming } from '../support/objects.ts';
import { register } from '../support/register.ts';
import { type Relay, startRelay } from '../support/relay.ts';
import { admit, review } from '../support/review.ts';
import { serve, type Served } from '../support/stagedoor.ts';
import { eventually } from '../support/wait.ts';
import { startWebhook } from '../support/webhook.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const audit = auditOfOurCalls();
/**
 * Authors may write our kinds, list Pods and patch their status. `nobody` holds no more, `some` a few permissions by
 * name, and `operator` them all, by group. `ada` may only write Stages.
 */
const users = { nobody: ['authors'], some: ['authors'], operator: ['authors', 'operators'], ada: [] };

const REVIEW = 'create subjectaccessreviews';
const PODS = Array.from({ length: 40 }, (_, index) => `pg-${index}`);
const PATCH = { subresource: 'status', root: 'status', template: 'phase: Running' };
const APPLY = { template: 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}' };
const ADMIN = { username: 'admin' };

const on = (apiGroup: string, kind: string) => ({ resourceRef: { apiGroup, kind } });
const DEPLOYMENTS = on('apps/v1', 'Deployment');

const actingAs = (username: string) => stagePatching({ impersonation: { username } });

describeWithCluster(
  "an author's permissions",
  (server) => {
    let relay: Relay;
    let kubeconfig: string;
    let webhook: Served;

    const attempt = (user: string, object) =>
      server.request('POST', `${collectionOf(object)}?dryRun=All`, object, { user });
    const statusFor = async (user: string, object) => (await attempt(user, object)).status;
    const reviewsDuring = async (work) =>
      (await audit.callsDuring(work)).filter((call) => call === REVIEW).length;

    /** Stores an object as the admin, and gives a way for others to change it. */
    async function stored(name: string, object) {
      await server.must('POST', collectionOf(object), named(name, object));
      const at = `${collectionOf(object)}/${name}`;
      return (user: string, patch: object, below = '') =>
        server.request('PATCH', at + below, patch, { user });
    }

    /** Asks a webhook directly, for what the API server would not send. */
    async function validate(to: Served, userInfo, object, options = {}) {
      const { request, ...envelope } = review(object, options);
      return (await to.post('/validate', { ...envelope, request: { ...request, userInfo } })).body.response;
    }

    beforeAll(async () => {
      relay = await startRelay(server.url);
      kubeconfig = await ourAccount(server, relay.url);
      await server.must('POST', '/api/v1/namespaces', { metadata: { name: 'sandbox' } });
      const write = { to: 'group:authors', verbs: ['create', 'get', 'patch', 'update'] };
      const exec = { verbs: ['create'], resources: ['pods/exec'] };
      const verbs = ['impersonate'];
      const grants = [
        { ...write, group: 'kwok.x-k8s.io', resources: ['stages', 'stages/status'] },
        {
          ...write,
          group: 'apps.k8s.io',
          resources: ['executionhook', 'executionhook/status', 'hookaction'],
        },
        { to: 'some', ...exec, namespace: 'default', names: PODS },
        { to: 'some', ...exec, namespace: 'sandbox' },
        { to: 'some', verbs, resources: ['users'], names: ['kubelet'] },
        { to: 'some', verbs, resources: ['serviceaccounts'], namespace: 'sandbox', names: ['robot'] },
        { ...write, to: 'ada', group: 'kwok.x-k8s.io', resources: ['stages'] },
        { to: 'group:authors', verbs: ['list'], resources: ['pods'] },
        { to: 'group:authors', verbs: ['list'], group: 'apps', resources: ['deployments'] },
        { to: 'group:authors', verbs: ['patch'], resources: ['pods/status'] },
        { to: 'group:operators', verbs: ['delete'], resources: ['pods'] },
        { to: 'group:operators', ...exec },
        { to: 'group:operators', verbs, resources: ['users', 'serviceaccounts'] },
      ];
      await Promise.all(grants.map((one) => grant(server, one)));
      webhook = await serve({ args: ['--cluster', `--kubeconfig=${kubeconfig}`] });
      await register(server, webhook);
    });

    afterAll(async () => {
      await webhook?.stop();
      relay?.close();
    });

    it.each([...catalogue.values()].filter(({ id }) => isAuthorization(id)))(
      'refuses the bad example of $id, and admits the good one',
      async ({ id, bad, good }) => {
        const { status, body } = await attempt('some', bad);
        expect([status, body.reason, body.message]).toEqual([
          403,
          'Forbidden',
          expect.stringContaining(`[${id}]`),
        ]);
        expect([await statusFor('some', good), await statusFor('operator', bad)]).toEqual([201, 201]);
      },
    );

    describe('a Stage', () => {
      it.each([
        ['spec.next.statusPatchAs', { next: { statusTemplate: 'phase: Running', statusPatchAs: ADMIN } }],
        ['spec.next.patches[0].impersonation', { next: { patches: [{ ...PATCH, impersonation: ADMIN }] } }],
        [
          'spec.steps[1].patch.impersonation',
          { steps: [{ patch: PATCH }, { patch: { ...PATCH, impersonation: ADMIN } }] },
        ],
        [
          'spec.steps[0].apply.impersonation',
          { ...DEPLOYMENTS, steps: [{ apply: { ...APPLY, impersonation: ADMIN } }] },
        ],
        // KWOK 0.8 passes over these three, but older versions know no steps.
        [
          'spec.next.statusPatchAs',
          { steps: [{ delete: true }], next: { statusTemplate: 'phase: x', statusPatchAs: ADMIN } },
        ],
        ['spec.next.statusPatchAs', { next: { patches: [PATCH], statusPatchAs: ADMIN } }],
        [
          'spec.steps[0].patch.impersonation',
          { steps: [{ delete: true, patch: { ...PATCH, impersonation: ADMIN } }] },
        ],
      ])('needs impersonate for %s (%#)', async (field, spec) => {
        const { status, body } = await attempt('some', stage(spec));
        expect(status).toBe(403);
        expect(body.message).toContain(`${field}.username: user "some" lacks impersonate on users "admin"`);
        expect(await statusFor('operator', stage(spec))).toBe(201);
      });

      it.each([
        ['kubelet', true],
        ['Kubelet', false],
        ['system:serviceaccount:sandbox:robot', true],
        ['system:serviceaccount:sandbox:other', false],
        ['system:serviceaccount:default:robot', false],
        ['system:serviceaccount:sandbox:Robot', false],
      ])('may act as %s just when its author may', async (username, may) => {
        const directly = await server.kubectl(['get', '--raw=/version', `--as=${username}`], {
          kubeconfig: server.kubeconfigFor('some'),
        });
        expect([directly.status, await statusFor('some', actingAs(username))]).toEqual(
          may ? [0, 201] : [1, 403],
        );
      });

      it('needs the permission for a name without the spaces that HTTP strips', async () => {
        await grant(server, { to: 'some', verbs: ['impersonate'], resources: ['users'], names: [' admin'] });
        expect((await attempt('some', actingAs(' admin'))).body.message).toContain(
          'impersonate on users "admin"',
        );
      });

      it('asks again on any change of spec, and on none of metadata or status', async () => {
        const change = await stored('borrowed', actingAs('admin'));
        expect((await change('nobody', { spec: { weight: 3 } })).status).toBe(403);
        expect((await change('nobody', { spec: { resourceRef: { kind: 'Node' } } })).status).toBe(403);
        const reviews = await reviewsDuring(async () => {
          expect((await change('nobody', { metadata: { labels: { a: 'b' } } })).status).toBe(200);
          const smuggled = await change('nobody', { spec: { weight: 3 }, status: {} }, '/status');
          expect([smuggled.status, smuggled.body.spec.weight]).toEqual([200, 0]);
          // Before 1.28 a change of metadata reaches us too.
          const relabelled = await validate(webhook, { username: 'nobody' }, named('b', actingAs('admin')), {
            oldObject: actingAs('admin'),
          });
          expect(relabelled.allowed).toBe(true);
        });
        expect(reviews).toBe(0);
        expect((await change('operator', { spec: { weight: 3 } })).status).toBe(200);
        expect((await change('nobody', { spec: { steps: [{ patch: PATCH }] } })).status).toBe(200);
      });

      it('asks again when a field that we do not know changes', async () => {
        const [oldObject, object] = [1, 2].map((future) =>
          stagePatching({ impersonation: ADMIN }, { future }),
        );
        expect((await validate(webhook, { username: 'nobody' }, object, { oldObject })).status.code).toBe(
          403,
        );
      });
    });

    describe('what a Stage has KWOK do', () => {
      const LABEL = { root: 'metadata', template: 'labels: {a: b}' };
      const FINALIZERS = { add: [{ value: 'example.com/a' }] };
      const EVENT = { event: { type: 'Normal', reason: 'Seen', message: 'seen' } };
      const STAGES = on('kwok.x-k8s.io/v1alpha1', 'Stage');
      const ALL = '* on *.*';
      const lacking = ({ message }) =>
        [...message.matchAll(/lacks (\S+ on [^\s,;]+)/g)].map(([, permission]) => permission).sort();

      /** Takes a permission as a refusal names it. */
      function grantAda(permission: string) {
        const [, verb, resource, group, subresource = ''] = /^(\S+) on ([^./]+)\.?([^/]*)(.*)$/.exec(
          permission,
        )!;
        return grant(server, { to: 'ada', verbs: [verb], group, resources: [resource + subresource] });
      }

      beforeAll(() => server.must('POST', CRDS, customKind('example.com', 'Widget', {})));

      it.each([
        [{ steps: [EVENT] }, ['list on pods']],
        [{ steps: [{ delete: true }] }, ['delete on pods', 'list on pods']],
        [{ next: { finalizers: FINALIZERS } }, ['list on pods', 'patch on pods']],
        [{ next: { statusTemplate: 'phase: Running' } }, ['list on pods', 'patch on pods/status']],
        [
          { ...on('apps/', 'DEPLOYMENTS'), steps: [{ patch: LABEL }] },
          ['list on deployments.apps', 'patch on deployments.apps'],
        ],
        [
          { ...on('example.com/v1', 'Widget'), steps: [{ delete: true }] },
          ['delete on widgets.example.com', 'list on widgets.example.com'],
        ],
        [
          { steps: [{ patch: { ...PATCH, impersonation: ADMIN } }] },
          ['impersonate on users', 'list on pods'],
        ],
        [{ steps: [{ apply: APPLY }] }, [ALL, 'list on pods']],
        [
          { steps: [{ apply: { ...APPLY, impersonation: ADMIN } }] },
          [ALL, 'impersonate on users', 'list on pods'],
        ],
        [{ ...STAGES, steps: [{ patch: LABEL }] }, [ALL, 'list on stages.kwok.x-k8s.io']],
        [
          { ...STAGES, next: { statusTemplate: 'conditions: []' } },
          ['list on stages.kwok.x-k8s.io', 'patch on stages.kwok.x-k8s.io/status'],
        ],
        [
          { ...on('apps.k8s.io/v1alpha1', 'HookAction'), steps: [{ patch: LABEL }] },
          [ALL, 'list on hookaction.apps.k8s.io'],
        ],
        [
          { ...on('rbac.authorization.k8s.io/v1', 'Role'), steps: [{ patch: LABEL }] },
          [ALL, 'list on roles.rbac.authorization.k8s.io'],
        ],
        [{ steps: [{ patch: { ...LABEL, subresource: '../b' } }] }, [ALL, 'list on pods']],
        [{ ...on('later.example.com/v1', 'Thing'), steps: [{ delete: true }] }, ['* on *.later.example.com']],
        // KWOK may find these two in another group.
        [{ ...on('v1', 'Deployment'), steps: [EVENT] }, [ALL]],
        [{ ...on('rbac/', 'Role'), steps: [EVENT] }, [ALL]],
      ])('%j needs %j', async (spec, permissions) => {
        const { status, body } = await attempt('ada', stage(spec));
        expect([status, lacking(body)]).toEqual([403, permissions]);
        const revokes = await Promise.all(permissions.map(grantAda));
        const granted = await statusFor('ada', stage(spec));
        await Promise.all(revokes.map((revoke) => revoke()));
        expect(granted).toBe(201);
      });

      it('is refused with the permission and the way to get it, whatever the annotations say', async () => {
        const object = stage({});
        object.metadata.annotations = { 'stagedoor.internal/ignore': 'stage/borrowed-rights' };
        const revoke = await grant(server, {
          to: 'some',
          verbs: ['delete'],
          resources: ['pods'],
          namespace: 'default',
        });
        const { stderr } = await server
          .kubectl(['apply', '-f', '-'], { input: object, kubeconfig: server.kubeconfigFor('some') })
          .finally(revoke);
        expect(stderr).toContain(
          'spec.steps[0].delete: user "some" lacks delete on pods, needed because KWOK could do this to all of them; ask for that permission through a ClusterRoleBinding [stage/borrowed-rights]',
        );
      });

      it('is admitted with the role that the manual gives', async () => {
        const commands = fs
          .readFileSync('docs/security.md', 'utf8')
          .matchAll(/^kubectl (create cluster.*)$/gm);
        for (const [, command] of commands) await server.kubectl(command.split(' '));
        const object = stage({ steps: [{ patch: PATCH }, { delete: true }] });
        await eventually(async () => (await statusFor('ada', object)) === 201);
      });

      it("counts a Pod's patch as KWOK's own before 0.8, which ignores its impersonation", async () => {
        const object = stage({ next: { patches: [{ ...LABEL, impersonation: { username: 'kubelet' } }] } });
        expect(await statusFor('some', object)).toBe(201);
        const older = await serve({
          args: ['--cluster', `--kubeconfig=${kubeconfig}`, '--kwok-version=0.7'],
        });
        const { status } = await validate(older, { username: 'some', groups: ['authors'] }, object).finally(
          () => older.stop(),
        );
        expect(lacking(status)).toEqual(['patch on pods']);
      });

      it('costs a cluster admin one review, and anyone else at most 34', async () => {
        const acting = (count) =>
          stage({
            steps: Array.from({ length: count }, (_, index) => {
              const username = index % 2 ? `user-${index}` : `system:serviceaccount:a:robot-${index}`;
              return { patch: { ...PATCH, impersonation: { username } } };
            }),
          });
        const cost = (user, count, status) =>
          reviewsDuring(async () => expect(await statusFor(user, acting(count))).toBe(status));
        expect(await cost(undefined, 40, 201)).toBe(1);
        expect(await cost('operator', 40, 201)).toBe(4);
        expect(await cost('nobody', 30, 403)).toBe(34);
        expect(await cost('nobody', 31, 403)).toBe(3);
      });
    });

    describe('a hook', () => {
      it('needs exec into each pod that it names', async () => {
        expect(await statusFor('some', naming('pg-0', 'pg-1'))).toBe(201);
        const { stderr } = await server.kubectl(['apply', '-f', '-'], {
          input: naming('pg-0', 'vault'),
          kubeconfig: server.kubeconfigFor('some'),
        });
        expect(stderr).toMatch(/^Error from server \(Forbidden\)/m);
        expect(stderr).toContain(
          'podContainerNamesList[1].podName: user "some" lacks create on pods/exec "vault" in namespace "default"',
        );
        expect(stderr).not.toContain('pods/exec "pg-0"');
      });

      it('needs exec into all pods of its own namespace for a selector', async () => {
        const selecting = hook({ podSelection: BY_LABEL });
        expect((await attempt('some', selecting)).body.message).toContain(
          'lacks create on pods/exec in namespace "default"',
        );
        expect(await statusFor('some', { ...selecting, metadata: { name: 'a', namespace: 'sandbox' } })).toBe(
          201,
        );
      });

      it('asks on a change of spec, and on none of metadata or status', async () => {
        const change = await stored('borrowed', hook());
        const containers = { podContainerNamesList: [{ podName: 'pg-0', containerNames: ['db'] }] };
        for (const spec of [{ actionName: 'wipe' }, { podSelection: containers }]) {
          expect((await change('nobody', { spec })).status).toBe(403);
        }
        const calls = await audit.callsDuring(async () => {
          expect((await change('nobody', { metadata: { finalizers: ['example.com/a'] } })).status).toBe(200);
          const status = { hookStatuses: [{ podName: 'pg-0', containerName: 'db' }] };
          const smuggled = await change('nobody', { spec: { actionName: 'wipe' }, status }, '/status');
          expect(smuggled.body).toMatchObject({ spec: { actionName: 'fsfreeze' }, status });
        });
        expect(calls.filter((call) => /reviews|hookaction/.test(call))).toEqual([]);
        expect((await change('some', { spec: { actionName: 'wipe' } })).status).toBe(200);
      });

      it.each([
        ['both members', { ...BY_NAME, ...BY_LABEL }],
        ['no member', {}],
        ['a type that contradicts its list', { ...BY_NAME, type: 'Selector' }],
        ['a pod with no name', { podContainerNamesList: [{ podName: 'pg-0' }, {}] }],
        ['a malformed list', { podContainerNamesList: 'pg-0' }],
      ])('with %s needs exec into all pods, though it was stored that way', async (_, podSelection) => {
        const [object, oldObject] = [hook({ podSelection, actionName: 'wipe' }), hook({ podSelection })];
        const operator = { username: 'operator', groups: ['operators'] };
        expect((await validate(webhook, operator, object, { oldObject })).allowed).toBe(true);
        expect((await validate(webhook, { username: 'some' }, object, { oldObject })).status.code).toBe(403);
      });

      it('costs a bounded number of reviews, however many pods it names', async () => {
        const many = Array.from({ length: 5000 }, (_, index) => `pod-${index}`);
        const cost = (user, pods, status) =>
          reviewsDuring(async () => expect(await statusFor(user, naming(...pods))).toBe(status));
        expect(await cost('operator', many, 201)).toBe(1);
        expect(await cost('some', many, 403)).toBe(1);
        expect(await cost('some', PODS.slice(0, MAX_NAMED_REVIEWS), 201)).toBe(MAX_NAMED_REVIEWS + 1);
        expect((await attempt('some', naming(...PODS))).body.message).toContain(
          '40 names are too many to review',
        );
      });

      it('opens no connection for each review of a burst', async () => {
        const before = relay.connections();
        await Promise.all(
          PODS.slice(0, 8).map(() => attempt('some', naming(...PODS.slice(0, MAX_NAMED_REVIEWS)))),
        );
        expect(relay.connections() - before).toBeLessThan(100);
      });
    });

    it('asks when the command of a HookAction changes, and not for its timeout', async () => {
      const change = await stored('borrowed', hookActionWith());
      const action = { exec: { command: ['rm', '-r', '/data'] } };
      expect((await change('some', { action })).status).toBe(403);
      expect((await change('nobody', { timeoutSeconds: 5 })).status).toBe(200);
      expect((await change('operator', { action })).status).toBe(200);
    });

    it('asks however the object is written', async () => {
      const object = actingAs('admin');
      const [at, user] = [collectionOf(object), 'nobody'];
      const harmless = await server.must('POST', at, named('harmless', stagePatching({})), { user });
      const replies = await Promise.all([
        server.request('POST', at, { ...object, metadata: { generateName: 'a-' } }, { user }),
        server.request('PATCH', `${at}/example?fieldManager=test`, object, {
          user,
          contentType: 'application/apply-patch+yaml',
        }),
        server.request('PUT', `${at}/harmless`, { ...object, metadata: harmless.metadata }, { user }),
      ]);
      for (const { body } of replies)
        expect(body).toMatchObject({ code: 403, message: expect.stringContaining('[stage/author-rights]') });
    });

    it("sends the requester's name, groups, uid and extras", async () => {
      const as = ['--as=ada', '--as-uid=7', '--as-group=authors', '--as-group=operators'];
      const config = JSON.parse(fs.readFileSync(server.kubeconfig, 'utf8'));
      Object.assign(config.users[0].user, { as: 'ada', 'as-user-extra': { scopes: ['a', 'b'] } });
      const file = path.join(server.folder, 'with-extras');
      fs.writeFileSync(file, JSON.stringify(config));
      const created = await server.kubectl(['create', '--dry-run=server', '-f', '-', ...as], {
        input: hook(),
        kubeconfig: file,
      });
      expect(created.status).toBe(0);
      await eventually(() =>
        expect(audit.reviews()).toContainEqual({
          user: 'ada',
          uid: '7',
          groups: ['authors', 'operators', 'system:authenticated'],
          extra: { scopes: ['a', 'b'] },
          resourceAttributes: {
            verb: 'create',
            resource: 'pods',
            subresource: 'exec',
            namespace: 'default',
            name: 'pg-0',
          },
        }),
      );
    });

    it('takes the null that Go writes for an empty list of extras', async () => {
      expect((await validate(webhook, { username: 'some', extra: { scopes: null } }, hook())).allowed).toBe(
        true,
      );
    });

    it.each([
      ['a hook with no such action', 'some', hook(), 'execution-hook/unknown-action'],
      ['a hook that is forbidden', 'nobody', hook(), 'execution-hook/author-rights'],
      [
        'a Stage of a kind that is not served',
        'some',
        stage({ resourceRef: { apiGroup: 'a.example/v1', kind: 'A' } }),
        'stage/kind-not-served',
      ],
      [
        'a Stage with an unknown field',
        'some',
        stage({ selector: { matchExpressions: [{ key: '.status.fase', operator: 'Exists' }] } }),
        'fase',
      ],
    ])('judges %s alike in the worker process', async (_, username, object, finding) => {
      const small = review(object);
      small.request.userInfo = { username, groups: [] };
      const bodies = [JSON.stringify(small), JSON.stringify(small).padEnd(LIMITS.smallBody + 1)];
      await eventually(async () => {
        const [here, there] = await Promise.all(bodies.map((body) => webhook.post('/validate', body)));
        expect(JSON.stringify(here.body)).toContain(finding);
        expect(there.body).toEqual(here.body);
      });
    });

    it('admits twenty hooks of 75,000 pods at once', async () => {
      const cluster = await connect({ kubeconfig });
      const access = { facts: new CachedFacts(cluster, { failed: () => {} }), review: accessReview(cluster) };
      const patient = await startWebhook({}, { cluster: access });
      onTestFinished(() => patient.stop().then(() => cluster.close()));
      const body = JSON.stringify(review(hookOfPods(75_000)));
      const replies = await Promise.all(Array.from({ length: 20 }, () => patient.post('/validate', body)));
      expect(replies.map((reply) => reply.body.response?.allowed)).toEqual(Array(20).fill(true));
    });

    it('refuses a request that names no user', async () => {
      expect((await validate(webhook, undefined, hook())).status.code).toBe(403);
    });

    it('remembers no answer', async () => {
      expect(await statusFor('nobody', hook())).toBe(403);
      const revoke = await grant(server, { to: 'nobody', verbs: ['create'], resources: ['pods/exec'] });
      expect(await statusFor('nobody', hook())).toBe(201);
      await revoke();
      expect(await statusFor('nobody', hook())).toBe(403);
    });

    it('says 403, not retry, to someone bound to a role that is gone', async () => {
      await server.must('POST', '/apis/rbac.authorization.k8s.io/v1/clusterrolebindings', {
        metadata: { name: 'dangling' },
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'gone' },
        subjects: [{ kind: 'User', name: 'nobody' }],
      });
      await grant(server, { to: 'nobody', verbs: ['get'], resources: ['pods'] });
      expect(await statusFor('nobody', hook())).toBe(403);
    });

    it('names the findings of an object beside the missing permission', async () => {
      const { body } = await attempt('nobody', hook({ actionName: 'No Name' }));
      expect(body.message).toMatch(/lacks create on pods\/exec.*Also, .*spec\.actionName/);
    });

    it('refuses, and says to retry, while no review can be had', async () => {
      const resume = relay.pause();
      const [hooked, node, invalid] = await Promise.all(
        [hook(), nodeConfiguredBy(), hook({ actionName: 'No Name' })].map((object) =>
          validate(webhook, { username: 'some' }, object),
        ),
      ).finally(resume);
      expect(hooked.status).toMatchObject({
        code: 503,
        message: expect.stringContaining('retry in a moment'),
      });
      expect([node.allowed, invalid.status.code]).toEqual([true, 422]);
      await eventually(async () => (await statusFor('some', hook())) === 201);
    });

    it('still refuses without a review if the policy lowers only one of two rules', async () => {
      const cluster = await connect({ kubeconfig });
      const facts = new CachedFacts(cluster, { failed: () => {} });
      onTestFinished(() => cluster.close());
      const policy = { ...STANDARD_POLICY, rules: new Map([['stage/author-rights', 'warn']]) };
      const access = { facts, review: () => Promise.reject(new Error('down')) };
      const { response } = await admit('validate', review(actingAs('admin')).request, {
        policy,
        cluster: access,
      });
      expect(response.status).toMatchObject({ code: 503, message: expect.stringContaining('list on pods') });
    });

    it('lets a policy file or --warn-only waive the refusal, and then warns', async () => {
      const policy = path.join(server.folder, 'policy.yaml');
      fs.writeFileSync(policy, 'rules: {stage/author-rights: warn, hook-action/author-rights: off}');
      const lenient = await serve({
        args: ['--cluster', `--kubeconfig=${kubeconfig}`, `--policy=${policy}`, '--warn-only'],
      });
      const [warned, off, waived] = await Promise.all(
        [actingAs('admin'), hookActionWith(), hook()].map((object) =>
          validate(lenient, { username: 'nobody', groups: ['authors'] }, object),
        ),
      ).finally(() => lenient.stop());
      expect(warned).toMatchObject({
        allowed: true,
        warnings: expect.arrayContaining([expect.stringContaining('lacks impersonate')]),
      });
      expect(off).toEqual({ uid: off.uid, allowed: true });
      expect(waived).toMatchObject({
        allowed: true,
        auditAnnotations: { 'would-refuse': 'execution-hook/author-rights' },
      });
    });

    it('asks nothing without --cluster, and says so', async () => {
      const plain = await serve({ env: { KUBECONFIG: kubeconfig } });
      const { allowed } = await validate(plain, { username: 'nobody' }, hook()).finally(() => plain.stop());
      expect(allowed).toBe(true);
      expect(plain.output).toContain('skipping the rules that ask the API server');
      expect(webhook.output).not.toContain('skipping');
    });

    it('ends its watches when it is told to stop', async () => {
      const another = await serve({ args: ['--cluster', `--kubeconfig=${kubeconfig}`] });
      expect(await another.stop('SIGTERM')).toBe(0);
    });
  },
  { users, flags: audit.flags },
);
