// How `--once` learns that an operator is running. A running operator keeps a mark on its namespace. One that was
// killed leaves its mark behind, so `--once` removes it and sees whether it comes back. A Lease would tell the
// same, at the price of a write every few seconds for ever.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { inCluster } from '../installation.ts';
import { isOperatorReady } from '../live/deployment.ts';
import type { InstallContext } from '../live/objects.ts';
import { annotateNamespace, readNamespace } from '../live/pause.ts';
import type { InCluster } from '../settings.ts';

export const PRESENCE_ANNOTATION = 'stagedoor.internal/operator';

/** Twice the time in which an edit is repaired. */
const ANSWER_MS = 4000;
const LOOK_MS = 100;

/** It is the same for two operators exactly if they want the same objects. */
export function presenceMark(settings: InCluster): Record<string, string> {
  const digest = createHash('sha256').update(JSON.stringify(inCluster(settings)));
  return { [PRESENCE_ANNOTATION]: digest.digest('hex').slice(0, 16) };
}

/** Whether an operator is running, and if so, whether it wants what `settings` ask for. */
export async function runningOperator(
  context: InstallContext,
  settings: InCluster,
): Promise<'none' | 'agrees' | 'differs'> {
  let mark = await readMark(context);
  // An operator of release 0.1.0 leaves no mark, and one that has just started has left none yet.
  if (!(await isOperatorReady(context))) {
    mark &&= await markAfterRemoval(context);
    if (mark === undefined) return 'none';
  }
  return mark === presenceMark(settings)[PRESENCE_ANNOTATION] ? 'agrees' : 'differs';
}

async function markAfterRemoval(context: InstallContext): Promise<string | undefined> {
  await annotateNamespace(context, PRESENCE_ANNOTATION, null);
  for (let waited = 0; waited < ANSWER_MS; waited += LOOK_MS) {
    await sleep(LOOK_MS);
    const mark = await readMark(context);
    if (mark !== undefined) return mark;
  }
  return undefined;
}

async function readMark(context: InstallContext): Promise<string | undefined> {
  return (await readNamespace(context))?.metadata.annotations[PRESENCE_ANNOTATION];
}
