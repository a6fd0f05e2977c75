// Chooses the samples of one kind. Each is played before the next is made, so only a Stage that needs one gets one.
import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, textAt, withFields, withMetadata } from '../../kubernetes/json.ts';
import { fill } from '../../kubernetes/storage/defaults.ts';
import type { Storage } from '../../kubernetes/storage/storage.ts';
import { alternativesOf, holds, joined, type Requirement } from '../requirements/condition.ts';
import { requirementsOf } from '../requirements/index.ts';
import { type Stage, wordsWrittenBy } from '../stage.ts';
import { builtInSamples, startedStatus } from './built-in.ts';
import type { PlayedSample } from './fill-in.ts';
import { hintsOf } from './hints.ts';
import { assume, fit, isLabelOrAnnotation, isSettable, type Sample, withDefaults } from './sample.ts';

/** For one kind. Every Stage is tried on every sample, so the time grows with the square of their number. */
export const MAX_SAMPLES = 100;

/** How many states of a sample are searched for a `status` that a Stage waits for. */
const MAX_STATES = 100;

/** What the sampler needs of the simulation. */
interface Host {
  play(sample: Sample): PlayedSample;
  hasPlayed(stage: Stage): boolean;
  /** The limit on samples was reached before this Stage got one. */
  stopAt(stage: Stage): void;
}

export interface SamplerOptions {
  /** Leaves out a built-in sample that no Stage can match, since each asks for a label or a field that it lacks. */
  readonly skipsIdle?: boolean;
}

/** A sample as it was before anything was filled in, and the states that it went through. */
interface History {
  readonly sample: Sample;
  readonly states: readonly JsonObject[];
}

export class Sampler {
  private readonly histories: History[] = [];
  private readonly builtIn: Sample[];

  constructor(
    storage: Storage,
    private readonly stages: readonly Stage[],
    private readonly host: Host,
  ) {
    this.builtIn = builtInSamples(storage);
  }

  *play({ skipsIdle = false }: SamplerOptions = {}): Iterable<PlayedSample> {
    for (const sample of this.builtIn) if (!skipsIdle || !this.isIdle(sample)) yield this.playOne(sample);
    const stages = inLikelyOrder(
      this.stages.filter((stage) => stage.spec.selector && !this.host.hasPlayed(stage)),
      this.stages,
    );
    // From the least that is assumed to the most.
    for (const method of ['fitted', 'ledThere', 'withHints', 'withStatus'] as const) {
      for (const stage of stages) {
        if (this.host.hasPlayed(stage)) continue;
        for (const sample of this[method](stage).filter((made) => !this.historyOf(made))) {
          if (this.histories.length === MAX_SAMPLES) {
            this.host.stopAt(stage);
            return;
          }
          yield this.playOne(sample);
        }
      }
    }
  }

  private isIdle({ object, storage }: Sample): boolean {
    const stored = withDefaults(object, storage);
    const isUnmet = (requirement: Requirement): boolean =>
      isSettable(requirement.path) && !holds(requirement, stored);
    return this.stages.every((stage) => requirementsOf(stage).plain.some(isUnmet));
  }

  private historyOf({ object }: Sample): History | undefined {
    return this.histories.find(({ sample }) => isDeepStrictEqual(sample.object, object));
  }

  private playOne(sample: Sample): PlayedSample {
    const played = this.host.play(this.named(sample));
    const states = played.result.lifecycle.states.slice(0, MAX_STATES).map(({ object }) => object);
    this.histories.push({ sample, states });
    return played;
  }

  /** A copy gets a name of its own, unless a selector may depend on the name. */
  private named(sample: Sample): Sample {
    const copies = this.histories.filter((earlier) => earlier.sample.origin === sample.origin).length;
    const asked = sample.stages.flatMap((stage) => waysOf(stage).flat());
    if (copies === 0 || asked.some(({ path }) => path[0] === 'metadata' && path[1] === 'name')) return sample;
    const name = `${textAt(sample.object, 'metadata', 'name')}-${copies + 1}`;
    return { ...sample, object: withMetadata(sample.object, { name }) };
  }

  /** The built-in sample that needs the least change, and any other that only needs labels or annotations. */
  private fitted(stage: Stage): Sample[] {
    const ways = waysOf(stage).map((way) => way.filter(({ path }) => isSettable(path)));
    if (ways.some((way) => this.isWritten(way))) return [];
    return this.fits(stage).filter(
      ({ assumed }, index) => index === 0 || assumed.every(({ path }) => isLabelOrAnnotation(path)),
    );
  }

  /** What a Stage writes, such as a finalizer, is left to that Stage. */
  private isWritten(way: readonly Requirement[]): boolean {
    return this.histories.some(
      ({ states }) => !meets(states[0], way) && states.some((state) => meets(state, way)),
    );
  }

  private withHints(stage: Stage): Sample[] {
    const hints = hintsOf(stage).filter((hint) => !this.isWritten([hint]));
    const [own] = hints.length > 0 ? this.fits(stage) : [];
    const sample = own && assume(own, hints, 'read');
    return sample ? [sample] : [];
  }

  private fits(stage: Stage): Sample[] {
    return this.builtIn
      .flatMap((sample) => fit(sample, [stage]) ?? [])
      .sort((a, b) => a.assumed.length - b.assumed.length);
  }

  /** An earlier sample that other Stages led to the `status` that this one waits for, changed to fit it too. */
  private ledThere(stage: Stage): Sample[] {
    const history = this.leadingTo(stage);
    const isOwn = !history || history.sample.stages.length === 0 || history.sample.stages.includes(stage);
    const sample = isOwn ? undefined : fit(history.sample, [stage]);
    return sample ? [sample] : [];
  }

  private leadingTo(stage: Stage): History | undefined {
    const ways = waysOf(stage).map(ofStatus);
    return this.histories.find(({ states }) => states.some((state) => ways.some((way) => meets(state, way))));
  }

  /** The Stage's own sample, with a `status` that no Stage leads to. */
  private withStatus(stage: Stage): Sample[] {
    const history = this.leadingTo(stage);
    if (history)
      return history.sample.assumed.some(({ reason }) => reason === 'status') ? this.ledThere(stage) : [];
    const [sample] = this.fits(stage);
    if (!sample) return [];
    const own = this.historyOf(sample);
    for (const way of waysOf(stage).map(ofStatus)) {
      // The rest of the status is what the Stages left, so that those that have had their turn do not play again.
      const held = (state: JsonObject): number => way.filter((one) => holds(one, state)).length;
      const nearest = own?.states.toSorted((a, b) => held(a) - held(b)).at(-1);
      const left = withFields(sample.object, { status: nearest?.status });
      const hasStarted =
        stage.target.typed === 'Pod' && !meets({ status: { phase: 'Pending' } }, way.filter(isOfPhase));
      const object = hasStarted ? fill(left, { status: startedStatus(left) }) : left;
      const assumed = assume({ ...sample, object }, way, 'status');
      if (assumed) return [assumed];
    }
    return [];
  }
}

function waysOf(stage: Stage): Requirement[][] {
  return alternativesOf(requirementsOf(stage).condition);
}

function ofStatus(way: readonly Requirement[]): Requirement[] {
  return way.filter(({ path }) => path[0] === 'status');
}

function isOfPhase({ path }: Requirement): boolean {
  return path[1] === 'phase';
}

function meets(object: JsonObject | undefined, way: readonly Requirement[]): boolean {
  return holds(joined('all', way), object);
}

/**
 * A Stage that asks for a word which some Stage writes comes last, since the sample of that one may reach it. Among
 * the rest, a general Stage comes before a narrower one that may override it.
 */
function inLikelyOrder(stages: Stage[], all: readonly Stage[]): Stage[] {
  if (stages.length < 2) return stages;
  const written = new Set(all.flatMap((stage) => [...wordsWrittenBy(stage)]));
  const ranked = stages.map((stage) => {
    const asked = requirementsOf(stage).plain.filter(({ negated }) => !negated);
    const isWritten = ({ path, values }: Requirement): boolean =>
      [path.at(-1), ...values.slice(0, 1)].every((word) => typeof word !== 'string' || written.has(word));
    return { stage, follows: Number(asked.some(isWritten)), size: asked.length };
  });
  return ranked.sort((a, b) => a.follows - b.follows || a.size - b.size).map(({ stage }) => stage);
}
