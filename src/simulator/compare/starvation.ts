// A Stage that matches, and wins on no sample because another has a weight.
import { starved } from '../rules.ts';
import type { Candidate } from '../scheduling.ts';
import type { Stage } from '../stage.ts';
import { type Conflict, WEIGHT } from './conflict.ts';
import type { Graph } from './graph.ts';
import { asksMoreThan, hasOptOut, matchesMissingStatus, optInsBeyond } from './selectors.ts';

/** Shares are written as parts of ten or as percentages, so a weight from here up is meant to override. */
const OVERRIDING = 100;

export function* starvations(graphs: readonly Graph[]): Iterable<Conflict> {
  const judged = new Set(graphs.flatMap(({ edges }) => edges.map(({ stage }) => stage)));
  for (const graph of graphs) {
    for (const { matched = [], object } of graph.lifecycle.states) {
      for (const { stage, weight } of matched) {
        const winner = matched.find(
          (rival) => rival.stage.controller === stage.controller && (rival.weight ?? 0) > 0,
        );
        if (judged.has(stage) || weight !== 0 || !winner || isMeant(stage, winner)) continue;
        if (graph.hasAssumedStatus && [stage, winner.stage].some(matchesMissingStatus)) continue;
        judged.add(stage);
        const total = Math.round((winner.weight ?? 0) / winner.chance);
        const where = graph.describe(object);
        yield {
          rule: starved,
          stage,
          path: WEIGHT,
          others: [winner.stage],
          problem: (name) =>
            `${where}, ${name(stage)} matches but never wins: its weight is 0, and ${name(winner.stage)} has ${winner.weight ?? 0}`,
          advice: `write weight: ${total} to win half the time, or ${total * 99} to win 99 times in 100`,
        };
      }
    }
  }
}

/** A `weightFrom` keeps a Stage for the objects that ask for it, and a narrower winner leaves it other objects. */
function isMeant(stage: Stage, { stage: winner, weight }: Candidate): boolean {
  if (stage.spec.weightFrom || optInsBeyond(winner, stage).length > 0) return true;
  if (asksMoreThan(stage, winner)) return false;
  return (
    asksMoreThan(winner, stage) || (hasOptOut(winner) && !hasOptOut(stage)) || (weight ?? 0) >= OVERRIDING
  );
}
