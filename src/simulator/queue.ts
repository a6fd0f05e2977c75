// The plays that wait for their time, and which of them comes first.
import type { JsonObject } from '../kubernetes/json.ts';
import type { Candidate, Delay } from './scheduling.ts';

export interface Job extends Candidate {
  /** The object as the Stage matched it, which may have changed since. */
  readonly matched: JsonObject;
  readonly delay: Delay;
  /** In milliseconds from the start. */
  readonly due: number;
}

/**
 * A controller keeps at most one job for an object. A draw shows only once its winner plays, so each controller has
 * here all the jobs that it may be keeping, with chances that add up to 1. One that has none is left out.
 */
export type Queues = ReadonlyMap<string, readonly Job[]>;

/** What is still waiting after something has happened, and the chance that it happens. */
export interface Outcome {
  readonly chance: number;
  readonly queues: Queues;
}

export interface Turn extends Outcome {
  readonly job: Job;
}

/** Each job that can be the first to play, the likeliest first. A tie goes to the controller that is listed first. */
export function turnsOf(queues: Queues): Turn[] {
  const entries = [...queues];
  const turns = entries.flatMap(([, jobs], index) => {
    const others = new Map(entries.toSpliced(index, 1));
    const listedLater = new Set(entries.slice(index + 1).map(([controller]) => controller));
    return jobs.map((job) => {
      const rest = given(
        others,
        ({ due, stage }) => due > job.due || (due === job.due && listedLater.has(stage.controller)),
      );
      return { job, chance: job.chance * rest.chance, queues: rest.queues };
    });
  });
  return turns.filter(({ chance }) => chance > 0).sort((a, b) => b.chance - a.chance);
}

/** The outcome in which every controller's job passes the test. */
export function given(queues: Queues, test: (job: Job) => boolean): Outcome {
  const left = new Map(queues);
  let chance = 1;
  for (const [controller, jobs] of queues) {
    const passed = jobs.filter(test);
    if (passed.length === jobs.length) continue;
    const total = passed.reduce((sum, job) => sum + job.chance, 0);
    left.set(
      controller,
      passed.map((job) => ({ ...job, chance: job.chance / total })),
    );
    chance *= total;
  }
  return { chance, queues: left };
}
