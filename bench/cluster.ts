// Behind a real API server.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { hookActionRunning } from '../src/kinds/hook-action/example.ts';
import { type ApiServer, startApiServer } from '../test/support/api-server.ts';
import { peakMegabytes, watchMemory } from '../test/support/memory.ts';
import { ACTIONS, HOOKS, STAGES } from '../test/support/objects.ts';
import { register } from '../test/support/register.ts';
import { review } from '../test/support/review.ts';
import { serve, type Served } from '../test/support/stagedoor.ts';
import { assertAllAdmitted, load } from './load.ts';
import { CHAOS_FILES, fromYaml, GENERAL_FILES, hookOf, numbered, reviewOf, stageOf } from './objects.ts';
import { figure, median, report, type Target } from './report.ts';
import { startFloor } from './rivals.ts';
import { repeats } from './scale.ts';

/** As many again come first, to warm up. */
const ROUNDS = repeats(1000);
const COMPARED_ROUNDS = repeats(150);
const SECONDS_OF_LOAD = repeats(10, 3);

const EIGHT_STAGES = [...GENERAL_FILES, ...CHAOS_FILES].map((file) =>
  fromYaml(fs.readFileSync(file, 'utf8')),
);

const CONFIGURATIONS = '/apis/admissionregistration.k8s.io/v1';

/** `asking` is stagedoor with `--cluster`, and `asking-floor` is the floor with an access review. */
type Contender = 'floor' | 'plain' | 'asking' | 'asking-floor';

async function startContenders() {
  const server = await startApiServer();
  const plain = await serve();
  const { certDir } = plain;
  const asking = await serve({ certDir, args: ['--cluster', `--kubeconfig=${server.kubeconfig}`] });
  const [floor, askingFloor] = [await startFloor(certDir), await startFloor(certDir, server.kubeconfig)];
  await register(server, plain);
  await server.must('POST', ACTIONS, { ...hookActionRunning('sync'), metadata: { name: 'fsfreeze' } });
  await splitByLabel(server, {
    floor: floor.url,
    plain: plain.url,
    asking: asking.url,
    'asking-floor': askingFloor.url,
  });
  const stop = () => Promise.all([plain, asking, floor, askingFloor, server].map((one) => one.stop()));
  return { server, asking, stop };
}

export async function cluster(): Promise<void> {
  const { server, asking, stop } = await startContenders();
  const hooks = await inTurns(['floor', 'plain', 'asking-floor', 'asking'], ROUNDS, (contender) =>
    create(server, HOOKS, hookOf(), contender),
  );
  reportRatio('hook write', hooks.plain, hooks.floor);
  reportRatio('hook write with --cluster', hooks.asking, hooks['asking-floor'], { atMost: 1.15 });
  const stage = stageOf();
  const stages = await inTurns(['floor', 'plain'], ROUNDS, (contender) =>
    create(server, STAGES, stage, contender),
  );
  reportRatio('Stage write', stages.plain, stages.floor);
  const { perSecond } = await load(`${asking.url}/validate`, reviewOf(hookOf()), SECONDS_OF_LOAD);
  await assertAllAdmitted(asking);
  report('hook reviews with --cluster', perSecond, '/s');
  report('  peak memory', peakMegabytes(asking), 'MB');
  await stop();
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

/** The median of the milliseconds that `write` gives for each contender. */
async function inTurns(
  contenders: Contender[],
  rounds: number,
  write: (contender: Contender) => Promise<number>,
): Promise<Record<string, number>> {
  const times = contenders.map((): number[] => []);
  for (let round = 0; round < 2 * rounds; round++) {
    for (const [index, contender] of contenders.entries()) times[index].push(await write(contender));
  }
  return Object.fromEntries(contenders.map((name, index) => [name, median(times[index].slice(rounds))]));
}

let lastNumber = 100_000;

function create(server: ApiServer, collection: string, object, contender: Contender): Promise<number> {
  const labelled = { ...object, metadata: { ...object.metadata, labels: { contender } } };
  return timed(server, 'POST', collection, numbered(JSON.stringify(labelled), ++lastNumber));
}

async function timed(server: ApiServer, ...call: Parameters<ApiServer['must']>): Promise<number> {
  const started = performance.now();
  await server.must(...call);
  return performance.now() - started;
}

function reportRatio(measure: string, ours: number, floor: number, target?: Target): void {
  report(`${measure}, against ${figure(floor)} ms`, ours / floor, 'x', target);
}

/** With `--cluster`, a new Stage is compared with the others. Each is deleted again, so that they stay eight. */
export async function comparison(): Promise<void> {
  const { server, asking, stop } = await startContenders();
  for (const other of EIGHT_STAGES) await server.must('POST', STAGES, other);
  const stage = stageOf();
  const write = async (contender: Contender): Promise<number> => {
    const time = await create(server, STAGES, stage, contender);
    await server.must('DELETE', `${STAGES}/${numbered(stage.metadata.name, lastNumber)}`);
    return time;
  };
  report('first Stage write, which starts the worker', await write('asking'), 'ms');
  const times = await inTurns(['floor', 'asking'], COMPARED_ROUNDS, write);
  report('Stage write beside eight', times.asking, 'ms');
  reportRatio('  the same', times.asking, times.floor, { atMost: 6 });
  await updateLabels(asking);
  await keepWorkerBusy(asking);
  const skipped = /not-compared.* (\d+)$/m.exec(await asking.metrics())?.[1] ?? 0;
  report('Stages that were not compared', Number(skipped), '', { atMost: 0 });
  await stop();
}

/** Sent straight to the webhook, since a newer API server does not even call it for such an update. */
async function updateLabels(asking: Served): Promise<void> {
  const [stored] = EIGHT_STAGES;
  const update = review(
    { ...stored, metadata: { ...stored.metadata, labels: { a: 'b' } } },
    { oldObject: stored },
  );
  const countJobs = async () =>
    Number(/^stagedoor_worker_wait_seconds_count (\d+)/m.exec(await asking.metrics())?.[1]);
  const before = await countJobs();
  for (let count = 0; count < COMPARED_ROUNDS; count++)
    assert.ok((await asking.post('/validate', update)).body.response.allowed);
  report('comparisons for updates that leave spec alone', (await countJobs()) - before, '', { atMost: 0 });
}

async function keepWorkerBusy(asking: Served): Promise<void> {
  const peak = watchMemory(asking);
  const { perSecond } = await load(`${asking.url}/validate`, reviewOf(stageOf()), SECONDS_OF_LOAD);
  report('Stage reviews beside eight', perSecond, '/s');
  report('  peak memory, with the worker', peak(), 'MB', { atMost: 230 });
}
