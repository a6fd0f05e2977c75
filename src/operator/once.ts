import { setTimeout as sleep } from 'node:timers/promises';
import { howToResume } from '../install/live/pause.ts';
import { examine } from '../status/examine.ts';
import { podTroubles } from '../status/pods.ts';
import { messageOf } from '../text/phrases.ts';
import type { Operator } from './operator.ts';

const LOOK_MS = 250;

/** A wait with no news is mentioned again after this long. */
const REMIND_MS = 10_000;

/** Runs the operator until all is in place and the webhook answers. On a time-out it throws what is not ready. */
export async function installOnce(
  operator: Operator,
  seconds: number,
  say: (line: string) => void,
): Promise<void> {
  const deadline = performance.now() + seconds * 1000;
  await operator.start();
  const trouble = operator.whyUnready();
  if (trouble !== undefined) throw new Error(trouble);

  let told = { line: '', at: performance.now() };
  while (true) {
    await sleep(LOOK_MS);
    if (operator.isPaused) throw new Error(`the operator is paused; ${howToResume(operator.context)}`);
    const [line, ...more] = await awaited(operator);
    if (line === undefined) return;
    const now = performance.now();
    if (now >= deadline) {
      const lines = [line, ...more, ...(await podTroubles(operator.context))];
      throw new Error([`not ready after ${seconds} s:`, ...lines.map((one) => `  ${one}`)].join('\n'));
    }
    if (operator.hasTriedEach && (line !== told.line || now - told.at >= REMIND_MS)) {
      say(`waiting (${Math.ceil((deadline - now) / 1000)} s left) for ${line}`);
      told = { line, at: now };
    }
  }
}

async function awaited(operator: Operator): Promise<string[]> {
  const pending = operator.pending();
  if (pending.length > 0) return pending;
  const causes = await examine(operator.context).then(
    (report) => report.causes,
    (error: unknown) => [messageOf(error)],
  );
  return causes.map((cause) => `the webhook's answer: ${cause}`);
}
