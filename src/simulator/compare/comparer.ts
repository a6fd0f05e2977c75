// Which samples a comparison plays, and which mistakes it looks for on each.
import { printable } from '../../core/wording.ts';
import type { JsonObject } from '../../kubernetes/json.ts';
import type { SchemaSources } from '../../kubernetes/resolve.ts';
import type { KwokVersion } from '../../kwok/releases.ts';
import { failed, unknown } from '../rules.ts';
import { givenSample } from '../samples/built-in.ts';
import type { PlayedSample } from '../samples/fill-in.ts';
import { MAX_SAMPLES } from '../samples/sampler.ts';
import { kindOfObject, Simulation } from '../simulation.ts';
import type { Stage, StageFinding } from '../stage.ts';
import type { Conflict } from './conflict.ts';
import { hotLoops, overwrites, revivals } from './cycles.ts';
import { failures, type Succeeds } from './failures.ts';
import { keptFinalizers } from './finalizers.ts';
import { Graph } from './graph.ts';
import { holds } from './holds.ts';
import { nearMisses } from './near-misses.ts';
import { pairSamples } from './pairs.ts';
import { matchesMissingStatus } from './selectors.ts';
import { starvations } from './starvation.ts';
import { ties } from './ties.ts';

export interface ComparerOptions {
  readonly sources: SchemaSources;
  readonly kwokVersion: KwokVersion;
  /** Stored objects to play on, besides the samples. */
  readonly objects?: readonly JsonObject[] | undefined;
  /** Conflicts that involve no judged Stage are not wanted, so the costlier ones are not looked for. */
  readonly isJudged: (stage: Stage) => boolean;
}

/** A fixed clock, so that a set gets the same findings whenever it is compared. */
const NOW = Date.UTC(2026, 0);

/** A run that repeats a Stage for this many plays is a loop. */
const LOOP_AFTER = 60;

export class Comparer {
  unfinished: string | undefined;
  private failedMatch: StageFinding | undefined;
  private readonly simulation: Simulation;

  constructor(
    private readonly stages: readonly Stage[],
    private readonly options: ComparerOptions,
  ) {
    const { sources, kwokVersion } = options;
    this.simulation = new Simulation(stages, sources, {
      now: NOW,
      kwokVersion,
      deleteWhenSettled: true,
      loopAfter: LOOP_AFTER,
    });
  }

  *conflicts(): Iterable<Conflict> {
    const { isJudged } = this.options;
    const graphs: Graph[] = [];
    for (const played of this.playAll()) {
      const graph = this.graphOf(played);
      graphs.push(graph);
      yield* credible(
        graph,
        revivals(graph),
        overwrites(graph),
        ties(graph),
        hotLoops(graph, this.stages),
        holds(graph),
      );
      yield* credible(graph, failures(graph, this.succeeds), keptFinalizers(graph, this.stages));
    }
    if (this.simulation.leftWithoutSample.length > 0)
      this.unfinished ??= `the Stages need over ${MAX_SAMPLES} samples`;
    if (this.failedMatch && graphs.every(({ edges }) => edges.length === 0))
      this.unfinished ??= `${fieldOf(this.failedMatch)} fails, which stops every Stage`;
    // These rest on what happened in no run.
    if (!this.unfinished) yield* [...starvations(graphs), ...nearMisses(graphs, this.stages, isJudged)];
    for (const sample of pairSamples(graphs, isJudged)) {
      const graph = this.graphOf(this.simulation.playSample(sample));
      yield* credible(graph, overwrites(graph), ties(graph));
    }
  }

  private *playAll(): Iterable<PlayedSample> {
    yield* this.simulation.playSamples({ skipsIdle: true });
    for (const object of this.options.objects ?? []) {
      const sample = givenSample(object, this.simulation.storageOf(kindOfObject(object)));
      yield { sample, result: this.simulation.play(object) };
    }
  }

  private graphOf({ sample, result }: PlayedSample): Graph {
    for (const found of result.findings) {
      if (found.finding.rule === unknown)
        this.unfinished ??= `${fieldOf(found)} is too costly to play, or is not modelled`;
      if (found.finding.rule === failed && found.finding.path.segments()[1] === 'selector')
        this.failedMatch ??= found;
    }
    return new Graph(sample, result.lifecycle);
  }

  private readonly succeeds: Succeeds = (stage, object) => {
    const { sources, kwokVersion } = this.options;
    const unconditional = { ...stage, terms: [] };
    const { lifecycle } = new Simulation([unconditional], sources, {
      now: NOW,
      kwokVersion,
      maxPlays: 1,
    }).play(object);
    return lifecycle.start.transitions.some(({ play, to }) => play && !play.failure && to.end !== 'unknown');
  };
}

function fieldOf({ stage, finding }: StageFinding): string {
  return `${finding.path.toString()} of ${printable(stage.name)}`;
}

/** Leaves out what is true only because a made-up status is nearly empty. */
function credible(graph: Graph, ...found: Iterable<Conflict>[]): Conflict[] {
  return found
    .flatMap((conflicts) => [...conflicts])
    .filter(({ stage, others }) => !graph.hasAssumedStatus || ![stage, ...others].some(matchesMissingStatus));
}
