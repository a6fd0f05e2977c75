// The chart's life with the real Helm, then each way of upgrading an installation of the last release.
import { execFileSync } from 'node:child_process';
import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { crdOf } from '../../src/install/crds.ts';
import { entryOf, OPERATOR, REMOVAL_ORDER, SECRETS, WEBHOOK } from '../../src/install/inventory.ts';
import { hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { stage as stageKind } from '../../src/kinds/stage/index.ts';
import { installAddOnCrds } from '../install/add-ons.ts';
import { EVERY_VALUE } from '../install/every-value.ts';
import { Scene } from '../install/operator/scene.ts';
import { grant } from '../support/asking.ts';
import { CHART, helm } from '../support/helm.ts';
import { manifests, mustApply, objectsIn } from '../support/manifests.ts';
import { ACTIONS, CRDS, named, STAGES } from '../support/objects.ts';
import { releasedCommandIfAny } from '../support/released.ts';
import { Running } from '../support/stagedoor.ts';
import { eventually, sleep } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const releasedBin = releasedCommandIfAny();

const IMAGE = 'stagedoor:next';

describeWithCluster(
  'installing and upgrading',
  (server) => {
    const scene = new Scene(server);
    const writeHook = (fields = {}) =>
      server.request('POST', `${ACTIONS}?dryRun=All`, hookActionWith(fields), { user: 'author' });

    async function mustHelm(args: string[], values = {}) {
      const input = JSON.stringify(values);
      const result = await helm([...args, `--namespace=${scene.namespace}`], {
        kubeconfig: server.kubeconfig,
        input,
      });
      expect(result.status, result.stderr).toBe(0);
      return result.stdout;
    }

    const release = (values: object, ...flags: string[]) =>
      mustHelm(['upgrade', '--install', 'door', CHART, '--create-namespace', '--values=-', ...flags], values);

    async function bundles() {
      const both = await Promise.all([WEBHOOK.mutating, WEBHOOK.validating].map((entry) => scene.get(entry)));
      return both.flatMap(({ webhooks }) => webhooks.map(({ clientConfig }) => clientConfig.caBundle));
    }

    async function admissionWorks() {
      await server.services.dropConnections();
      await eventually(async () => (await writeHook({ timeoutSeconds: -1 })).status === 422);
    }

    beforeAll(async () => {
      await grant(server, {
        to: 'author',
        verbs: ['create'],
        group: 'apps.k8s.io',
        resources: ['hookaction'],
      });
      await grant(server, { to: 'author', verbs: ['create'], resources: ['pods/exec'] });
    });

    describe('with Helm', () => {
      it('installs a webhook that answers', async () => {
        scene.namespace = 'doors';
        expect(await release({})).toContain('run "stagedoor status"');
        await scene.startPod();
        await admissionWorks();
        await server.must('POST', ACTIONS, named('mine', hookActionWith()));
      });

      it('leaves the injected bundles alone in an upgrade', async () => {
        await eventually(async () => (await bundles()).every(Boolean));
        const before = await bundles();
        // With no pod left, nothing would write a lost bundle back.
        await scene.stopAll();
        await release({ image: IMAGE, failurePolicy: 'ignore' });
        expect([await bundles(), await scene.failurePolicies()]).toEqual([before, 'Ignore,Ignore']);
      });

      it('stays open in an upgrade with no values, and closes when it is told to', async () => {
        expect(await mustHelm(['upgrade', 'door', CHART])).toContain('upgrade with failurePolicy=fail');
        await mustHelm(['upgrade', 'door', CHART, '--reuse-values', '--set=failurePolicy=fail']);
        expect(await scene.failurePolicies()).toBe('Fail,Fail');
      });

      it('changes nothing for cert-manager on a cluster without it', async () => {
        const before = await scene.get(WEBHOOK.deployment);
        await expect(release({ tls: 'cert-manager' })).rejects.toThrow('no matches for kind');
        expect(await scene.get(WEBHOOK.deployment)).toEqual(before);
      });

      it('has the API server take every value, which the operator then finds in place', async () => {
        await installAddOnCrds(server, 'cert-manager.io', 'monitoring.coreos.com');
        const values = { ...EVERY_VALUE, crds: true };
        await release(values);
        const operator = await scene.startOperator(['operator', `--values-json=${JSON.stringify(values)}`], {
          KUBECONFIG: server.kubeconfig,
        });
        await scene.rollOut();
        await operator.pending(0);
        await operator.stop();
        const changed = operator.logs().flatMap(({ kind, reason }) => (reason ? [`${reason} ${kind}`] : []));
        expect(changed).toEqual(['Updated Namespace', 'Pruned Secret']);
      });

      it("keeps the CRDs and users' objects in an uninstall, and installs beside them under another name", async () => {
        await mustHelm(['uninstall', 'door']);
        for (const entry of REMOVAL_ORDER) expect([entry, await scene.has(entry)]).toEqual([entry, false]);
        await server.must('GET', `${ACTIONS}/mine`);

        expect(await mustHelm(['install', 'other', CHART, '--set=tls=service-ca'])).toContain(
          'was there already',
        );
        await mustHelm(['uninstall', 'other']);
        await server.must('GET', `${ACTIONS}/mine`);
      });

      it('can be applied with kubectl where its namespace is missing', async () => {
        scene.namespace = 'missing';
        await mustApply(server, await mustHelm(['template', 'door', CHART]));
        expect(await scene.has(WEBHOOK.deployment)).toBe(true);
        await scene.run('uninstall');
      });
    });

    describe.runIf(releasedBin)('from the last release', () => {
      let released;
      const releasedManifests = (...flags: string[]) =>
        execFileSync(process.execPath, [releasedBin, 'manifests', '--image=stagedoor:released', ...flags], {
          encoding: 'utf8',
        });

      beforeAll(async () => {
        released = releasedManifests();
        await server.must('POST', CRDS, crdOf(stageKind));
        await eventually(() => server.must('GET', STAGES));
      });
      afterEach(async () => {
        await scene.stopAll();
        await scene.run('uninstall');
        expect(await scene.has(OPERATOR.lease)).toBe(false);
      });

      /** Writes a Stage and a hook again and again, on new connections, until `action` and one more round are over. */
      async function failuresDuring(action: () => Promise<unknown>) {
        const failures: string[] = [];
        let [isDone, isLastRound] = [false, false];
        const done = action().finally(() => (isDone = true));
        while (!isLastRound) {
          isLastRound = isDone;
          await Promise.all([server.services.dropConnections(), sleep(20)]);
          const replies = await Promise.all([
            writeHook(),
            server.request('POST', `${STAGES}?dryRun=All`, stage({})),
          ]);
          failures.push(...replies.filter(({ status }) => status !== 201).map(({ body }) => body.message));
          if (replies[1].body.spec?.weight !== 0) failures.push('a Stage did not get its defaults');
        }
        await done;
        return failures;
      }

      /** What must be the same afterwards: each object itself, and the CA. */
      async function identity() {
        const objects = await Promise.all(objectsIn(released).map((object) => scene.get(entryOf(object))));
        const kept = objects.map(({ metadata, spec }) => [metadata.uid, spec?.selector]);
        return [kept, (await scene.get(SECRETS.selfManaged)).data, await scene.failurePolicies()];
      }

      async function operatorOnce() {
        const installer = new Running(['operator', '--once', `--image=${IMAGE}`], {
          KUBECONFIG: server.kubeconfig,
        });
        expect(await installer.exited, installer.output).toBe(0);
        expect(installer.output).not.toMatch(/warning|fails open/);
      }

      /** Its Deployment has the strategy Recreate, so the old operator ends before the new one starts. */
      async function replaceOperator() {
        await scene.deployOperator(releasedManifests('--operator'));
        const old = await scene.startOperator([], {}, releasedBin);
        await old.pending(0);
        await old.stop('SIGTERM');

        await scene.deployOperator(await manifests('--operator', `--image=${IMAGE}`));
        const next = await scene.startOperator();
        await eventually(() => scene.has(OPERATOR.lease));
        await next.pending(0);
        expect(next.said('Failed')).toEqual([]);
      }

      it.each([
        ['the operator', replaceOperator],
        ['operator --once', operatorOnce],
        ['kubectl apply', async () => mustApply(server, await manifests(`--image=${IMAGE}`))],
        ['Helm', () => release({ image: IMAGE }, '--take-ownership', '--force-conflicts')],
      ])('%s upgrades it in place, and fails no write', { timeout: 180_000 }, async (_, upgrade) => {
        scene.namespace = 'stagedoor';
        await mustApply(server, released);
        const old = await scene.startPod([], releasedBin);
        await scene.rollOut();
        await admissionWorks();
        const before = await identity();

        // Old and new pods both answer until the upgrade is over.
        let next;
        async function rollOut() {
          const hasNewImage = async () =>
            JSON.stringify((await scene.get(WEBHOOK.deployment)).spec).includes(IMAGE);
          // Two operators may have to start first.
          await eventually(hasNewImage, { timeout: 120_000 });
          next = await scene.startPod();
          server.services.route('stagedoor', 'stagedoor', [old.port, next.port]);
          await scene.rollOut();
        }
        expect(await failuresDuring(() => Promise.all([upgrade(), rollOut()]))).toEqual([]);
        server.services.route('stagedoor', 'stagedoor', [next.port]);
        await old.stop();
        await admissionWorks();
        expect(await identity()).toEqual(before);
        // It would count the old pods of every later rollout.
        const { podAntiAffinity = {} } = (await scene.get(WEBHOOK.deployment)).spec.template.spec.affinity;
        expect(podAntiAffinity).toEqual({});
      });
    });
  },
  { users: { author: [] } },
);
