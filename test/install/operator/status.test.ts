// One installation's life: `operator --once`, `status` through each way of breaking it, and `uninstall`.
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import {
  CONFIGURATIONS,
  namespaceEntry,
  OPERATOR,
  REMOVAL_ORDER,
  SECRETS,
  WEBHOOK,
} from '../../../src/install/inventory.ts';
import { selectorLabels } from '../../../src/install/pod.ts';
import { hookActionWith } from '../../../src/kinds/hook-action/example.ts';
import { kinds } from '../../../src/kinds/index.ts';
import { crossSign, makeAuthority, makeLeaf, minutesFromNow } from '../../support/certificates.ts';
import { installCrds, register } from '../../support/register.ts';
import { serve } from '../../support/stagedoor.ts';
import { eventually } from '../../support/wait.ts';
import { describeOperator, pathOf, PRIVILEGED } from './scene.ts';

const ACTIONS = '/apis/apps.k8s.io/v1alpha1/namespaces/stagedoor/hookaction';

describeOperator(
  'an installation',
  (scene, server) => {
    /** The API server takes a moment to notice a changed configuration. */
    const expectStatus = (status: number, ...texts: string[]) =>
      eventually(async () => {
        const result = await scene.run('status');
        for (const text of texts) expect(result.stdout + result.stderr).toContain(text);
        expect(result.status).toBe(status);
        return result.stdout;
      });

    describe('in the cluster', () => {
      let pod;

      it('is not there at first', async () => {
        await expectStatus(1, 'no configuration', 'not tried: its CRD is not installed');
      });

      it('makes --once time out with what is not ready', async () => {
        const pods = '/api/v1/namespaces/stagedoor/pods';
        const containers = [{ name: 'webhook', image: 'typo' }];
        await server.must('POST', pods, {
          metadata: { name: 'stuck', labels: selectorLabels('webhook') },
          spec: { containers },
        });
        const state = { waiting: { reason: 'ImagePullBackOff', message: 'no such image' } };
        await server.must('PATCH', `${pods}/stuck/status`, {
          status: { containerStatuses: [{ ...containers[0], state }] },
        });

        // A slow machine may run out of time before it gets as far as the Deployment.
        let seconds = 0;
        await eventually(async () => {
          seconds += 2;
          const { status, stderr } = await scene.run(
            'operator',
            '--once',
            '--image=typo',
            `--timeout=${seconds}`,
          );
          expect(status).toBe(2);
          expect(stderr).toContain(
            `not ready after ${seconds} s:\n  Deployment stagedoor: 0 of 2 pods ready`,
          );
          expect(stderr).toContain('Pod stuck: ImagePullBackOff: no such image');
        });
        expect(await scene.has(WEBHOOK.validating)).toBe(false);
      });

      it("is finished by --once, with the operator's token, when the webhook answers and no sooner", async () => {
        const installer = await scene.startOperator(['--once']);
        await eventually(() =>
          /waiting \(\d+ s left\) for Deployment stagedoor: 0 of 2/.test(installer.output),
        );
        pod = await scene.startPod();
        server.services.route('stagedoor', 'stagedoor', []);
        await scene.rollOut();
        await eventually(() => installer.output.includes("for the webhook's answer"));
        server.services.route('stagedoor', 'stagedoor', [pod.port]);

        expect(await installer.exited).toBe(0);
        expect(installer.output).toMatch(/admission reaches it\n$/);
        expect(await scene.failurePolicies()).toBe('Fail,Fail');
        expect(
          (
            await server.request('POST', ACTIONS, {
              ...hookActionWith({ timeoutSeconds: -1 }),
              metadata: { name: 'bad' },
            })
          ).status,
        ).toBe(422);
      });

      it('is proved by status for every kind, which stores nothing', async () => {
        await installCrds(server);
        const text = await expectStatus(
          0,
          'in namespace stagedoor, --tls self-managed, 2 of 2 pods ready',
          'Image          stagedoor:local\nPolicy         the built-in one\nMode           enforcing\n',
          'in 364 days',
        );
        for (const { kind } of kinds) expect(text).toMatch(new RegExp(`^${kind} +reaches stagedoor`, 'm'));
        expect((await server.must('GET', ACTIONS)).items).toEqual([]);
        expect((await server.must('GET', '/api/v1/nodes')).items).toEqual([]);
      });

      it('comes to rest with the replicas, who write the bundles that the operator keeps', async () => {
        const operator = await scene.startOperator();
        await operator.pending(0);
        await scene.delete(WEBHOOK.validating);
        await eventually(async () => (await scene.failurePolicies()) === 'Fail,Fail');
        await scene.atRest();
        expect(pod.logs().filter(({ msg }) => msg === 'wrote the caBundle')).toHaveLength(3);
        await operator.stop();
      });

      it('has status name an edit that keeps writes away', async () => {
        const select = (value) =>
          scene.patch(WEBHOOK.validating, [{ op: 'add', path: '/webhooks/0/objectSelector', value }]);
        await select({ matchLabels: { never: 'true' } });
        await expectStatus(
          1,
          'does not reach /validate; writes pass unchecked',
          'see the objectSelector of stage.stagedoor.internal',
        );
        await select({ matchExpressions: [{ key: 'skip', operator: 'DoesNotExist' }] });
        await expectStatus(0, 'Warning: ValidatingWebhookConfiguration stagedoor was edited');
        await select({});
      });

      it('has status say that the webhook may not list Stages', async () => {
        const { rules } = await server.must('GET', pathOf(WEBHOOK.clusterRole));
        const set = (value) => scene.patch(WEBHOOK.clusterRole, [{ op: 'add', path: '/rules', value }]);
        await set(rules.filter(({ resources }) => !resources.includes('stages')));
        await expectStatus(1, 'may not list stages, so it cannot compare a new Stage with the others');
        await set(rules);
        await expectStatus(0);
      });

      it('has status warn of an aggregated role that is left while hooks go unchecked', async () => {
        const set = (value) =>
          scene.patch(WEBHOOK.validating, [{ op: 'add', path: '/webhooks/1/failurePolicy', value }]);
        await set('Ignore');
        await expectStatus(0, 'Warning: ClusterRole stagedoor-edit lets');
        await set('Fail');
      });

      it('has status name no ready pod, a bundle that does not match, and an expired CA or leaf', async () => {
        await pod.stop();
        await scene.rollOut({ ready: 0 });
        await expectStatus(
          1,
          'writes are blocked',
          '* no ready pod: 0 of 2 pods ready',
          'ImagePullBackOff',
          'in 364 days',
        );

        await scene.rollOut();
        const ca = await makeAuthority();
        await scene.inject(() => ca.cert);
        await expectStatus(
          1,
          '* the caBundle of MutatingWebhookConfiguration stagedoor does not match the certificate',
        );

        const ended = minutesFromNow(-1);
        const old = await crossSign(ca, ca, ended);
        const leaf = await makeLeaf(ca, 'stagedoor.stagedoor.svc');
        await scene.patch(SECRETS.selfManaged, { data: { 'tls.crt': btoa(leaf.cert) } });
        await scene.inject(() => old.cert);
        await expectStatus(
          1,
          `* the certificate's CA expired at ${ended.toISOString()}`,
          'Certificate    expired',
        );

        const { cert } = await makeLeaf(ca, 'stagedoor.stagedoor.svc', { expired: true });
        await scene.patch(SECRETS.selfManaged, { data: { 'tls.crt': btoa(cert) } });
        expect(await expectStatus(1, '* the certificate expired at')).not.toContain('does not match');
      });

      it('is left alone by uninstall in another namespace, and while a configuration cannot go', async () => {
        expect((await scene.run('uninstall', '--namespace=typo')).stdout).toContain(
          'the installation in namespace stagedoor stays',
        );
        expect(await scene.has(WEBHOOK.mutating)).toBe(true);

        await scene.patch(WEBHOOK.mutating, { metadata: { finalizers: ['example.com/hold'] } });
        const { status, stderr } = await scene.run('uninstall');
        expect([status, stderr]).toEqual([
          2,
          expect.stringContaining('MutatingWebhookConfiguration stagedoor: a finalizer holds it'),
        ]);
        expect(await scene.has(WEBHOOK.deployment)).toBe(true);
        await scene.patch(WEBHOOK.mutating, { metadata: { finalizers: null } });
        await scene.deployOperator();
      });

      it('is removed by uninstall, configurations first, under an operator that keeps its permissions', async () => {
        await eventually(() =>
          server.must('POST', ACTIONS, { ...hookActionWith(), metadata: { name: 'mine' } }),
        );
        await scene.startOperator([], { KUBECONFIG: server.kubeconfigFor(PRIVILEGED) });
        await eventually(() => scene.failurePolicies());

        const { status, stdout } = await scene.run('uninstall');
        expect(status).toBe(0);
        expect(stdout.split('\n').slice(0, 3)).toEqual(
          [OPERATOR.deployment, ...CONFIGURATIONS].map(({ kind, name }) => `deleted ${kind} ${name}`),
        );
        await scene.atRest();
        for (const entry of [...REMOVAL_ORDER, ...Object.values(OPERATOR)])
          expect([entry, await scene.has(entry)]).toEqual([entry, false]);
        await server.must('GET', `${ACTIONS}/mine`);
        expect(await scene.run('uninstall')).toMatchObject({
          status: 0,
          stdout: 'found no installation to remove\n',
        });
        await scene.stopAll();
      });

      it('is refused by --once while it is paused', async () => {
        const annotations = { 'stagedoor.internal/paused': 'yes' };
        await server.must('PATCH', pathOf(namespaceEntry('stagedoor')), { metadata: { annotations } });
        const { status, stderr } = await scene.run('operator', '--once', '--image=stagedoor:local');
        expect([status, stderr]).toEqual([2, expect.stringContaining('the operator is paused; to resume')]);
        expect(await scene.has(WEBHOOK.account)).toBe(false);
      });
    });

    describe('at a URL', () => {
      let webhook;
      beforeAll(async () => {
        const policy = path.join(server.folder, 'policy.yaml');
        fs.writeFileSync(policy, 'rules:\n  hook-action/timeout: "off"\n');
        webhook = await serve({ args: ['--warn-only', `--policy=${policy}`] });
        await register(server, webhook, ['--warn-only']);
        return () => webhook.stop();
      });

      it('is proved by status, though it refuses nothing', async () => {
        await expectStatus(
          0,
          `at ${webhook.url}`,
          'reaches stagedoor, and fails open',
          'Certificate    expires',
        );
      });

      it('has status name the cause, though every write is admitted', async () => {
        const { cert } = await makeAuthority();
        await scene.inject(() => cert);
        await expectStatus(
          1,
          'writes pass unchecked',
          'does not match the certificate',
          `manifests --url ${webhook.url}`,
        );
        await webhook.stop();
        await expectStatus(1, `nothing answers at ${webhook.url}`);
      });

      it('has status fail when the webhook answers, but cannot review an author', async () => {
        const blind = await serve({ args: ['--cluster', `--kubeconfig=${server.kubeconfigFor('nobody')}`] });
        onTestFinished(() => blind.stop());
        await register(server, blind);
        await expectStatus(1, 'cannot be judged; writes are blocked', 'but cannot judge every write');
      });

      it('is removed by uninstall', async () => {
        expect((await scene.run('uninstall')).stdout.match(/^deleted/gm)).toHaveLength(2);
        await expectStatus(1, 'no configuration');
      });
    });
  },
  { users: { nobody: [] } },
);
