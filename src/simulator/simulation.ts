// A set of Stages, played on one object after another. Each object has a world of its own.
import { Budget, withBudget } from '../core/budget.ts';
import { Path } from '../core/path.ts';
import { runJq } from '../kwok/runtime/jq.ts';
import { targetOf } from '../kwok/target.ts';
import { openKind } from '../kubernetes/schema/built-in.ts';
import { type ApiResource, apiVersionOf, type KindReference } from '../kubernetes/schema/resource.ts';
import { messageOf } from '../core/text/phrases.ts';
import { printable, quote } from '../core/text/printable.ts';
import { Coverage } from './coverage.ts';
import { Exploration, type Options } from './explore.ts';
import { hotLoops, leftTerminating } from './findings.ts';
import { type JsonObject, textAt } from '../kubernetes/json.ts';
import { type Lifecycle, type Run, runsOf } from './lifecycle.ts';
import { Limits, PER_PLAY } from './limits.ts';
import { unknown } from './rules.ts';
import { type Sample, samplesOf } from './samples.ts';
import type { Stage, StageFinding } from './stage.ts';
import type { DroppedField } from '../kubernetes/storage/decode.ts';
import { show } from '../kubernetes/storage/rejection.ts';
import { Storage } from '../kubernetes/storage/storage.ts';

export interface SimulationOptions extends Options {
  readonly resolve: (kind: KindReference) => ApiResource | undefined;
  /** jq programs that must be true of the last state of every run. */
  readonly expect?: readonly string[] | undefined;
}

/** What became of one object. */
export interface Result {
  /** As it was first stored. */
  readonly object: JsonObject;
  readonly lifecycle: Lifecycle;
  readonly runs: readonly (Run & { readonly unmet: readonly Unmet[] })[];
  /** Those that no earlier object had. */
  readonly findings: readonly StageFinding[];
  /** The fields that it came with, and that its kind does not have. */
  readonly dropped: readonly DroppedField[];
}

export interface Unmet {
  readonly expect: string;
  readonly found: string;
}

export class Simulation {
  readonly coverage: Coverage;
  readonly #stores = new Map<string, Storage>();
  readonly #stagesOf = new Map<Storage, Stage[]>();
  readonly #reported = new Set<string>();
  #objects = 0;
  #objectsOverLimit = 0;

  constructor(
    stages: readonly Stage[],
    private readonly options: SimulationOptions,
  ) {
    this.coverage = new Coverage(stages);
    for (const stage of stages.filter(({ target }) => target.kind !== '')) {
      const storage = this.#storageOf(stage.target);
      if (!this.#stagesOf.get(storage)?.push(stage)) this.#stagesOf.set(storage, [stage]);
    }
  }

  samples(): Sample[] {
    return [...this.#stagesOf].flatMap(([{ resource }, stages]) => samplesOf(resource, stages));
  }

  /** Throws if the API server could not read the object. */
  play(written: JsonObject): Result {
    const own = this.#storageOf(kindOfObject(written));
    const uid = `00000000-0000-4000-8000-${String(++this.#objects).padStart(12, '0')}`;
    const { object, dropped = [] } = own.create(written, uid, this.options.now);
    const findings: StageFinding[] = [];
    const report = ({ stage, finding }: StageFinding): void => {
      if (this.#isNew({ stage, finding })) findings.push({ stage, finding });
    };
    const limits = new Limits(this.#objectsOverLimit);
    const stores = { own, of: (other: KindReference) => this.#storageOf(other) };
    const world = { stages: this.#stagesOf.get(own) ?? [], stores, limits, random: seededRandom(), report };
    const lifecycle = new Exploration(object, world, this.options);
    const runs = runsOf(lifecycle).map((run) => ({ ...run, unmet: this.#unmet(run.last.object) }));
    [...hotLoops(lifecycle), ...runs.flatMap((run) => [...leftTerminating(run, own, world.stages)])].forEach(
      report,
    );
    if (limits.isReached) this.#objectsOverLimit++;
    this.coverage.add(lifecycle, world.stages);
    return { object, lifecycle, runs, findings, dropped };
  }

  /** One finding for each rule and place, however many plays and objects run into it. */
  #isNew({ stage, finding }: StageFinding): boolean {
    const { rule, path, span, certainty } = finding;
    // A limit on a whole object stops whichever Stage comes next.
    const place = rule === unknown && path === Path.spec ? '' : `${stage.name} ${path.pointer()}`;
    const key = [rule.id, certainty, place, span?.start ?? finding.message].join();
    return this.#reported.size < this.#reported.add(key).size;
  }

  #unmet(object: JsonObject): Unmet[] {
    return (this.options.expect ?? []).flatMap((expect) => {
      let result;
      try {
        result = withBudget(new Budget(PER_PLAY), () => runJq(expect, object, this.options.now));
      } catch (error) {
        throw new Error(`cannot judge --expect ${quote(expect)}: ${messageOf(error)}`, { cause: error });
      }
      if (!result.ok) return { expect, found: `an error (${printable(result.problem.message, 200)})` };
      const wrong = result.value.findIndex((value) => value === false || value === null);
      return wrong === -1 && result.value.length > 0 ? [] : { expect, found: show(result.value[wrong]) };
    });
  }

  #storageOf(reference: KindReference): Storage {
    const resource = this.options.resolve(reference) ?? schemaless(reference);
    const key = `${apiVersionOf(resource)} ${resource.kind.toLowerCase()}`;
    const storage = this.#stores.get(key) ?? new Storage(resource);
    this.#stores.set(key, storage);
    return storage;
  }
}

export function kindOfObject(object: JsonObject): KindReference {
  return targetOf({ apiGroup: textAt(object, 'apiVersion'), kind: textAt(object, 'kind') });
}

/** A kind of which nothing is known takes any field, and has a status subresource. */
function schemaless({ group, version, kind }: KindReference): ApiResource {
  const names = { resource: '', singular: '', shortNames: [] };
  return { group, version, kind, ...names, subresources: ['status'], namespaced: true, schema: openKind() };
}

/** Lehmer's generator, with the constants of MINSTD. */
function seededRandom(): () => number {
  let state = 20_260_101;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
