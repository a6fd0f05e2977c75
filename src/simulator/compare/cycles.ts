// Stages that bring each other back when nobody means them to.
import { isDeepStrictEqual } from 'node:util';
import { printable, series } from '../../core/wording.ts';
import { textAt } from '../../kubernetes/json.ts';
import { SELECTOR } from '../../kwok/stage.ts';
import { ANY_ITEM, holds, type Requirement, valuesAt } from '../requirements/condition.ts';
import { requirementsOf } from '../requirements/index.ts';
import { hotLoop } from '../rules.ts';
import { readsAt } from '../samples/reads.ts';
import type { Stage } from '../stage.ts';
import type { Conflict } from './conflict.ts';
import { type Edge, type Graph, isLoop, satisfies } from './graph.ts';
import { overwrite, revived } from './rules.ts';
import { awaitedBy, guardsOf, optInsBeyond } from './selectors.ts';

const FINAL_PHASES = ['Succeeded', 'Failed'];
const LAST_PLAYS = 20;

/** A Stage that waits for the Pod to end, as in a crash loop, is meant to start it again. */
export function* revivals(graph: Graph): Iterable<Conflict> {
  const { group, kind } = graph.sample.storage.resource;
  if (group !== '' || kind !== 'Pod' || graph.hasAssumedStatus) return;
  const phaseOf = (object: unknown): string => textAt(object, 'status', 'phase');
  for (const { stage, from, before, after } of graph.edges) {
    const phase = phaseOf(before);
    if (!FINAL_PHASES.includes(phase) || phaseOf(after) === phase) continue;
    const ending = graph.historyOf(from).find((edge) => phaseOf(edge.before) !== phase);
    if (!ending || requirementsOf(stage).others.length > 0 || awaitsEnding(stage, ending)) continue;
    const where = graph.describe(ending.before);
    yield {
      rule: revived,
      stage,
      path: SELECTOR,
      others: [ending.stage],
      problem: (name) =>
        `${where}, ${name(ending.stage)} makes it ${phase}, and then ${name(stage)} matches and makes it ${printable(phaseOf(after))}`,
      advice: 'add the term {key: .status.phase, operator: NotIn, values: [Succeeded, Failed]}',
    };
  }
}

/** A condition such as Ready turns false for many reasons, so it counts only if the Stage is for the same Pods. */
function awaitsEnding(stage: Stage, ending: Edge): boolean {
  const isForSamePods = optInsBeyond(ending.stage, stage).length === 0;
  return awaitedBy(stage).some(
    (awaited) => !holds(awaited, ending.before) && (isForSamePods || awaited.path[1] !== 'conditions'),
  );
}

/** The guards that keep a Stage from playing twice, each with the play that undoes it. */
function undoneGuards(edge: Edge, cycle: readonly Edge[]): { guard: Requirement; by: Edge }[] {
  return guardsOf(edge.stage)
    .filter((guard) => !holds(guard, edge.after))
    .flatMap((guard) =>
      cycle.filter((by) => by.stage !== edge.stage && satisfies(by, guard)).map((by) => ({ guard, by })),
    );
}

/** Two items of one list, as opposed to two values of one field. */
function areOtherItems({ path: a }: Requirement, { path: b }: Requirement): boolean {
  const index = itemIndex(a);
  const agree = (length: number): boolean => isDeepStrictEqual(a.slice(0, length), b.slice(0, length));
  return index >= 0 && agree(index) && (isDeepStrictEqual(a[index], ANY_ITEM) || !agree(index + 1));
}

function itemIndex(path: Requirement['path']): number {
  return path.findIndex((step) => typeof step === 'object');
}

/**
 * A cycle is meant if one of its Stages waits for what another writes. Even then it is not if two Stages each keep an
 * item in one list, and drop the other's.
 */
export function* overwrites(graph: Graph): Iterable<Conflict> {
  for (const cycle of graph.cycles) {
    const isMeant = cycle.some(
      ({ stage }) =>
        requirementsOf(stage).others.length > 0 ||
        awaitedBy(stage).some((awaited) => cycle.some((edge) => satisfies(edge, awaited))),
    );
    for (const edge of cycle) {
      for (const { guard, by } of undoneGuards(edge, cycle)) {
        const sharesList = undoneGuards(by, cycle).some((other) => areOtherItems(guard, other.guard));
        if (sharesList || !isMeant) yield overwriting(graph, edge, by, guard, sharesList);
      }
    }
  }
}

function overwriting(
  graph: Graph,
  first: Edge,
  second: Edge,
  { path }: Requirement,
  sharesList: boolean,
): Conflict {
  const keys = path.slice(0, itemIndex(path) < 0 ? undefined : itemIndex(path));
  const field = printable(keys.filter((step) => typeof step !== 'object').join('.'));
  const where = graph.describe(first.before);
  return {
    rule: overwrite,
    stage: second.stage,
    path: second.stage.actions.findLast(({ type }) => type !== 'event')?.path ?? SELECTOR,
    others: [first.stage],
    problem: (name) =>
      `${where}, ${name(second.stage)} undoes what ${name(first.stage)} wrote in ${field}, so the two play in turn for ever`,
    advice: sharesList
      ? `write the items that ${field} has already too, since the list is replaced whole`
      : `do not write that part of ${field}, or add a term that rules out such an object`,
  };
}

/** Only a cycle that the object can neither leave nor rest in is reported. */
export function* hotLoops(graph: Graph, all: readonly Stage[]): Iterable<Conflict> {
  // A loop that counts never comes back to a state, so its last plays stand for its cycle, unless it may end later.
  const counting = graph.lifecycle.states
    .filter(isLoop)
    .map((state) => graph.historyOf(state))
    .filter((history) => history.length > 2 * LAST_PLAYS)
    .map((history) => history.slice(0, LAST_PLAYS).reverse())
    .filter((plays) => !plays.some(branches) && !all.some((stage) => selectsOnCounter(stage, plays)));
  for (const cycle of [...graph.cycles, ...counting]) {
    const [first] = cycle;
    if (!first || !cycle.every(isImmediate)) continue;
    const { edges, ends } = graph.futureOf(first);
    if (ends.size > 0 || !edges.every(isImmediate)) continue;
    const stages = [...new Set(cycle.map(({ stage }) => stage))];
    const where = graph.describe(first.before);
    const plays = stages.length === 1 ? 'plays again and again' : 'play in a cycle';
    yield {
      rule: hotLoop,
      stage: first.stage,
      path: SELECTOR,
      others: stages.slice(1),
      problem: (name) =>
        `${where}, ${series(stages.slice(0, 8).map(name), 'and')} ${plays} with no delay, as fast as KWOK can write`,
      advice: 'write a delay, or a selector that stops matching',
    };
  }
}

function branches({ stage }: Edge): boolean {
  return stage.actions.some(({ body }) => /{{-?\s*if\b/.test(JSON.stringify(body)));
}

/** The selector reads a field that keeps taking new values. */
function selectsOnCounter(stage: Stage, plays: readonly Edge[]): boolean {
  const players = new Set(plays.map((edge) => edge.stage));
  return readsAt(stage, SELECTOR).some(({ path }) => {
    const values = plays.flatMap(({ after }) => valuesAt(after, path));
    return new Set(values.filter((value) => typeof value !== 'object')).size > players.size;
  });
}

function isImmediate({ play }: Edge): boolean {
  return play.delay.max === 0;
}
