// Where the real scheduler and controller manager put the pods, on the oldest and the newest Kubernetes.
import { execFileSync } from 'node:child_process';
import { beforeAll, expect, it } from 'vitest';
import { manifests, mustApply, objectsIn } from '../support/manifests.ts';
import { addNode, cordon, loseNode, rollOut } from '../support/nodes.ts';
import { releasedCommandIfAny } from '../support/released.ts';
import { stagedoor } from '../support/stagedoor.ts';
import { eventually } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const PODS = '/api/v1/namespaces/stagedoor/pods';
const CONTROLLERS = ['deployment', 'replicaset', 'nodelifecycle'];

const releasedBin = releasedCommandIfAny();

for (const { kubeVersion, ...options } of [
  { kubeVersion: '1.34', controllers: [...CONTROLLERS, 'taint-eviction-controller'] },
  { kubeVersion: '1.21', controllers: CONTROLLERS, version: '1.21.2', flags: ['--insecure-port=0'] },
]) {
  describeWithCluster(
    `placement on Kubernetes ${kubeVersion}`,
    (server) => {
      const flags = ['--image=stagedoor:test', `--kube-version=${kubeVersion}`];
      const pods = async () => (await server.must('GET', PODS)).items;
      const status = async () =>
        (await stagedoor(['status'], { env: { KUBECONFIG: server.kubeconfig } })).stdout;
      let current;

      async function apply(yaml: string) {
        const items = objectsIn(yaml).filter(({ kind }) => ['Namespace', 'Deployment'].includes(kind));
        await mustApply(server, { apiVersion: 'v1', kind: 'List', items });
        return rollOut(server);
      }

      /** As `kubectl rollout restart` does, which refuses to do it twice within a second. */
      async function restart() {
        const annotations = { 'kubectl.kubernetes.io/restartedAt': new Date().toISOString() };
        await server.must('PATCH', '/apis/apps/v1/namespaces/stagedoor/deployments/stagedoor', {
          spec: { template: { metadata: { annotations } } },
        });
        return rollOut(server);
      }

      /** Leaves the node cordoned. */
      async function drain(node: string) {
        await cordon(server, node);
        await server.must('DELETE', `${PODS}?fieldSelector=spec.nodeName=${node}`);
        return rollOut(server);
      }

      /** The scheduler prefers the large node, unless something keeps the pods apart. */
      beforeAll(async () => {
        current = await manifests(...flags);
        await addNode(server, 'fake', { type: 'kwok' }, '64');
        await addNode(server, 'small', {}, '1');
      });

      it('runs and rolls both replicas on the only real node, with no warning', async () => {
        expect(await apply(current)).toEqual(['small', 'small']);
        expect(await restart()).toEqual(['small', 'small']);
        expect(await status()).not.toContain('Warning');
      });

      it('has status warn once there is another node, and its advice works', async () => {
        await addNode(server, 'large', {}, '16');
        const advice = /every replica is on node small, .* node large could run one; .* "kubectl (.*)"/;
        const text = await status();
        expect(text).toMatch(advice);
        await server.kubectl([...advice.exec(text)![1].split(' '), '--wait=false']);
        expect(await rollOut(server)).toEqual(['large', 'small']);
      });

      it('leaves no pod waiting in a drain, and spreads them again in each later rollout', async () => {
        expect(await drain('small')).toEqual(['large', 'large']);
        expect(await status()).not.toContain('Warning');
        await cordon(server, 'small', false);
        for (let round = 0; round < 3; round++) expect(await restart()).toEqual(['large', 'small']);
      });

      it.runIf(releasedBin)(
        'spreads the replicas that the last release kept together',
        { timeout: 180_000 },
        async () => {
          await apply(
            execFileSync(process.execPath, [releasedBin, 'manifests', ...flags], { encoding: 'utf8' }),
          );
          await drain('small');
          await cordon(server, 'small', false);
          expect(await restart()).toEqual(['small', 'small']);
          expect(await evictionSeconds()).toBe(300);
          expect(await apply(current)).toEqual(['large', 'small']);
        },
      );

      async function evictionSeconds() {
        const [{ spec }] = await pods();
        return spec.tolerations.find(({ key }) => key === 'node.kubernetes.io/unreachable').tolerationSeconds;
      }

      it('leaves a lost node', { timeout: 120_000 }, async () => {
        expect(await evictionSeconds()).toBeLessThan(30);
        await loseNode(server, 'small');
        const isEvicted = ({ metadata, spec }) => spec.nodeName === 'small' && metadata.deletionTimestamp;
        await eventually(async () => (await pods()).some(isEvicted), { timeout: 90_000, interval: 500 });
        expect(await rollOut(server)).toEqual(['large', 'large']);
        expect(await status()).not.toContain('Warning');
      });

      it('has status name a low limit that a LimitRange brings, for as long as a pod has it', async () => {
        const ranges = '/api/v1/namespaces/stagedoor/limitranges';
        const limits = [{ type: 'Container', default: { cpu: '100m', memory: '128Mi' } }];
        await server.must('POST', ranges, { metadata: { name: 'thrift' }, spec: { limits } });
        expect((await status()).match(/^Warning.*/gm)).toEqual([
          'Warning: LimitRange thrift gives the pods a cpu limit of 100m, at which a valid Stage can time out; set the value resources.limits.cpu to 250m or more',
        ]);
        await restart();
        await server.must('DELETE', `${ranges}/thrift`);
        expect(await status()).toMatch(/^Warning: Pod stagedoor-\S+ was given a cpu limit of 100m/m);
        await apply(await manifests(...flags, '--values-json={"resources":{"limits":{"cpu":"250m"}}}'));
        expect(await status()).not.toContain('Warning');
      });
    },
    { ...options, scheduler: true },
  );
}
