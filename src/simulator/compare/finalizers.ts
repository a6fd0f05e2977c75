// A finalizer that stays, although the set has a Stage that looks meant to remove it.
import { nearest } from '../../core/nearest.ts';
import { quote } from '../../core/wording.ts';
import { isTerminating } from '../../kubernetes/json.ts';
import { terminating } from '../rules.ts';
import type { Stage } from '../stage.ts';
import type { Conflict } from './conflict.ts';
import type { Graph } from './graph.ts';
import { awaitedBy, selectsOnDeletion } from './selectors.ts';

/** A finalizer with no such Stage is left alone, since the Stage may be yet to come. */
export function* keptFinalizers(graph: Graph, stages: readonly Stage[]): Iterable<Conflict> {
  const added = new Set(stages.flatMap((stage) => finalizersOf(stage, 'add').map(({ name }) => name)));
  for (const state of graph.lifecycle.states) {
    if (!isTerminating(state.object) || !['terminating', 'loop'].includes(state.end ?? '')) continue;
    const history = graph.historyOf(state);
    const known = new Set([...added, ...graph.sample.storage.finalizersOf(graph.lifecycle.start.object)]);
    for (const kept of graph.sample.storage.finalizersOf(state.object)) {
      const adder = history.find(({ stage }) =>
        finalizersOf(stage, 'add').some(({ name }) => name === kept),
      )?.stage;
      if (!adder || stages.some((stage) => finalizersOf(stage, 'remove').some(({ name }) => name === kept)))
        continue;
      for (const { stage } of history.filter(({ before }) => isTerminating(before))) {
        const mistake = wrongRemoval(stage, kept, known) ?? idleDeletion(graph, stage, kept);
        if (!mistake) continue;
        const where = graph.describe(state.object);
        yield {
          rule: terminating,
          stage,
          path: mistake.path,
          others: [adder],
          problem: (name) =>
            `${where}, ${name(stage)} ${mistake.deed}, but the finalizer that ${name(adder)} added is ${quote(kept)}, so it is never deleted`,
          advice: mistake.advice,
        };
      }
    }
  }
}

/** What a Stage does instead of removing the finalizer that stays. */
interface Mistake extends Pick<Conflict, 'path' | 'advice'> {
  readonly deed: string;
}

function wrongRemoval(stage: Stage, kept: string, known: ReadonlySet<string>): Mistake | undefined {
  const wrong = finalizersOf(stage, 'remove').find(
    ({ name }) => !known.has(name) && isMeantFor(stage, name, kept),
  );
  return wrong && { path: wrong.path, deed: `removes ${quote(wrong.name)}`, advice: `write ${quote(kept)}` };
}

/** Deleting a terminating object ends a Pod's grace period, and does nothing to any other kind. */
function idleDeletion(graph: Graph, stage: Stage, kept: string): Mistake | undefined {
  const { actions } = stage;
  const deletion = actions.find(({ type }) => type === 'delete');
  if (!deletion || !selectsOnDeletion(stage) || graph.sample.storage.resource.kind === 'Pod')
    return undefined;
  if (actions.some(({ type }) => type === 'finalizers')) return undefined;
  return {
    path: deletion.path,
    deed: 'has a delete step and removes no finalizer',
    advice: `write finalizers: {remove: [{value: ${quote(kept)}}]} in place of the delete`,
  };
}

function finalizersOf(
  { actions }: Stage,
  list: 'add' | 'remove',
): { name: string; path: Conflict['path'] }[] {
  return actions.flatMap((action) =>
    (action.type === 'finalizers' ? (action.body[list] ?? []) : []).map(({ value = '' }, index) => ({
      name: value,
      path: action.path.child(list).index(index).child('value'),
    })),
  );
}

/** The Stage selects on the finalizer that stays, or removes one with nearly its name, or with half of it. */
function isMeantFor(stage: Stage, removed: string, kept: string): boolean {
  const halves = kept.split('/');
  return (
    awaitedBy(stage).some(({ values }) => values.includes(kept)) ||
    nearest(removed, [kept]) !== undefined ||
    removed.split('/').some((half) => halves.includes(half))
  );
}
