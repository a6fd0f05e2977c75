// An admin's mistakes, one after another on one cluster, with the real garbage collector and role aggregation.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import {
  AGGREGATED_ROLES,
  CONFIGURATIONS,
  namespaceEntry,
  OPERATOR,
  WEBHOOK,
} from '../../../src/install/inventory.ts';
import { hookActionWith } from '../../../src/kinds/hook-action/example.ts';
import { manifests } from '../../support/manifests.ts';
import { CRDS } from '../../support/objects.ts';
import { Running } from '../../support/stagedoor.ts';
import { eventually } from '../../support/wait.ts';
import { describeOperator, pathOf } from './scene.ts';

const IMAGE = '--image=stagedoor:local';
const ACTIONS = '/apis/apps.k8s.io/v1alpha1/namespaces/default/hookaction';

describeOperator(
  "an admin's mistakes",
  (scene, server) => {
    const once = (...args: string[]) => scene.run('operator', '--once', IMAGE, ...args);
    const writeHook = (user = 'admin') =>
      server.request('POST', `${ACTIONS}?dryRun=All`, hookActionWith(), { user });

    function file(name: string, text: string) {
      fs.writeFileSync(path.join(server.folder, name), text);
      return path.join(server.folder, name);
    }

    /** Runs `--once`, and the pods' part in it. */
    async function install(...args: string[]) {
      const installer = new Running(['operator', '--once', IMAGE, ...args], {
        KUBECONFIG: server.kubeconfig,
      });
      await eventually(async () => {
        await scene.rollOut();
        return installer.child.exitCode !== null;
      });
      expect([await installer.exited, installer.output]).toEqual([0, expect.any(String)]);
      return installer.output;
    }

    /** Runs `action`, and checks that no object of the installation was written meanwhile. */
    async function changingNothing<Result>(action: () => Promise<Result>) {
      const versions = () =>
        Promise.all(
          Object.values(WEBHOOK).map(async (entry) => {
            const { body } = await server.request('GET', pathOf(entry, scene.namespace));
            return body.metadata?.resourceVersion;
          }),
        );
      const before = await versions();
      const result = await action();
      expect(await versions()).toEqual(before);
      return result;
    }

    const status = (code: number, ...texts: string[]) =>
      eventually(async () => {
        const result = await scene.run('status');
        for (const text of texts) expect(result.stdout).toContain(text);
        expect(result.status).toBe(code);
      });

    async function may(verb: string, resource: string, subresource?: string, user = 'owner') {
      const spec = {
        user,
        resourceAttributes: { verb, group: 'apps.k8s.io', resource, subresource, namespace: 'default' },
      };
      const review = await server.must('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', {
        spec,
      });
      return review.status.allowed;
    }

    it('--once finds the namespace of the installation, and says what it drops', async () => {
      await scene.run('uninstall');
      scene.namespace = 'plat';
      const policy = file('policy.yaml', 'rules:\n  hook-action/timeout: warn\n');
      const values = file(
        'values.yaml',
        'tolerations: [{ operator: Exists }]\nlogLevel: debug\nfailurePolicy: ignore\n',
      );
      const installing = install('--namespace=plat', `--policy=${policy}`, `--values=${values}`);
      await scene.startPod(['--policy', policy]);
      expect(await installing).not.toContain('drops');
      await status(0, 'in namespace plat', 'Policy         from ConfigMap stagedoor-policy');

      const output = await install();
      expect(output).toContain(
        "warning: this drops the installation's policy, --log-level=debug, tolerations and --failure-policy=ignore",
      );
      expect(output).toContain('installed in namespace plat');
      expect((await scene.get(WEBHOOK.clusterBinding)).subjects[0].namespace).toBe('plat');
      expect((await server.request('GET', pathOf(WEBHOOK.deployment, 'stagedoor'))).status).toBe(404);
    });

    it.each([
      ['--namespace=other', 'is installed in namespace plat'],
      ['--tls=cert-manager', 'install cert-manager, or choose another --tls'],
      ['--values-json={"podMonitor":{"enabled":true}}', 'install the Prometheus Operator'],
    ])('--once %s stops before its first change', async (flag, message) => {
      const result = await changingNothing(() => once(flag));
      expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
    });

    it("a namespace's admin may write hooks but not their status, and its viewer may read them", async () => {
      for (const [user, role] of [
        ['owner', 'admin'],
        ['guest', 'view'],
      ]) {
        await server.kubectl(['create', 'rolebinding', user, `--clusterrole=${role}`, `--user=${user}`]);
      }
      await eventually(async () => (await writeHook('owner')).status === 201);
      expect([await may('list', 'executionhook'), await may('create', 'executionhook')]).toEqual([
        true,
        true,
      ]);
      expect([
        await may('patch', 'executionhook', 'status'),
        await may('update', 'executionhook', 'status'),
      ]).toEqual([false, false]);
      await eventually(() => may('list', 'hookaction', undefined, 'guest'));
      expect(await may('create', 'hookaction', undefined, 'guest')).toBe(false);
    });

    it('that admin loses hooks while the check of pods/exec is not enforced', async () => {
      await install('--warn-only');
      await eventually(async () => !(await may('create', 'executionhook')));
      await status(0, 'Mode           --warn-only');
      await install();
      await eventually(() => may('create', 'executionhook'));
    });

    it('status fails while the ClusterRoleBinding is gone', async () => {
      await scene.delete(WEBHOOK.clusterBinding);
      await status(1, 'ClusterRoleBinding stagedoor or its ClusterRole is missing');
      await install();
    });

    it('the webhooks stay open after the namespace was deleted, until a new pod is ready', async () => {
      await scene.stopAll();
      await scene.delete(namespaceEntry('plat'));
      await eventually(async () => !(await scene.has(namespaceEntry('plat'))));
      expect(await scene.failurePolicies()).toBe('Fail,Fail');

      // The first run opens them. The second finds a Deployment, and must not close them.
      for (let run = 0; run < 2; run++) {
        const installer = new Running(['operator', '--once', '--image=typo'], {
          KUBECONFIG: server.kubeconfig,
        });
        await eventually(() => installer.output.includes('waiting'));
        expect(await scene.failurePolicies()).toBe('Ignore,Ignore');
        await installer.stop();
      }
      await eventually(async () => (await writeHook()).status === 201);
      await status(1, 'no ready pod');

      await scene.startPod();
      await install();
      expect(await scene.failurePolicies()).toBe('Fail,Fail');
      expect((await scene.get(WEBHOOK.validating)).metadata.ownerReferences).toBeUndefined();
    });

    let operator, printed;

    it('`manifests --operator` puts the operator into any namespace, with its values', async () => {
      const values = file('values.yaml', 'extraEnv: [{ name: COPY, value: $(HOME) }]\nreplicas: 3\n');
      printed = await manifests(
        '--operator',
        IMAGE,
        '--namespace=plat',
        `--values=${values}`,
        '--replicas=2',
      );
      expect(printed).not.toContain('$(');
      await scene.deployOperator(printed);
      operator = await scene.startOperator();
      await eventually(async () => {
        await scene.rollOut();
        const { replicas, template } = (await scene.get(WEBHOOK.deployment)).spec;
        expect([replicas, template.spec.containers[0].env]).toEqual([
          2,
          [{ name: 'COPY', value: '$(HOME)' }],
        ]);
      });
      await scene.rollOut();
      await operator.pending(0);
      expect(operator.said('Failed')).toEqual([]);
    });

    it('an outage does not open the webhooks, even if the operator restarts during it', async () => {
      await scene.rollOut({ ready: 0 });
      await operator.stop();
      operator = await scene.startOperator();
      await operator.pending(1);
      await scene.atRest();
      expect(await scene.failurePolicies()).toBe('Fail,Fail');
      await scene.rollOut();
    });

    it('--once stops for a running operator with other flags, but not for one with the same', async () => {
      await eventually(() => scene.has(OPERATOR.lease));
      await scene.atRest();
      const result = await changingNothing(() => once('--replicas=3'));
      expect([result.status, result.stderr]).toEqual([
        2,
        expect.stringContaining('an operator is running in namespace plat'),
      ]);
      await changingNothing(async () => {
        const same = await once(`--values=${path.join(server.folder, 'values.yaml')}`, '--replicas=2');
        expect(same.status).toBe(0);
      });
    });

    it('--once stops for an operator whose pod is ready, and not for the Lease of one that was killed', async () => {
      await operator.stop();
      const setReady = (count: number) =>
        server.must('PATCH', `${pathOf(OPERATOR.deployment, 'plat')}/status`, {
          status: { replicas: count, readyReplicas: count, availableReplicas: count },
        });
      await setReady(1);
      expect((await once()).stderr).toContain('an operator is running');
      await status(0, 'Operator       running');
      await setReady(0);
      await scene.patch(OPERATOR.lease, { spec: { leaseDurationSeconds: 5 } });
      await install();
    });

    it('an operator takes over the Lease of one that was killed, and deletes it when it is stopped', async () => {
      const before = (await scene.get(OPERATOR.lease)).spec.renewTime;
      operator = await scene.startOperator();
      await eventually(async () => (await scene.get(OPERATOR.lease)).spec.renewTime > before);
      expect([await operator.stop('SIGTERM'), await scene.has(OPERATOR.lease)]).toEqual([0, false]);
    });

    it('--once stops when something that it cannot see keeps undoing its changes', async () => {
      let result;
      const installing = once('--replicas=3').then((ended) => (result = ended));
      await eventually(async () => {
        await scene.patch(WEBHOOK.deployment, { spec: { replicas: 2 } });
        return result !== undefined;
      });
      expect((await installing).stderr).toContain('something keeps undoing changes to Deployment stagedoor');
    });

    it('removing the operator removes both configurations, and no CRD', async () => {
      await scene.startOperator();
      await scene.atRest();
      const { uid } = (await scene.get(OPERATOR.clusterRole)).metadata;
      for (const entry of CONFIGURATIONS)
        expect((await scene.get(entry)).metadata.ownerReferences).toMatchObject([
          { kind: 'ClusterRole', uid },
        ]);
      expect(JSON.stringify(await server.must('GET', CRDS))).not.toContain('ownerReferences');

      await server.kubectl(['delete', '--wait=false', '-f', '-'], { input: printed });
      for (const entry of [...CONFIGURATIONS, AGGREGATED_ROLES.edit])
        await eventually(async () => !(await scene.has(entry)));
      await eventually(async () => (await writeHook()).status === 201);
      expect(await scene.has(WEBHOOK.clusterRole)).toBe(true);
    });
  },
  {
    users: { owner: [] },
    controllers: ['garbagecollector', 'clusterrole-aggregation', 'namespace'],
    // As on OpenShift.
    flags: ['--enable-admission-plugins=OwnerReferencesPermissionEnforcement'],
  },
);
