import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { hook } from '../../src/kinds/execution-hook/example.ts';
import { hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { nodeConfiguredBy } from '../../src/kinds/node/example.ts';
import { stage, stageMatching, stagePatching } from '../../src/kinds/stage/example.ts';
import { catalogue } from '../../src/offline/catalogue/index.ts';
import { auditOfOurCalls, collectionOf, customKind, grant, ourAccount } from '../support/asking.ts';
import { CRDS, named } from '../support/objects.ts';
import { register } from '../support/register.ts';
import { type Relay, startRelay } from '../support/relay.ts';
import { review } from '../support/review.ts';
import { serve, type Served, stagedoor } from '../support/stagedoor.ts';
import { eventually } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const audit = auditOfOurCalls();

const KWOK = 'system:serviceaccount:kube-system:kwok-controller';
/** The calls that a write costs when all facts are cached. */
const PER_WRITE = /reviews|hookaction|customresourcedefinitions|stages/;
const OPEN = { 'x-kubernetes-preserve-unknown-fields': true };
const [TEXT, NUMBER] = [{ type: 'string' }, { type: 'integer' }];
const having = (properties: object, more = {}) => ({ type: 'object', properties, ...more });

const WIDGET_SCHEMA = having({
  metadata: having({ name: { ...TEXT, maxLength: 20 } }),
  spec: having({
    parts: { type: 'array', items: having({ size: having({ inches: NUMBER }) }) },
    byZone: { type: 'object', additionalProperties: having({ count: NUMBER }) },
    port: { 'x-kubernetes-int-or-string': true },
    extra: having({ known: TEXT }, OPEN),
    template: having({ spec: having({ image: TEXT }) }, { 'x-kubernetes-embedded-resource': true }),
  }),
  status: having({ phase: TEXT }),
});

const on = (apiGroup: string, kind: string) => ({ resourceRef: { apiGroup, kind } });
const [POD, DEPLOYMENT, WIDGET] = [
  on('v1', 'Pod'),
  on('apps/v1', 'Deployment'),
  on('example.com/v1', 'Widget'),
];
const MACHINE = on('kubevirt.io/v1', 'VirtualMachineInstance');

describeWithCluster(
  'warnings from what the cluster serves',
  (server) => {
    let relay: Relay;
    let kubeconfig: string;
    let webhook: Served;

    const attempt = (object) => server.request('POST', `${collectionOf(object)}?dryRun=All`, object);

    /** A write does not wait for facts that are slow to come, so this tries until all have. */
    const expectWarnings = (object, ...parts: string[]) =>
      eventually(async () => {
        const before = await attempt(object);
        let reply = before;
        const calls = await audit.callsDuring(async () => (reply = await attempt(object)));
        expect(calls.filter((call) => !PER_WRITE.test(call))).toEqual([]);
        const expected = { status: 201, warnings: parts.map((part) => expect.stringContaining(part)) };
        expect([before, reply]).toMatchObject([expected, expected]);
      });

    beforeAll(async () => {
      relay = await startRelay(server.url);
      kubeconfig = await ourAccount(server, relay.url);
      await server.must('POST', CRDS, customKind('kubevirt.io', 'VirtualMachineInstance', OPEN));
      await server.must(
        'POST',
        CRDS,
        customKind('example.com', 'Widget', WIDGET_SCHEMA, { subresources: { status: {} } }),
      );
      await server.must('POST', collectionOf(hookActionWith()), hookActionWith());
      webhook = await serve({ args: ['--cluster', `--kubeconfig=${kubeconfig}`] });
      await register(server, webhook);
    });

    afterAll(async () => {
      await webhook?.stop();
      relay?.close();
    });

    /** The other examples need an author with few permissions, an account for KWOK, or other Stages. */
    const rules = [...catalogue.values()].filter(
      ({ id, needs }) => needs === 'cluster' && !id.endsWith('-rights') && id !== 'simulate/not-compared',
    );

    it.each(rules)(
      'finds the bad example of $id, and nothing in the good one',
      async ({ id, severity, bad, good }) => {
        await eventually(async () => {
          const { status, body, warnings } = await attempt(bad);
          expect(status).toBe(severity === 'deny' ? 422 : 201);
          expect(severity === 'deny' ? body.message : warnings.join()).toContain(`[${id}]`);
        });
        await expectWarnings(good);
      },
    );

    describe('resourceRef', () => {
      it.each([
        [
          'v1',
          'Deployment',
          'serves no "Deployment" in v1, so the Stage runs only if another Stage has made KWOK load apps; did you mean apiGroup: apps/v1?',
        ],
        ['apps/v1beta1', 'Deployment', 'did you mean apiGroup: apps/v1?'],
        ['apps/v1', 'Deploymnet', 'did you mean kind: Deployment?'],
        ['apps/v1', 'deploy', 'did you mean kind: Deployment?'],
        ['batch/v1', 'widgets', 'did you mean apiGroup: example.com/v1?'],
        ['absent.example.com/v1', 'Thing', 'install its CRD'],
      ])('%s %s is not served', (group, kind, message) => expectWarnings(stage(on(group, kind)), message));

      it.each([
        ['apps/v1', 'deployment'],
        ['apps/v1', 'DEPLOYMENTS'],
        ['apps/', 'Deployment'],
        ['', 'ConfigMap'],
        ['/v1', 'configmaps'],
        ['example.com/v1', 'widgets'],
      ])('%s %s is', (group, kind) => expectWarnings(stage(on(group, kind))));

      it('follows a CRD as it comes, changes and goes', async () => {
        const status = having({ phase: TEXT });
        const gadget = stagePatching(
          {},
          { ...on('new.example.com/v1', 'Gadget'), weightFrom: { expressionFrom: '.size' } },
        );
        await expectWarnings(gadget, '[stage/kind-not-served]');
        await server.must('POST', CRDS, customKind('new.example.com', 'Gadget', having({ status })));
        await expectWarnings(gadget, '[stage/unknown-subresource]', '[stage/jq-unknown-field]');
        const fixed = customKind('new.example.com', 'Gadget', having({ size: NUMBER, status }), {
          subresources: { status: {} },
        });
        await server.must('PATCH', `${CRDS}/${fixed.metadata.name}`, fixed);
        await expectWarnings(gadget);
        await server.must('DELETE', `${CRDS}/${fixed.metadata.name}`);
        await expectWarnings(gadget, '[stage/kind-not-served]');
      });
    });

    describe('patches', () => {
      const toMain = { subresource: undefined, root: undefined };

      it.each([
        [
          stage({ ...MACHINE, next: { statusTemplate: 'a: b' } }),
          'spec.next.statusSubresource: VirtualMachineInstance has no subresource "status"; write statusSubresource: ""',
        ],
        [stagePatching({}, MACHINE), 'remove this field'],
        [
          stagePatching({ subresource: 'stauts', template: 'replicas: 1' }, DEPLOYMENT),
          'did you mean status?',
        ],
        [
          stage({ ...WIDGET, next: { statusTemplate: 'phase: b', statusSubresource: '' } }),
          '[stage/status-ignored]',
        ],
        [stagePatching({ ...toMain, template: 'status: {phase: b}' }, WIDGET), '[stage/status-ignored]'],
        [
          stagePatching(
            { ...toMain, type: 'json', template: '- {op: add, path: /status/phase, value: b}' },
            WIDGET,
          ),
          '[stage/status-ignored]',
        ],
      ])('warns of the wrong subresource (%#)', (object, message) => expectWarnings(object, message));

      it.each([
        stagePatching({}, WIDGET),
        stagePatching({ subresource: undefined }, MACHINE),
        stagePatching({ ...toMain, template: 'spec:\n  extra:\n    status: a' }, WIDGET),
        stagePatching({ ...toMain, subresource: 'scale', template: 'spec: {replicas: 1}' }, DEPLOYMENT),
        stagePatching({ type: 'strategic', template: 'replicas: 1' }, DEPLOYMENT),
      ])('is quiet about a right one (%#)', (object) => expectWarnings(object));

      it('refuses a strategic patch on a custom resource, in place of the warning', async () => {
        const { warnings, body } = await eventually(async () => {
          const reply = await attempt(stagePatching({ type: 'strategic' }, WIDGET));
          return reply.status === 422 && reply;
        });
        expect([warnings, body.details.causes]).toMatchObject([[], [{ field: 'spec.steps[0].patch.type' }]]);
      });

      it('only warns of one that is stored already, or that KWOK skips', async () => {
        const oldObject = stagePatching({ type: 'strategic' }, WIDGET);
        const update = review(stagePatching({ type: 'strategic' }, { ...WIDGET, weight: 1 }), { oldObject });
        const excused = { allowed: true, warnings: [expect.stringContaining('stored already')] };
        await eventually(async () =>
          expect((await webhook.post('/validate', update)).body.response).toMatchObject(excused),
        );
        const skipped = stage({
          ...WIDGET,
          steps: [{ delete: true, patch: { type: 'strategic', template: 'spec: {port: 1}' } }],
        });
        await expectWarnings(skipped, '[stage/after-delete]', '[stage/strategic-on-custom]');
      });
    });

    describe('jq', () => {
      const matching = (target: object, key: string) =>
        stageMatching({ key, operator: 'In', values: ['1'] }, target);

      it.each([
        [
          POD,
          '.status.containerStatuses[].state.runing.startedAt',
          'has no field "runing", so KWOK finds no value; did you mean running?',
        ],
        [POD, '.status.containerStatuses[0].restartCount', '[stage/jq-number-in]'],
        [POD, '.status.phaze', 'did you mean phase?'],
        [DEPLOYMENT, '.spec.template.spec.nodeNmae', 'did you mean nodeName?'],
        [DEPLOYMENT, '.spec.replicas', '[stage/jq-number-in]'],
        [WIDGET, '.spec.parts[].size.inchs', 'did you mean inches?'],
        [WIDGET, '.spec.byZone.east.count', '[stage/jq-number-in]'],
        [WIDGET, '.metadata.nmae', 'did you mean name?'],
        [WIDGET, '.spec.template.spec.imgae', 'did you mean image?'],
      ])('warns once of $1', (target, key, message) => expectWarnings(matching(target, key), message));

      it.each([
        [POD, '.spec.containers[].resources.limits.cpu'],
        [POD, '.spec.containers[].livenessProbe.httpGet.port'],
        [DEPLOYMENT, '.spec.replicas | tostring'],
        [WIDGET, '.kind'],
        [WIDGET, '.metadata.labels.app'],
        [WIDGET, '.spec.port'],
        [WIDGET, '.spec.extra.any.thing'],
        [WIDGET, '.spec.template.metadata.name'],
        [MACHINE, '.status.any.thing'],
      ])('is quiet about $1', (target, key) => expectWarnings(matching(target, key)));
    });

    it('knows of a HookAction as soon as it exists, and only in its namespace', async () => {
      await expectWarnings(
        hook({ actionName: 'thaw' }),
        'there is no HookAction "thaw" in namespace "default"',
      );
      const thaw = hookActionWith({ metadata: { name: 'thaw', namespace: 'default' } });
      await server.must('POST', collectionOf(thaw), thaw);
      expect(await attempt(hook({ actionName: 'thaw' }))).toMatchObject({ status: 201, warnings: [] });
      await expectWarnings(
        { ...hook(), metadata: { name: 'a', namespace: 'kube-system' } },
        '[execution-hook/unknown-action]',
      );
    });

    it('says that a config source is dropped, with the refusal if it is invalid', async () => {
      await expectWarnings(
        nodeConfiguredBy(),
        'spec.configSource: Kubernetes 1.34 silently drops this field',
      );
      expect((await attempt(nodeConfiguredBy())).body.spec).not.toHaveProperty('configSource');
      expect(await attempt(nodeConfiguredBy({ kubeletConfigKey: '../x' }))).toMatchObject({
        status: 422,
        warnings: [expect.stringContaining('silently drops this field')],
      });
    });

    describe("KWOK's account", () => {
      const { bad: impersonating, good } = catalogue.get('stage/kwok-rights')!;

      it('is not spoken of until it exists', async () => {
        await expectWarnings(impersonating);
        await grant(server, {
          to: KWOK,
          verbs: ['list', 'watch', 'delete', 'patch'],
          resources: ['pods', 'pods/status'],
        });
        await server.must('POST', '/api/v1/namespaces/kube-system/serviceaccounts', {
          metadata: { name: 'kwok-controller' },
        });
        await expectWarnings(
          impersonating,
          'kube-system/kwok-controller lacks impersonate on users "system:kube-scheduler"',
        );
        await expectWarnings(good);
      });

      const apply = { template: 'apiVersion: v1\nkind: Secret\nmetadata: {name: a}' };
      const applyAs = [{ apply: { ...apply, impersonation: { username: 'ada' } } }];

      it.each([
        [stage(DEPLOYMENT), ['lacks list and watch on deployments.apps', 'lacks delete on deployments.apps']],
        [stagePatching({}, WIDGET), ['lacks list and watch', 'lacks patch on widgets.example.com/status']],
        [
          stage({ steps: [{ event: { type: 'Normal', reason: 'A', message: 'b' } }] }),
          ['lacks create on events'],
        ],
        [stage({ steps: [{ apply }] }), ['lacks create on secrets']],
        // Only the generic controller impersonates in an apply.
        [stage({ steps: applyAs }), ['lacks create on secrets']],
        [stage({ ...WIDGET, steps: applyAs }), ['lacks list and watch', 'lacks impersonate on users "ada"']],
      ])('lacks what it was not given (%#)', (object, messages) => expectWarnings(object, ...messages));

      it('is seen to gain a permission, through a group too', async () => {
        await grant(server, {
          to: 'group:system:serviceaccounts:kube-system',
          verbs: ['impersonate'],
          resources: ['users'],
        });
        await expectWarnings(impersonating);
      });

      it('is the one that a policy file names', async () => {
        await server.must('POST', '/api/v1/namespaces/default/serviceaccounts', {
          metadata: { name: 'sim' },
        });
        const policy = path.join(server.folder, 'policy.yaml');
        fs.writeFileSync(policy, 'kwokServiceAccount: default/sim');
        const other = await serve({
          args: ['--cluster', `--kubeconfig=${kubeconfig}`, `--policy=${policy}`],
        });
        await eventually(async () => {
          const { warnings } = (await other.post('/validate', review(good))).body.response;
          expect(warnings.join()).toContain('default/sim lacks patch on pods/status');
        }).finally(() => other.stop());
      });

      it('costs a bounded number of reviews', async () => {
        const patchAs = (username) => ({ patch: { template: 'metadata: {}', impersonation: { username } } });
        const steps = Array.from({ length: 300 }, (_, index) => patchAs(`user-${index}`));
        const calls = await audit.callsDuring(() => attempt(stage({ steps })));
        expect(calls.length).toBeGreaterThan(0);
        expect(calls.length).toBeLessThan(30);
      });
    });

    it('costs a Stage one access review and one list in the steady state, and one more call for a custom kind', async () => {
      const USUAL = ['create subjectaccessreviews', 'list stages'];
      const callsFor = (object) => audit.callsDuring(() => attempt(object));
      await eventually(async () => {
        expect(await callsFor(nodeConfiguredBy())).toEqual([]);
        expect(await callsFor(stage({}))).toEqual(USUAL);
        expect(await callsFor(stage(WIDGET))).toEqual(['get customresourcedefinitions', ...USUAL]);
        expect(await callsFor(stage(on('absent.example.com/v1', 'Thing')))).toEqual([
          'list customresourcedefinitions',
          ...USUAL,
        ]);
      });
    });

    describe('a wrong Stage for a custom kind', () => {
      const wrongFor = (group) => stagePatching({ type: 'strategic' }, on(`${group}/v1`, 'Gizmo'));
      const crdIn = (group) => customKind(group, 'Gizmo', WIDGET_SCHEMA, { subresources: { status: {} } });

      it('is refused when it is applied with its CRD', async () => {
        const items = ['a', 'b', 'c'].flatMap((name) => [
          crdIn(`${name}.example.org`),
          wrongFor(`${name}.example.org`),
        ]);
        const { stderr } = await server.kubectl(['apply', '-f', '-'], {
          input: { apiVersion: 'v1', kind: 'List', items },
        });
        expect(stderr.match(/\[stage\/strategic-on-custom]/g)).toHaveLength(3);
      });

      it('is refused by a slow API server, with its schema cached or not', async () => {
        await server.must('POST', CRDS, crdIn('slow.example.com'));
        onTestFinished(() => relay.lag(0));
        relay.lag(250);
        // The schema is loaded for the first write, and cached for the second.
        for (let write = 0; write < 2; write++)
          expect((await attempt(wrongFor('slow.example.com'))).status).toBe(422);
      });

      it('fails the call while its schema cannot be had, unless only metadata changes', async () => {
        await server.must('POST', CRDS, crdIn('silent.example.com'));
        const object = wrongFor('silent.example.com');
        const reviews = [
          review(object),
          review(named('b', object), { oldObject: object }),
          review(nodeConfiguredBy()),
        ];
        const resume = relay.pause();
        const replies = await Promise.all(reviews.map((one) => webhook.post('/validate', one))).finally(
          resume,
        );
        expect(replies.map(({ status, body }) => body.response?.allowed ?? status)).toEqual([
          503,
          true,
          true,
        ]);
        await eventually(async () => (await attempt(object)).status === 422);
      });
    });

    it.each(['check', 'simulate'])(
      "has %s prefer a CRD among the files to the cluster's",
      async (command) => {
        const file = path.join(server.folder, `${command}.json`);
        const status = having({ colour: TEXT });
        const crd = customKind('example.com', 'Widget', having({ status }), { subresources: { status: {} } });
        const painting = stagePatching({ template: 'colour: red' }, WIDGET);
        const outputFor = async (...items) => {
          fs.writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
          return (await stagedoor([command, '--cluster', `--kubeconfig=${server.kubeconfig}`, file])).stdout;
        };
        const unknown = /no field "colour"/;
        expect(await outputFor(painting)).toMatch(unknown);
        expect(await outputFor(crd, painting)).not.toMatch(unknown);
      },
    );

    it('makes a command wait for slow facts, where a write would not', async () => {
      const input = JSON.stringify(stageMatching({ key: '.spec.prats', operator: 'Exists' }, WIDGET));
      relay.lag(300);
      const { stdout } = await stagedoor(['check', '--cluster', `--kubeconfig=${kubeconfig}`, '-'], {
        input,
      });
      relay.lag(0);
      expect(stdout).toContain('did you mean parts?');
    });

    it('sees a CRD that came while its watch was down', async () => {
      const resume = relay.pause();
      relay.reset();
      await server.must('POST', CRDS, customKind('late.example.com', 'Straggler', OPEN)).finally(resume);
      const misplaced = stage(on('v1', 'Straggler'));
      await eventually(async () =>
        expect((await attempt(misplaced)).warnings.join()).toContain('late.example.com/v1'),
      );
    });

    it('starts, admits and says why warnings are missing when the API server is away', async () => {
      relay.close();
      const alone = await serve({ args: ['--cluster', `--kubeconfig=${kubeconfig}`] });
      const { response } = (await alone.post('/validate', review(nodeConfiguredBy()))).body;
      await eventually(() => alone.output.includes('some warnings may be left out')).finally(() =>
        alone.stop(),
      );
      expect(response).toEqual({ uid: response.uid, allowed: true });
    });
  },
  { flags: audit.flags },
);
