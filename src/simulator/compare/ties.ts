// Two Stages with no weight that match at once, where it matters which of them wins.
import { spend } from '../../core/budget.ts';
import { isTerminating } from '../../kubernetes/json.ts';
import { SELECTOR } from '../../kwok/stage.ts';
import type { State } from '../lifecycle.ts';
import { type Conflict, WEIGHT } from './conflict.ts';
import { changedFields, changesNothing, type Edge, type Graph } from './graph.ts';
import { tie } from './rules.ts';
import {
  areAlternatives,
  asksMoreThan,
  haveEqualSelectors,
  optInsBeyond,
  selectsOnDeletion,
} from './selectors.ts';

/** What comes of one Stage's win, for its rival. */
interface Win {
  readonly edge: Edge;
  /** The rival does not play afterwards. */
  readonly takesTurn: boolean;
  /** The winner's next play, if it meets the rival again. */
  readonly again: Edge | undefined;
}

/** A deletion that a heartbeat holds up for less than this goes unnoticed. */
const NOTICEABLE_MS = 10_000;

export function* ties(graph: Graph): Iterable<Conflict> {
  for (const state of graph.lifecycle.states) {
    const edges = graph.edgesFrom(state).filter(isUnweighted);
    spend(edges.length ** 2);
    for (const [index, a] of edges.entries()) {
      for (const b of edges.slice(index + 1)) {
        if (!compete(a, b)) continue;
        const [first, second] = [winOf(graph, a, b), winOf(graph, b, a)];
        if (matters(graph, first, second)) yield conflictOf(graph, state, first, second);
      }
    }
  }
}

/** A weight of 0 is the default, which the API server writes into every Stage. */
export function isUnweighted({ play, stage }: Edge): boolean {
  return play.weight === 0 && !stage.spec.weightFrom && !play.failure;
}

/** Equal selectors are a coin toss by design. So is a meeting on an object that nobody may ever make. */
function compete(a: Edge, b: Edge): boolean {
  if (a.stage.controller !== b.stage.controller || haveEqualSelectors(a.stage, b.stage)) return false;
  if (optInsBeyond(a.stage, b.stage).length === 0 || optInsBeyond(b.stage, a.stage).length === 0) return true;
  return (
    !areAlternatives(a.stage, b.stage) && changedFields(a).some((field) => changedFields(b).includes(field))
  );
}

function winOf(graph: Graph, edge: Edge, rival: Edge): Win {
  const next = graph.edgesFrom(edge.to);
  const meetAgain = next.some(({ stage }) => stage === rival.stage);
  const { stages, ends } = graph.futureOf(edge);
  return {
    edge,
    takesTurn: !stages.has(rival.stage) && !ends.has('unknown'),
    again: meetAgain ? next.find(({ stage }) => stage === edge.stage) : undefined,
  };
}

function matters(graph: Graph, a: Win, b: Win): boolean {
  if (isTerminating(a.edge.before)) return mattersToDeletion(graph, a, b) || mattersToDeletion(graph, b, a);
  if (a.edge.to === b.edge.to && a.edge.play.delay.min === b.edge.play.delay.min) return false;
  // Two heartbeats both go on playing.
  if (isHeartbeat(a) && isHeartbeat(b)) return false;
  return [a, b].some(({ takesTurn, again }) => takesTurn || again);
}

/** A Stage that does not select on deletion is meant to lose its turn to one that does. */
function mattersToDeletion(graph: Graph, win: Win, rival: Win): boolean {
  if (!selectsOnDeletion(rival.edge.stage)) return false;
  const isSlow = isHeartbeat(win) && win.edge.play.delay.min >= NOTICEABLE_MS;
  const canStick =
    graph.futureOf(win.edge).ends.has('terminating') && graph.futureOf(rival.edge).ends.has('deleted');
  return isSlow || canStick || (win.takesTurn && selectsOnDeletion(win.edge.stage));
}

function isHeartbeat({ again }: Win): boolean {
  return again !== undefined && !changesNothing(again);
}

/** A weight would make this Stage win for good, and it does not look like a hold: it leaves `status` alone, or outlasts its rival. */
function lacksGuard({ edge, again }: Win, rival: Win): boolean {
  if (selectsOnDeletion(edge.stage) || !changesNothing(again ?? edge)) return false;
  return !rival.takesTurn || !changedFields(edge).some((field) => field.startsWith('status.'));
}

/** The advice goes to the Stage that lacks a guard, or else to one that plays once, or else to the narrower or later. */
function conflictOf(graph: Graph, state: State, a: Win, b: Win): Conflict {
  const repeats = (win: Win): boolean =>
    isHeartbeat(win) || (selectsOnDeletion(win.edge.stage) && Boolean(win.again));
  const order =
    Number(lacksGuard(a, b)) - Number(lacksGuard(b, a)) ||
    Number(repeats(b)) - Number(repeats(a)) ||
    Number(asksMoreThan(a.edge.stage, b.edge.stage)) - Number(asksMoreThan(b.edge.stage, a.edge.stage));
  const [own, rival] = order > 0 ? [a, b] : [b, a];
  const [{ stage }, other] = [own.edge, rival.edge.stage];
  const rivals = graph.edgesFrom(state).filter((edge) => edge.stage.controller === stage.controller).length;
  const share = rivals === 2 ? 'half the time' : `one time in ${rivals}`;
  const where = graph.describe(state.object);
  const common = { rule: tie, stage, others: [other] };
  if (lacksGuard(own, rival)) {
    return {
      ...common,
      path: SELECTOR,
      problem: (name) =>
        `${where}, ${name(stage)} can win again and change nothing, and then ${name(other)} never plays`,
      advice: 'have it write a mark, such as an annotation, that its selector rules out, and write weight: 1',
    };
  }
  return {
    ...common,
    path: WEIGHT,
    problem: (name) => `${where}, ${name(other)} matches too and wins ${share}, as neither has a weight`,
    advice: 'write weight: 1',
  };
}
