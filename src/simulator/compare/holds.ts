// A Stage that wins, and leaves the object where no other Stage gets a turn.
import { isTerminating } from '../../kubernetes/json.ts';
import { SELECTOR } from '../../kwok/stage.ts';
import type { Candidate } from '../scheduling.ts';
import type { Conflict } from './conflict.ts';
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
    for (const rival of rivals) {
      const isDeleted = isTerminating(edge.before);
      if (!(isDeleted ? blocksDeletion : stalls)(graph, edge, rival)) continue;
      const [{ stage }, other, where] = [edge, rival.stage, graph.describe(edge.before)];
      yield {
        rule: hold,
        stage,
        path: SELECTOR,
        others: [other],
        problem: (name) =>
          isDeleted
            ? `${where}, ${name(stage)} still matches and outweighs ${name(other)}, so it is never deleted`
            : `${where}, ${name(stage)} wins and changes nothing, so KWOK does not match again and ${name(other)} never plays`,
        advice: isDeleted
          ? 'add the term {key: .metadata.deletionTimestamp, operator: DoesNotExist}'
          : 'have it write a mark, such as an annotation, that its selector rules out',
      };
    }
  }
}

/** It holds every object until someone marks it. A Stage that writes metadata rather means to write the mark itself. */
function isGate(graph: Graph, { stage, from }: Edge): boolean {
  const own = graph.historyOf(from).filter((edge) => edge.stage === stage);
  return hasOptOut(stage) && !own.flatMap(changedFields).some((field) => field.startsWith('metadata.'));
}

/** A weighted hold is meant if objects opt into it or out of it, or if its weight leaves the rival a share. */
function stalls(graph: Graph, edge: Edge, rival: Candidate): boolean {
  const isSlip =
    isUnweighted(edge) || (rival.chance === 0 && selectsEveryObject(edge.stage) && !isGate(graph, edge));
  return isSlip && changesNothing(edge) && !graph.futureOf(edge).stages.has(rival.stage);
}

function blocksDeletion(graph: Graph, edge: Edge, rival: Candidate): boolean {
  if (rival.chance > 0 || !selectsOnDeletion(rival.stage) || edge.play.failure) return false;
  return !graph.edgesFrom(edge.from).some((one) => {
    const { stages, ends } = graph.futureOf(one);
    return stages.has(rival.stage) || ends.has('deleted') || ends.has('unknown');
  });
}
