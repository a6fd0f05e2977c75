// A Stage that wins, and leaves the object where no other Stage gets a turn.
import { isTerminating } from '../../kubernetes/json.ts';
import type { Candidate } from '../scheduling.ts';
import { type Conflict, SELECTOR } from './conflict.ts';
import { changedFields, changesNothing, type Edge, type Graph } from './graph.ts';
import { hold } from './rules.ts';
import { hasOptOut, selectsEveryObject, selectsOnDeletion } from './selectors.ts';
import { isUnweighted } from './ties.ts';

export function* holds(graph: Graph): Iterable<Conflict> {
  for (const edge of graph.edges) {
    if (selectsOnDeletion(edge.stage)) continue;
    const rivals = (edge.from.matched ?? []).filter(
      ({ stage }) => stage !== edge.stage && stage.controller === edge.stage.controller,
    );
    for (const rival of rivals)
      yield* (isTerminating(edge.before) ? blockedDeletion : stall)(graph, edge, rival);
  }
}

/** It holds every object until someone marks it. A Stage that writes metadata rather means to write the mark itself. */
function isGate(graph: Graph, { stage, from }: Edge): boolean {
  const own = graph.historyOf(from).filter((edge) => edge.stage === stage);
  return hasOptOut(stage) && !own.flatMap(changedFields).some((field) => field.startsWith('metadata.'));
}

/** A weighted hold is meant if objects opt into it or out of it, or if its weight leaves the rival a share. */
function stall(graph: Graph, edge: Edge, rival: Candidate): Conflict[] {
  const isSlip =
    isUnweighted(edge) || (rival.chance === 0 && selectsEveryObject(edge.stage) && !isGate(graph, edge));
  if (!isSlip || !changesNothing(edge) || graph.futureOf(edge).stages.has(rival.stage)) return [];
  const { stage } = edge;
  const where = graph.describe(edge.before);
  return [
    {
      rule: hold,
      stage,
      path: SELECTOR,
      others: [rival.stage],
      problem: (name) =>
        `${where}, ${name(stage)} wins and changes nothing, so KWOK does not match again and ${name(rival.stage)} never plays`,
      advice: 'have it write a mark, such as an annotation, that its selector rules out',
    },
  ];
}

function blockedDeletion(graph: Graph, edge: Edge, rival: Candidate): Conflict[] {
  if (rival.chance > 0 || !selectsOnDeletion(rival.stage) || edge.play.failure) return [];
  const isFreed = graph.edgesFrom(edge.from).some((one) => {
    const { stages, ends } = graph.futureOf(one);
    return stages.has(rival.stage) || ends.has('deleted') || ends.has('unknown');
  });
  if (isFreed) return [];
  const { stage } = edge;
  const where = graph.describe(edge.before);
  return [
    {
      rule: hold,
      stage,
      path: SELECTOR,
      others: [rival.stage],
      problem: (name) =>
        `${where}, ${name(stage)} still matches and outweighs ${name(rival.stage)}, so it is never deleted`,
      advice: 'add the term {key: .metadata.deletionTimestamp, operator: DoesNotExist}',
    },
  ];
}
