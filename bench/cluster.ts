// Behind a real API server.
import { hookActionRunning } from '../src/kinds/hook-action/example.ts';
import { type ApiServer, startApiServer } from '../test/support/api-server.ts';
import { peakMegabytes } from '../test/support/memory.ts';
import { ACTIONS, HOOKS, STAGES } from '../test/support/objects.ts';
import { register } from '../test/support/register.ts';
import { serve, type Served } from '../test/support/stagedoor.ts';
import { assertAllAdmitted, load } from './load.ts';
import { hookOf, numbered, reviewOf, stageOf } from './objects.ts';
import { figure, median, report } from './report.ts';
import { startFloor } from './rivals.ts';

const WARM_UP = 1500;
const MEASURED = 1500;

const CONFIGURATIONS = '/apis/admissionregistration.k8s.io/v1';

type Contender = 'floor' | 'plain' | 'asking';

export async function cluster(): Promise<void> {
  const server = await startApiServer();
  const plain = await serve();
  const { certDir } = plain;
  const asking = await serve({ certDir, args: ['--cluster', `--kubeconfig=${server.kubeconfig}`] });
  const floor = await startFloor(certDir);
  await register(server, plain);
  await server.must('POST', ACTIONS, { ...hookActionRunning('sync'), metadata: { name: 'fsfreeze' } });
  await splitByLabel(server, { floor: floor.url, plain: plain.url, asking: asking.url });

  for (const [name, collection, object] of [
    ['Stage', STAGES, stageOf()],
    ['hook', HOOKS, hookOf()],
  ] as const) {
    const times = await millisecondsToCreate(server, collection, object);
    const against = `against ${figure(times.floor)} ms`;
    report(`${name} write, ${against}`, times.plain / times.floor, 'x', { atMost: 1.2 });
    report(`${name} write with --cluster, ${against}`, times.asking / times.floor, 'x', { atMost: 1.2 });
  }
  await underLoad(asking);
  await Promise.all([plain.stop(), asking.stop(), floor.stop(), server.stop()]);
}

/** Copies each webhook for each contender, chosen by a label, so that they can take turns write by write. */
async function splitByLabel(server: ApiServer, urls: Record<Contender, string>): Promise<void> {
  for (const phase of ['mutating', 'validating']) {
    const path = `${CONFIGURATIONS}/${phase}webhookconfigurations/stagedoor`;
    const { webhooks } = await server.must('GET', path);
    const copies = Object.entries(urls).flatMap(([contender, url]) =>
      webhooks.map(({ name, clientConfig, ...rest }) => ({
        ...rest,
        name: `${contender}.${name}`,
        clientConfig: { ...clientConfig, url: url + new URL(clientConfig.url).pathname },
        objectSelector: { matchLabels: { contender } },
      })),
    );
    await server.must('PATCH', path, { webhooks: copies });
  }
}

async function millisecondsToCreate(
  server: ApiServer,
  collection: string,
  object,
): Promise<Record<Contender, number>> {
  const times: Record<Contender, number[]> = { floor: [], plain: [], asking: [] };
  let number = 100_000;
  for (let round = 0; round < WARM_UP + MEASURED; round++) {
    for (const [contender, measured] of Object.entries(times)) {
      const labelled = { ...object, metadata: { ...object.metadata, labels: { contender } } };
      const body = numbered(JSON.stringify(labelled), number++);
      const started = performance.now();
      await server.must('POST', collection, body);
      if (round >= WARM_UP) measured.push(performance.now() - started);
    }
  }
  return { floor: median(times.floor), plain: median(times.plain), asking: median(times.asking) };
}

/** A hook's create waits for an access review, so here the API server sets its pace. */
async function underLoad(asking: Served): Promise<void> {
  for (const [name, object] of [
    ['Stage', stageOf()],
    ['hook', hookOf()],
  ] as const) {
    const { perSecond } = await load(`${asking.url}/validate`, reviewOf(object), 10);
    report(`${name} reviews with --cluster`, perSecond, '/s');
  }
  await assertAllAdmitted(asking);
  report('peak memory with --cluster', peakMegabytes(asking), 'MB', { atMost: 150 });
}
