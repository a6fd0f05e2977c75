// The lifecycle of a sample as a graph of plays, in which a loop leads back to where it began.
import { isDeepStrictEqual } from 'node:util';
import { spend } from '../../core/budget.ts';
import { printable } from '../../core/wording.ts';
import { at, changedKeys, isTerminating, type JsonObject, listAt, textAt } from '../../kubernetes/json.ts';
import type { End, Lifecycle, Play, State } from '../lifecycle.ts';
import { holds, type Requirement } from '../requirements/condition.ts';
import type { Sample } from '../samples/sample.ts';
import type { Stage } from '../stage.ts';

export interface Edge {
  readonly play: Play;
  readonly stage: Stage;
  readonly from: State;
  readonly to: State;
  readonly before: JsonObject;
  readonly after: JsonObject;
}

/** All that can follow a play before a user steps in. */
interface Future {
  readonly edges: readonly Edge[];
  readonly stages: ReadonlySet<Stage>;
  /** A cycle is no end. */
  readonly ends: ReadonlySet<End>;
}

export class Graph {
  readonly edges: Edge[] = [];
  readonly cycles: Edge[][];
  private readonly leaving = new Map<State, Edge[]>();
  /** The last play on the likeliest way to each state. */
  private readonly arriving = new Map<State, Edge | undefined>();

  constructor(
    readonly sample: Sample,
    readonly lifecycle: Lifecycle,
  ) {
    const closing = new Map(lifecycle.cycles.map(({ from, plays }) => [plays.at(-1), from]));
    for (const from of lifecycle.states) {
      const edges = [];
      for (const { play, to } of from.transitions) {
        const objects = { before: from.object, after: to.object };
        const edge = play && { play, stage: play.stage, from, to: closing.get(play) ?? to, ...objects };
        if (edge) edges.push(edge);
        if (!this.arriving.has(to)) this.arriving.set(to, edge ?? this.arriving.get(from));
      }
      this.leaving.set(from, edges);
      this.edges.push(...edges);
    }
    const edgeOf = new Map(this.edges.map((edge) => [edge.play, edge]));
    this.cycles = lifecycle.cycles.map(({ plays }) => plays.flatMap((play) => edgeOf.get(play) ?? []));
  }

  /** Its `status` was made up for a Stage that no other leads to, and has only what that Stage asks for. */
  get hasAssumedStatus(): boolean {
    return this.sample.assumed.some(({ reason }) => reason === 'status');
  }

  edgesFrom(state: State): readonly Edge[] {
    return this.leaving.get(state) ?? [];
  }

  /** The plays that led to a state, the latest first. */
  historyOf(state: State): Edge[] {
    const edges = [];
    for (let edge = this.arriving.get(state); edge; edge = this.arriving.get(edge.from)) edges.push(edge);
    spend(edges.length);
    return edges;
  }

  futureOf({ to }: Edge): Future {
    const states = new Set([to]);
    for (const state of states) for (const edge of this.edgesFrom(state)) states.add(edge.to);
    spend(states.size);
    const edges = [...states].flatMap((state) => this.edgesFrom(state));
    const last = [...states].filter((state) => this.edgesFrom(state).length === 0 && !isLoop(state));
    return {
      edges,
      stages: new Set(edges.map(({ stage }) => stage)),
      ends: new Set(last.map(({ end = 'settled' }) => end)),
    };
  }

  /** Such as `on a Pending Pod with bad-image=true`. */
  describe(object: JsonObject): string {
    const phase = isTerminating(object) ? 'terminating' : printable(textAt(object, 'status', 'phase'));
    const noun = `${phase} ${printable(this.sample.storage.resource.kind)}`.trim();
    const owner = textAt(listAt(object, 'metadata', 'ownerReferences')[0], 'kind');
    const selected = this.sample.assumed
      .filter(({ reason, path }) => reason !== 'status' && path[1] !== 'ownerReferences')
      .map(({ text }) => text);
    const details = selected.length > 0 ? ` with ${printable(selected.join(', '), 100)}` : '';
    return `on ${withArticle(noun)}${owner && ` of ${withArticle(printable(owner))}`}${details}`;
  }
}

function withArticle(noun: string): string {
  return `${/^[aeiou]/i.test(noun) ? 'an' : 'a'} ${noun}`;
}

/** The play makes the object meet a requirement that it did not meet before. */
export function satisfies({ before, after }: Edge, requirement: Requirement): boolean {
  return !holds(requirement, before) && holds(requirement, after);
}

export function changesNothing({ before, after, play, to }: Edge): boolean {
  return after === before && !play.failure && to.end !== 'deleted' && to.end !== 'unknown';
}

/** The fields that a play changed, two levels deep, such as `status.phase`. */
export function changedFields({ before, after }: Edge): string[] {
  return changedKeys(before, after)
    .flatMap((top) =>
      changedKeys(before[top], after[top])
        .filter((field) => !isDeepStrictEqual(at(before, top, field), at(after, top, field)))
        .map((field) => `${top}.${field}`),
    )
    .filter((field) => !BOOKKEEPING.includes(field));
}

const BOOKKEEPING = ['metadata.resourceVersion', 'metadata.generation'];

export function isLoop({ end, loops = false }: State): boolean {
  return end === 'loop' || loops;
}
