// Plays a set of Stages on samples, and finds what they do to each other.
import { type Allowance, Budget, BudgetExceeded, withBudget } from '../../core/budget.ts';
import { printable } from '../../core/wording.ts';
import type { JsonObject } from '../../kubernetes/json.ts';
import type { SchemaSources } from '../../kubernetes/resolve.ts';
import type { KwokVersion } from '../../kwok/releases.ts';
import { failed, unknown } from '../rules.ts';
import type { PlayedSample } from '../samples/fill-in.ts';
import { fit, type Sample } from '../samples/sample.ts';
import { MAX_SAMPLES } from '../samples/sampler.ts';
import { Simulation } from '../simulation.ts';
import type { Stage, StageFinding } from '../stage.ts';
import type { Conflict } from './conflict.ts';
import { hotLoops, overwrites, revivals } from './cycles.ts';
import { failures, type Succeeds } from './failures.ts';
import { keptFinalizers } from './finalizers.ts';
import { changedFields, Graph } from './graph.ts';
import { holds } from './holds.ts';
import { nearMisses } from './near-misses.ts';
import { matchesMissingStatus } from './selectors.ts';
import { starvations } from './starvation.ts';
import { ties } from './ties.ts';

export interface CompareOptions {
  readonly sources: SchemaSources;
  readonly kwokVersion: KwokVersion;
  readonly allowance: Allowance;
  /** Stored objects to play on, besides the samples. */
  readonly objects?: readonly JsonObject[] | undefined;
  /** No sample is made for two Stages of which neither is judged. */
  readonly isJudged: (stage: Stage) => boolean;
}

export interface Comparison {
  readonly conflicts: readonly Conflict[];
  /** Why some runs could not be followed, if any could not. */
  readonly unfinished: string | undefined;
}

/** A fixed clock, so that a set gets the same findings whenever it is compared. */
const NOW = Date.UTC(2026, 0);

/** A run that repeats a Stage for this many plays is a loop. */
const LOOP_AFTER = 60;

/** Samples that fit two Stages. Their number grows with the square of the Stages'. */
const MAX_PAIRS = 30;

/** The Stages are all for one kind. */
export function compare(stages: readonly Stage[], options: CompareOptions): Comparison {
  // All that a Stage can do to itself is to loop with no delay.
  if (stages.length === 1 && stages[0]?.spec.delay?.durationMilliseconds)
    return { conflicts: [], unfinished: undefined };
  const conflicts = new Map<string, Conflict>();
  const comparer = new Comparer(stages, options);
  try {
    withBudget(new Budget(options.allowance), () => {
      // Two Stages often go wrong in several ways for one cause, so only the first is kept.
      for (const conflict of comparer.conflicts()) {
        const key = [conflict.stage, ...conflict.others]
          .map((stage) => stages.indexOf(stage))
          .sort()
          .join();
        if (!conflicts.has(key)) conflicts.set(key, conflict);
      }
    });
  } catch (error) {
    if (!(error instanceof BudgetExceeded)) throw error;
    comparer.unfinished = `playing ${stages.length} Stages went past ${error.message}`;
  }
  return { conflicts: [...conflicts.values()], unfinished: comparer.unfinished };
}

class Comparer {
  unfinished: string | undefined;
  private failedMatch: StageFinding | undefined;
  private readonly simulation: Simulation;

  constructor(
    private readonly stages: readonly Stage[],
    private readonly options: CompareOptions,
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
    if (!this.unfinished) yield* [...starvations(graphs), ...nearMisses(graphs, this.stages)];
    for (const sample of pairSamples(graphs, this.options)) {
      const graph = this.graphOf(this.simulation.playSample(sample));
      yield* credible(graph, overwrites(graph), ties(graph));
    }
  }

  private *playAll(): Iterable<PlayedSample> {
    let first: Sample | undefined;
    for (const played of this.simulation.playSamples()) {
      first ??= played.sample;
      yield played;
    }
    for (const object of this.options.objects ?? [])
      if (first) yield { sample: { ...first, object, assumed: [] }, result: this.simulation.play(object) };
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
    const unconditional = { ...stage, spec: { ...stage.spec, selector: {} } };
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

/** A sample that fits both, for each two Stages that write the same field and have not matched on one sample. */
function pairSamples(graphs: readonly Graph[], { isJudged }: CompareOptions): Sample[] {
  const players = new Map<Stage, { sample: Sample; fields: Set<string>; met: Set<Stage> }>();
  for (const graph of graphs.filter(({ hasAssumedStatus }) => !hasAssumedStatus)) {
    const matched = graph.lifecycle.states.flatMap((state) => state.matched ?? []);
    for (const edge of graph.edges) {
      const player = players.get(edge.stage) ?? { sample: graph.sample, fields: new Set(), met: new Set() };
      players.set(edge.stage, player);
      for (const field of changedFields(edge)) player.fields.add(field);
      for (const { stage } of matched) player.met.add(stage);
    }
  }
  const samples = new Map<string, Sample>();
  const all = [...players];
  for (const [index, [stage, { sample, fields, met }]] of all.entries()) {
    for (const [other, player] of all.slice(index + 1)) {
      if (samples.size >= MAX_PAIRS || met.has(other) || player.met.has(stage)) continue;
      if (!isJudged(stage) && !isJudged(other)) continue;
      const both = [...fields].some((field) => player.fields.has(field)) && fit(sample, [stage, other]);
      if (both && both.object !== sample.object) samples.set(both.description, both);
    }
  }
  return [...samples.values()];
}
