import { afterEach, beforeAll, expect, it } from 'vitest';
import { install, type Installation } from '../support/installation.ts';
import type { Served } from '../support/stagedoor.ts';
import { failuresUnderLoad } from '../support/traffic.ts';
import { eventually, sleep } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const NAMESPACE = 'doors';

/** The kubelet signals a pod while the news of its removal is still on its way to the proxies. */
const ENDPOINT_LAG_MS = 1_000;

/** To see that the old pods were still being called after the signal. */
const LOG_REVIEWS = ['--log-level=debug'];

describeWithCluster('a rolling restart under load', (server) => {
  let installation: Installation;
  let started: Served[] = [];
  const endpoints = new Set<number>();
  const route = () => server.services.route(NAMESPACE, 'stagedoor', [...endpoints]);

  async function addPod(args: string[] = []) {
    const pod = await installation.startPod({ args });
    started.push(pod);
    endpoints.add(pod.port);
    route();
    return pod;
  }

  /** Like the Deployment's controller, it does not wait for the process to end. */
  async function deletePod(pod: Served, someWrites: () => Promise<unknown>) {
    pod.child.kill('SIGTERM');
    await eventually(() => pod.output.includes('shutting down'));
    await Promise.all([sleep(ENDPOINT_LAG_MS), someWrites()]);
    endpoints.delete(pod.port);
    route();
  }

  beforeAll(async () => {
    installation = await install(server, 'self-managed', NAMESPACE);
  });

  afterEach(async () => {
    await Promise.all(started.map((pod) => pod.stop()));
    await server.services.dropConnections();
    started = [];
    endpoints.clear();
  });

  it('loses no request', { timeout: 180_000 }, async () => {
    const { replicas, strategy } = installation.find('Deployment').spec;
    expect([replicas, strategy.rollingUpdate]).toEqual([2, { maxSurge: 1, maxUnavailable: 0 }]);
    const old = await Promise.all([addPod(LOG_REVIEWS), addPod(LOG_REVIEWS)]);

    const failures = await failuresUnderLoad(server, async (someWrites) => {
      await someWrites();
      for (const pod of old) {
        await addPod();
        await deletePod(pod, someWrites);
      }
      expect(await Promise.all(old.map(({ exited }) => exited))).toEqual([0, 0]);
    });

    expect(failures).toEqual([]);
    for (const pod of old) {
      const steps = pod.logs().map(({ msg }) => msg);
      expect(steps.slice(steps.indexOf('shutting down')).join()).toMatch(/allowed|warned/);
    }
  });

  it('does lose some with no shutdown delay, so the count of none means something', async () => {
    const [pod] = await Promise.all([addPod(['--shutdown-delay=0']), addPod()]);
    const failures = await failuresUnderLoad(server, (someWrites) => deletePod(pod, someWrites));
    expect(failures.at(-1)).toContain('failed calling webhook');
  });
});
