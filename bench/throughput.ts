import { peakMegabytes } from '../test/support/memory.ts';
import { serve } from '../test/support/stagedoor.ts';
import { assertAllAdmitted, load, type Load } from './load.ts';
import { hookOf, reviewOf, stageOf } from './objects.ts';
import { median, report } from './report.ts';
import { startFloor, startOpa } from './rivals.ts';

const ROUNDS = 9;
const SECONDS = 2;

/** The contenders take turns, so that a slow spell of the machine hits them alike. */
export async function throughput(): Promise<void> {
  const webhook = await serve();
  const [floor, opa] = [await startFloor(webhook.certDir), await startOpa(webhook.certDir)];
  const [hook, stage] = [reviewOf(hookOf()), reviewOf(stageOf())];
  const validate = `${webhook.url}/validate?timeout=5s`;
  const round = async (): Promise<Record<string, Load>> => ({
    'hook, stagedoor': await load(validate, hook, SECONDS),
    'hook, floor': await load(floor.url, hook, SECONDS),
    'hook, OPA': await load(opa.url, hook, SECONDS),
    'Stage, stagedoor': await load(validate, stage, SECONDS),
    'Stage, floor': await load(floor.url, stage, SECONDS),
  });

  const contenders = Object.keys(await round()); // This first round only warms them up.
  const rounds: Record<string, Load>[] = [];
  while (rounds.length < ROUNDS) rounds.push(await round());
  await assertAllAdmitted(webhook);

  const typical = (name: string, of: keyof Load) => median(rounds.map((loads) => loads[name][of]));
  const ratio = (a: string, b: string, of: keyof Load) =>
    median(rounds.map((loads) => loads[a][of] / loads[b][of]));
  for (const name of contenders) report(`${name}: reviews`, typical(name, 'perSecond'), '/s');
  for (const name of contenders) report(`${name}: p99`, typical(name, 'p99'), 'ms');
  report('hook reviews, against OPA', ratio('hook, stagedoor', 'hook, OPA', 'perSecond'), 'x', {
    atLeast: 1,
  });
  report('hook reviews, against the floor', ratio('hook, stagedoor', 'hook, floor', 'perSecond'), 'x', {
    atLeast: 0.75,
  });
  report('Stage reviews, against the floor', ratio('Stage, stagedoor', 'Stage, floor', 'perSecond'), 'x', {
    atLeast: 0.25,
  });
  report('hook p99, against OPA', ratio('hook, stagedoor', 'hook, OPA', 'p99'), 'x', { atMost: 1 });
  report('peak memory', peakMegabytes(webhook), 'MB', { atMost: 120 });
  await Promise.all([webhook.stop(), floor.stop(), opa.stop()]);
}
