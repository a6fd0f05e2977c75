import { peakMegabytes } from '../test/support/memory.ts';
import { releasedCommand } from '../test/support/released.ts';
import { serve } from '../test/support/stagedoor.ts';
import { assertAllAdmitted, load, type Load } from './load.ts';
import { hookOf, reviewOf, stageOf } from './objects.ts';
import { median, report, type Target } from './report.ts';
import { startFloor, startOpa } from './rivals.ts';
import { repeats } from './scale.ts';

const ROUNDS = repeats(7);
const SECONDS = 2;

/** The contenders take turns, so that a slow spell of the machine hits them alike. */
export async function throughput(): Promise<void> {
  const webhook = await serve();
  const release = await serve({ bin: releasedCommand(), certDir: webhook.certDir });
  const [floor, opa] = [await startFloor(webhook.certDir), await startOpa(webhook.certDir)];
  const [hook, stage] = [reviewOf(hookOf()), reviewOf(stageOf())];
  const [validate, validateInRelease] = [webhook, release].map(({ url }) => `${url}/validate?timeout=5s`);
  const round = async (): Promise<Record<string, Load>> => ({
    'hook, stagedoor': await load(validate, hook, SECONDS),
    'hook, release': await load(validateInRelease, hook, SECONDS),
    'hook, floor': await load(floor.url, hook, SECONDS),
    'hook, OPA': await load(opa.url, hook, SECONDS),
    'Stage, stagedoor': await load(validate, stage, SECONDS),
    'Stage, release': await load(validateInRelease, stage, SECONDS),
  });

  const contenders = Object.keys(await round()); // This first round only warms them up.
  const rounds: Record<string, Load>[] = [];
  while (rounds.length < ROUNDS) rounds.push(await round());
  for (const served of [webhook, release]) await assertAllAdmitted(served);

  const typical = (name: string, of: keyof Load) => median(rounds.map((loads) => loads[name][of]));
  const reportRatio = (kind: string, rival: string, target?: Target) => {
    const ratios = rounds.map(
      (loads) => loads[`${kind}, stagedoor`].perSecond / loads[`${kind}, ${rival}`].perSecond,
    );
    report(`${kind} reviews, stagedoor against ${rival}`, median(ratios), 'x', target);
  };
  for (const name of contenders) report(`${name}: reviews`, typical(name, 'perSecond'), '/s');
  for (const name of contenders) report(`${name}: p99`, typical(name, 'p99'), 'ms');
  reportRatio('hook', 'release', { atLeast: 0.95 });
  reportRatio('hook', 'OPA', { atLeast: 1.5 });
  reportRatio('hook', 'floor');
  reportRatio('Stage', 'release');
  report('peak memory', peakMegabytes(webhook), 'MB', { atMost: 120 });
  await Promise.all([webhook, release, floor, opa].map((one) => one.stop()));
}
