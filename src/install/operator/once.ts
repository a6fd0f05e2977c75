// `operator --once`: the operator as an installer, for a person at a terminal.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from '../../cluster/cluster.ts';
import { unlessForbidden } from '../../cluster/errors.ts';
import { messageOf } from '../../core/wording.ts';
import { withCommonMetadata } from '../installation.ts';
import { entryOf } from '../inventory.ts';
import { apply, type InstallContext, titleOf } from '../live/objects.ts';
import { howToResume, isPausedByUser, readNamespace, wasUninstalled } from '../live/pause.ts';
import { aggregatedRoles } from '../rbac.ts';
import type { InCluster } from '../settings.ts';
import { examine } from '../status/examine.ts';
import { podTroubles } from '../status/pods.ts';
import { describeEvent, type OperatorEvent } from './events.ts';
import { runningOperator } from './lease.ts';
import { Operator } from './operator.ts';
import { preflight } from './preflight.ts';

const POLL_MS = 250;

/** A wait with no news is mentioned again after this long. */
const REMIND_MS = 10_000;

/** Making the same change this often means that something undoes it. */
const MOST_REPEATS = 3;

const RIVAL_ADVICE = 'change its flags instead ("stagedoor manifests --operator"), or stop it first';

/** Installs, and waits until the webhook answers. It throws what is not ready after `seconds`. */
export async function installOnce(
  cluster: Cluster,
  settings: InCluster,
  seconds: number,
  print: (line: string) => void,
): Promise<void> {
  const context = { cluster, namespace: settings.namespace };
  const isBesideOperator = await checkBeforeInstalling(context, settings);
  const progress = new Progress(print);
  const operator = new Operator(cluster, settings, progress, isBesideOperator ? 'assisting' : 'installing');
  try {
    await operator.start();
    await waitUntilReady(operator, progress, seconds);
  } finally {
    await operator.stop();
  }
  // The aggregated roles come last, once the check that makes them safe is in force.
  for (const role of settings.aggregatedRoles ? withCommonMetadata(aggregatedRoles(), settings) : []) {
    const entry = entryOf(role);
    const applied = await apply(context, entry, role).catch(unlessForbidden);
    if (!applied) progress.warn(`you may not write ${titleOf(entry)}, so it was left as it is`);
  }
  print(`stagedoor is installed in namespace ${settings.namespace}, and admission reaches it`);
}

/** Says whether an operator with the same settings is running. */
async function checkBeforeInstalling(context: InstallContext, settings: InCluster): Promise<boolean> {
  const namespace = await readNamespace(context);
  if (isPausedByUser(namespace)) throw pauseError(context);
  await preflight(context, settings);
  const running = wasUninstalled(namespace) ? 'none' : await runningOperator(context, settings);
  if (running !== 'differs') return running === 'agrees';
  throw new Error(
    `an operator is running in namespace ${context.namespace} with other flags or of another release, ` +
      `and would undo this, so nothing was changed; ${RIVAL_ADVICE}`,
  );
}

/** Prints no line twice, and notices a change that has to be made again and again. */
class Progress {
  contested: string | undefined;
  private readonly counts = new Map<string, number>();

  constructor(private readonly print: (line: string) => void) {}

  onEvent(event: OperatorEvent): void {
    const repeats = this.say(describeEvent(event));
    if (event.reason !== 'Failed' && repeats >= MOST_REPEATS) this.contested = titleOf(event.entry);
  }

  warn(message: string): void {
    this.say(`warning: ${message}`);
  }

  /** Gives how often the line has come. */
  say(line: string): number {
    const count = (this.counts.get(line) ?? 0) + 1;
    this.counts.set(line, count);
    if (count === 1) this.print(line);
    return count;
  }
}

async function waitUntilReady(operator: Operator, progress: Progress, seconds: number): Promise<void> {
  const deadline = performance.now() + seconds * 1000;
  const trouble = operator.whyUnready();
  if (trouble !== undefined) throw new Error(trouble);

  let told = { line: '', at: performance.now() };
  while (true) {
    await sleep(POLL_MS);
    if (operator.isPaused) throw pauseError(operator.context);
    if (progress.contested !== undefined)
      throw new Error(
        `something keeps undoing changes to ${progress.contested}; if an operator is running, ${RIVAL_ADVICE}`,
      );
    const [line, ...more] = await awaited(operator);
    if (line === undefined) return;
    const now = performance.now();
    if (now >= deadline) {
      const lines = [line, ...more, ...(await podTroubles(operator.context))];
      throw new Error([`not ready after ${seconds} s:`, ...lines.map((one) => `  ${one}`)].join('\n'));
    }
    if (operator.hasTriedEach && (line !== told.line || now - told.at >= REMIND_MS)) {
      progress.say(`waiting (${Math.ceil((deadline - now) / 1000)} s left) for ${line}`);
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

function pauseError(context: InstallContext): Error {
  return new Error(`the operator is paused; ${howToResume(context)}`);
}
