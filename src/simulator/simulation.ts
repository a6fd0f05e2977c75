// A set of Stages, played on one object after another. No object sees another.
import { Path } from '../core/path.ts';
import { remembered } from '../core/remembered.ts';
import { type JsonObject, stringify, textAt } from '../kubernetes/json.ts';
import { resolveKind, type SchemaSources } from '../kubernetes/resolve.ts';
import { openKind } from '../kubernetes/schema/built-in.ts';
import { type ApiResource, apiVersionOf, type KindReference } from '../kubernetes/schema/resource.ts';
import type { DroppedField } from '../kubernetes/storage/decode.ts';
import { Storage } from '../kubernetes/storage/storage.ts';
import { SELECTOR } from '../kwok/stage.ts';
import { targetOf } from '../kwok/target.ts';
import { Coverage } from './coverage.ts';
import { Exploration } from './explore.ts';
import { hotLoops, leftTerminating } from './findings.ts';
import { type Lifecycle, type PlayOptions, type Run, runsOf } from './lifecycle.ts';
import { Limits } from './limits.ts';
import { unknown } from './rules.ts';
import { type PlayedSample, playFilledIn } from './samples/fill-in.ts';
import type { Sample } from './samples/sample.ts';
import { MAX_SAMPLES, Sampler, type SamplerOptions } from './samples/sampler.ts';
import { controllersOf, impliesStatusSubresource, type Stage, type StageFinding } from './stage.ts';

/** What became of one object. */
export interface Result {
  /** As it was first stored. */
  readonly object: JsonObject;
  readonly lifecycle: Lifecycle;
  readonly runs: readonly Run[];
  /** Only the findings that no earlier object had. */
  readonly findings: readonly StageFinding[];
  /** The fields of the given object that its kind does not have. */
  readonly dropped: readonly DroppedField[];
}

export class Simulation {
  readonly coverage: Coverage;
  private readonly stores = new Map<string, Storage>();
  private readonly stagesOf = new Map<Storage, Stage[]>();
  private readonly reported = new Set<string>();
  /** For each kind that reached the limit on samples, the first Stage that got none. */
  readonly leftWithoutSample: Stage[] = [];
  private objects = 0;
  private objectsOverLimit = 0;

  constructor(
    private readonly stages: readonly Stage[],
    private readonly schemas: SchemaSources,
    private readonly options: PlayOptions,
  ) {
    this.coverage = new Coverage(stages);
    for (const stage of stages.filter(({ target }) => target.kind !== ''))
      remembered(this.stagesOf, this.storageOf(stage.target), () => []).push(stage);
  }

  /** Plays the built-in samples of each kind, and then one that fits each Stage which has not played yet. */
  *playSamples(options?: SamplerOptions): Iterable<PlayedSample> {
    this.coverage.isOfSamples = true;
    for (const [storage, stages] of this.stagesOf) {
      yield* new Sampler(storage, stages, {
        play: (sample) => this.playSample(sample),
        hasPlayed: (stage) => this.coverage.hasPlayed(stage),
        stopAt: (stage) => this.leftWithoutSample.push(stage),
      }).play(options);
    }
  }

  /** The sample that comes back may have more filled in than the one that was given. */
  playSample(given: Sample): PlayedSample {
    const { sample, result } = playFilledIn(given, (one) => ({
      sample: one,
      result: this.explore(one.object),
    }));
    return { sample, result: this.record(result) };
  }

  /** Throws if the API server could not read the object. */
  play(written: JsonObject): Result {
    return this.record(this.explore(written));
  }

  /** What can be said only once every object has been played. */
  *finalFindings(): Iterable<StageFinding> {
    const limit = `got no sample, since its kind has reached the limit of ${MAX_SAMPLES}; give objects with --object`;
    for (const stage of this.leftWithoutSample) yield { stage, finding: unknown.at(SELECTOR, limit) };
  }

  /** Plays an object, and leaves it out of the coverage and of what was reported. */
  private explore(written: JsonObject): Result {
    const own = this.storageOf(kindOfObject(written));
    const uid = `00000000-0000-4000-8000-${String(this.objects + 1).padStart(12, '0')}`;
    const { object, dropped = [] } = own.create(written, uid, this.options.now);
    const findings: StageFinding[] = [];
    const reported = new Set<string>();
    const report = ({ stage, finding }: StageFinding): void => {
      if (isNew({ stage, finding }, reported)) findings.push({ stage, finding });
    };
    const limits = new Limits(this.objectsOverLimit);
    const stores = { own, schemas: this.schemas, of: (other: KindReference) => this.storageOf(other) };
    const stages = this.stagesOf.get(own) ?? [];
    const controllers = controllersOf(stages);
    const lifecycle = new Exploration(object, {
      ...this.options,
      controllers,
      stores,
      limits,
      random: seededRandom(),
      report,
    });
    const runs = runsOf(lifecycle);
    for (const found of hotLoops(lifecycle)) report(found);
    for (const run of runs) for (const found of leftTerminating(run, own, stages)) report(found);
    if (limits.isReached) this.objectsOverLimit++;
    return { object, lifecycle, runs, findings, dropped };
  }

  private record(result: Result): Result {
    this.objects++;
    this.coverage.add(result.lifecycle, this.stagesOf.get(this.storageOf(kindOfObject(result.object))) ?? []);
    return { ...result, findings: result.findings.filter((found) => isNew(found, this.reported)) };
  }

  storageOf(reference: KindReference): Storage {
    const resource = resolveKind(reference, this.schemas) ?? schemaless(reference, this.stages);
    const key = `${apiVersionOf(resource)} ${resource.kind.toLowerCase()}`;
    return remembered(this.stores, key, () => new Storage(resource));
  }
}

/** One finding for each rule and place, however many plays and objects run into it. */
function isNew({ stage, finding }: StageFinding, reported: Set<string>): boolean {
  const { rule, path, span, subject, certainty } = finding;
  // A limit on a whole object is reported once, whichever Stage it happens to stop.
  const place = rule === unknown && path === Path.spec ? '' : `${stage.name} ${path.pointer()}`;
  const key = stringify([rule.id, certainty, place, span?.start ?? subject]);
  return reported.size < reported.add(key).size;
}

export function kindOfObject(object: JsonObject): KindReference {
  return targetOf({ apiGroup: textAt(object, 'apiVersion'), kind: textAt(object, 'kind') });
}

/** A kind of which nothing is known takes any field. */
function schemaless({ group, version, kind }: KindReference, stages: readonly Stage[]): ApiResource {
  const own = stages.filter(
    ({ target }) => target.group === group && target.kind.toLowerCase() === kind.toLowerCase(),
  );
  const subresources = impliesStatusSubresource(own) ? ['status'] : [];
  const names = { resource: '', singular: '', shortNames: [] };
  return { group, version, kind, ...names, subresources, namespaced: true, schema: openKind() };
}

/** Lehmer's generator, with the constants of MINSTD. */
function seededRandom(): () => number {
  let state = 20_260_101;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
