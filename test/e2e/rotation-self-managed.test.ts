import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { isSignedBy, leafOf, readCertificates } from '../../src/webhook/tls/key-pair.ts';
import { SECRET_NAMES } from '../../src/webhook/tls/names.ts';
import { servedLeaf } from '../support/certificates.ts';
import { CONFIGURATIONS, install, type Installation } from '../support/installation.ts';
import { type Relay, startRelay } from '../support/relay.ts';
import type { Served } from '../support/stagedoor.ts';
import { temporaryFolder } from '../support/tether.ts';
import { failuresDuring } from '../support/traffic.ts';
import { eventually } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const NAMESPACE = 'doors';
const SECRET = `/api/v1/namespaces/${NAMESPACE}/secrets/${SECRET_NAMES['self-managed']}`;

/** The leaf is renewed after 10 s. The CA's rotation starts after 15 s, and is over 8 s later. */
const QUICK = ['--leaf-lifetime=15', '--ca-lifetime=27', '--ca-overlap=4'];

/** On each answer and each watch event, of which a replica needs three to take up a new leaf. */
const LAG_MS = 300;

/** One test cuts a replica off from the API server, and it could then make no access review. */
const folder = temporaryFolder();
const POLICY = join(folder.path, 'policy.yaml');
fs.writeFileSync(POLICY, 'rules: {stage/borrowed-rights: "off"}');
afterAll(() => folder.remove());

describeWithCluster('a self-managed installation', (server) => {
  let installation: Installation;
  let relay: Relay;
  let pods: Served[] = [];

  async function startPods(args: string[]) {
    await Promise.all(pods.map((pod) => pod.stop()));
    await server.request('DELETE', SECRET);
    // New replicas would go on trusting an earlier test's CA, and rewrite the bundles when it expires.
    for (const path of CONFIGURATIONS) {
      const configuration = await server.must('GET', path);
      for (const { clientConfig } of configuration.webhooks) delete clientConfig.caBundle;
      await server.must('PUT', path, configuration);
    }
    pods = await Promise.all(
      [server.url, relay.url].map((apiUrl) =>
        installation.startPod({ args: [...args, `--policy=${POLICY}`], apiUrl }),
      ),
    );
    // Three turns for a write's two calls, so that each configuration meets each replica.
    route(pods[0], pods[1], pods[1]);
  }

  const route = (...to: Served[]) =>
    server.services.route(
      NAMESPACE,
      'stagedoor',
      to.map(({ port }) => port),
    );
  const storedCa = async () => atob((await server.must('GET', SECRET)).data['ca.crt']);
  const loadTimes = (pod: Served) => pod.logs().filter(({ msg }) => msg === 'loaded the certificate');

  beforeAll(async () => {
    installation = await install(server, 'self-managed', NAMESPACE);
    relay = await startRelay(server.url);
    relay.lag(LAG_MS);
  });

  afterAll(async () => {
    await Promise.all(pods.map((pod) => pod.stop()));
    relay.close();
  });

  it('renews the leaf and rotates the CA with no failed write, though one replica lags', async () => {
    await startPods(QUICK);
    const first = leafOf(await servedLeaf(pods[0].port));
    const trustsFirst = (bundle: string) => readCertificates(bundle).some((ca) => isSignedBy(first, ca));
    const isRotated = async () => !(await installation.bundles()).some(trustsFirst);

    expect(
      await failuresDuring(server, () => eventually(isRotated, { timeout: 45_000, interval: 250 })),
    ).toEqual([]);

    const steps = pods.flatMap((pod) => pod.logs().map(({ msg }) => msg));
    expect(steps).toEqual(
      expect.arrayContaining(['issued a new certificate', 'switched to the new CA', 'dropped the old CA']),
    );
    const [prompt, lagging] = pods.map(loadTimes);
    const lags = lagging.map(
      ({ time, notAfter }) =>
        +new Date(time) - +new Date(prompt.find((one) => one.notAfter === notAfter)?.time),
    );
    expect(lags.some((lag) => lag >= LAG_MS)).toBe(true);
  });

  it('keeps its bundles when the manifests are applied again, either way', async () => {
    await startPods([]);
    const ca = await storedCa();
    await eventually(async () => (await installation.bundles()).every((bundle) => bundle === ca));
    // The generation would show a bundle that was removed and then repaired.
    const generations = () =>
      Promise.all(CONFIGURATIONS.map(async (path) => (await server.must('GET', path)).metadata.generation));
    const before = await generations();
    await installation.apply();
    await installation.apply('--server-side');
    expect(await generations()).toEqual(before);
  });

  it('fails no write while a deleted Secret heals', async () => {
    const before = await storedCa();
    const failures = await failuresDuring(server, async () => {
      await server.must('DELETE', SECRET);
      expect(await eventually(storedCa)).toContain(before);
    });
    expect(failures).toEqual([]);
  });

  it('fails no write when a new replica makes a new CA behind the back of a running one', async () => {
    const [leaving, staying] = pods;
    const before = await servedLeaf(staying.port);
    route(staying);
    await leaving.stop();
    const failures = await failuresDuring(server, async (someWrites) => {
      const resume = relay.pause();
      await server.must('DELETE', SECRET);
      pods[0] = await installation.startPod();
      await someWrites();
      route(pods[0], staying, staying);
      await someWrites();
      resume();
      await eventually(async () => (await servedLeaf(staying.port)) === (await servedLeaf(pods[0].port)));
    });
    expect(failures).toEqual([]);
    expect(await servedLeaf(staying.port)).not.toBe(before);
  });

  it('stays ready with no configuration and no API server', async () => {
    for (const path of CONFIGURATIONS) await server.must('DELETE', path);
    relay.close();
    await eventually(() => pods[1].output.includes('lost a watch'));
    expect((await pods[1].probe('/readyz')).status).toBe(200);
  });
});
