import fc from 'fast-check';
import { assertAnswered, mangledWrite } from '../test/support/mangled.ts';
import { residentMegabytes } from '../test/support/memory.ts';
import { serve } from '../test/support/stagedoor.ts';
import { load } from './load.ts';
import { hookOf, reviewOf, stageOf } from './objects.ts';
import { report } from './report.ts';
import { repeats } from './scale.ts';

const MANGLED = repeats(100_000);
const WARM_UP = repeats(200_000);
const MEASURED = repeats(1_000_000);

export async function soak(): Promise<void> {
  await mangled();
  await flatMemory();
}

/** The property that the tests try on a few hundred writes. It throws at the first that breaks it. */
async function mangled(): Promise<void> {
  const webhook = await serve({ args: ['--log-level=error'] });
  const property = fc.asyncProperty(mangledWrite, (write) => assertAnswered(write, webhook.post));
  await fc.assert(property, { seed: 1, numRuns: MANGLED });
  report('mangled writes answered soundly', MANGLED, '');
  await webhook.stop();
}

async function flatMemory(): Promise<void> {
  const webhook = await serve({ args: ['--log-level=error'] });
  const [hook, stage] = [reviewOf(hookOf()), reviewOf(stageOf())];
  const bodies = [hook, stage, hook.replace('fsfreeze', 'Bad@N@'), stage.replace('Quote', 'Quote@N@')];
  const megabytesAfter = async (requests: number): Promise<number> => {
    for (let [sent, turn] = [0, 0]; sent < requests; turn++) {
      sent += (await load(`${webhook.url}/validate`, bodies[turn % bodies.length], 2)).requests;
    }
    return residentMegabytes(webhook);
  };
  report('memory after 200,000 reviews, good and bad', await megabytesAfter(WARM_UP), 'MB');
  report('memory after a million more', await megabytesAfter(MEASURED), 'MB');
  await webhook.stop();
}
