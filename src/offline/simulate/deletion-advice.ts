// Finds the flag that makes a Stage for deleted objects play. Each flag is tried, so the advice works when followed.
import type { JsonObject } from '../../kubernetes/json.ts';
import { type PlayOptions, stagesPlayed } from '../../simulator/lifecycle.ts';
import type { Result } from '../../simulator/simulation.ts';
import type { Stage } from '../../simulator/stage.ts';
import { duration } from './report/words.ts';

/** An object that came as near to matching a Stage as any, and the times at which to try deleting it. */
interface Lead {
  readonly object: JsonObject;
  readonly termsHeld: number;
  readonly times: readonly number[];
}

const LEADS_PER_STAGE = 3;
const TIMES_PER_LEAD = 8;
const MAX_TRIALS = 60;
/** A larger lifecycle is too costly to play more than twice. */
const MAX_STATES = 200;

export class DeletionAdvice {
  private readonly leads = new Map<Stage, Lead[]>();
  private trials = 0;

  /** `replay` plays the object anew, with these options over the user's. */
  constructor(
    stages: readonly Stage[],
    private readonly replay: (object: JsonObject, options: Partial<PlayOptions>) => Result,
  ) {
    for (const stage of stages)
      if (JSON.stringify(stage.spec.selector ?? {}).includes('deletionTimestamp')) this.leads.set(stage, []);
  }

  add(result: Result): void {
    for (const [stage, leads] of this.leads) {
      const termsHeld = result.lifecycle.nearest.get(stage)?.termsHeld ?? -1;
      if (termsHeld <= (leads[LEADS_PER_STAGE - 1]?.termsHeld ?? -1)) continue;
      leads.push({ object: result.object, termsHeld, times: timesBetweenPlays(result) });
      leads.sort((a, b) => b.termsHeld - a.termsHeld).splice(LEADS_PER_STAGE);
    }
  }

  flagFor(stage: Stage): string | undefined {
    const leads = this.leads.get(stage) ?? [];
    if (leads.some(({ object }) => this.plays(stage, object, { deleteWhenSettled: true }))) return '--delete';
    for (const { object, times } of leads) {
      const time = times.find((at) => this.plays(stage, object, { events: [{ at, delete: true }] }));
      if (time !== undefined) return `--delete-at ${duration(time)}`;
    }
    return undefined;
  }

  private plays(stage: Stage, object: JsonObject, options: Partial<PlayOptions>): boolean {
    if (++this.trials > MAX_TRIALS) return false;
    const result = this.replay(object, options);
    if (isCostly(result)) this.trials += MAX_TRIALS / 2;
    return stagesPlayed(result.lifecycle).has(stage);
  }
}

function isCostly({ lifecycle: { states } }: Result): boolean {
  return states.length > MAX_STATES || states.some(({ end }) => end === 'unknown');
}

/** The middle of each wait in the likeliest runs, the longest wait first, and last the very start. */
function timesBetweenPlays({ runs }: Result): number[] {
  const waits = runs.slice(0, TIMES_PER_LEAD).flatMap((run) => {
    let end = 0;
    return run.steps().map(({ transition: { wait } }) => ({ wait, end: (end += wait) }));
  });
  const times = waits
    .filter(({ wait }) => wait > 0)
    .sort((a, b) => b.wait - a.wait)
    .map(({ wait, end }) => end - (wait < 2000 ? Math.floor(wait / 2) : Math.floor(wait / 2000) * 1000));
  return [...[...new Set(times)].slice(0, TIMES_PER_LEAD), 0];
}
