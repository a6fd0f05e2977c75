import { serve, type Served } from '../test/support/stagedoor.ts';
import { assertAllAdmitted } from './load.ts';
import { hookOf, numbered, reviewOf, stageOf } from './objects.ts';
import { figure, median, report } from './report.ts';
import { repeats } from './scale.ts';

const ROUNDS = repeats(21);

/** Large enough for the judging to outweigh the round trip. The last of each is near the most that etcd stores. */
const OBJECTS = {
  hook: [200, 2000, 20_000].map(hookOf),
  Stage: [5, 50, 500].map(stageOf),
};

export async function size(): Promise<void> {
  const webhook = await serve();
  for (const [name, objects] of Object.entries(OBJECTS)) {
    const bodies = objects.map(reviewOf);
    const times = await millisecondsFor(bodies, webhook);
    for (let larger = 1; larger < bodies.length; larger++) {
      const [from, to] = [larger - 1, larger].map((at) => `${figure(bodies[at].length / 1000)} KB`);
      const measure = `${name}, ${from} to ${to} (${figure(times[larger])} ms)`;
      report(measure, times[larger] / times[larger - 1], 'x', { atMost: 12 });
    }
  }
  await assertAllAdmitted(webhook);
  await webhook.stop();
}

async function millisecondsFor(bodies: string[], webhook: Served): Promise<number[]> {
  const times = bodies.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, body] of bodies.entries()) {
      // Not timed: the first request after a larger one pays for collecting that one's garbage.
      await webhook.post('/validate', numbered(body, 100 + round));
      const sent = numbered(body, 200 + round);
      const started = performance.now();
      await webhook.post('/validate', sent);
      times[index].push(performance.now() - started);
    }
  }
  return times.map(median);
}
