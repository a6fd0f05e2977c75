// A set of Stages, played on one object after another. Each object has a world of its own.
import { Budget, withBudget } from '../budget/budget.ts';
import { Path } from '../findings/path.ts';
import { runJq } from '../kwok/runtime/jq.ts';
import { targetOf } from '../kwok/target.ts';
import { openKind } from '../schema/built-in.ts';
import { type ApiResource, apiVersionOf, type KindReference } from '../schema/resource.ts';
import { printable } from '../text/printable.ts';
import { Exploration, type Options } from './explore.ts';
import { hotLoops, leftTerminating } from './findings.ts';
import { type JsonObject, textAt } from './json.ts';
import { type Lifecycle, type Run, runsOf } from './lifecycle.ts';
import { Limits, PER_PLAY } from './limits.ts';
import type { Candidate, Mismatch } from './match.ts';
import { starved } from './rules.ts';
import { type Sample, samplesOf } from './samples.ts';
import type { Stage, StageFinding } from './stage.ts';
import type { DroppedField } from './storage/decode.ts';
import { show } from './storage/rejection.ts';
import { Storage } from './storage/storage.ts';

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

export interface Unplayed {
  readonly stage: string;
  readonly why: string;
}

export class Simulation {
  readonly #stores = new Map<string, Storage>();
  readonly #stagesOf = new Map<Storage, Stage[]>();
  readonly #played = new Set<Stage>();
  readonly #tried = new Set<Storage>();
  readonly #losers = new Map<Stage, { loser: Candidate; winner: Candidate }>();
  readonly #nearest = new Map<Stage, Mismatch>();
  readonly #reported = new Set<string>();
  #objects = 0;
  #objectsOverLimit = 0;

  constructor(
    private readonly stages: readonly Stage[],
    private readonly options: SimulationOptions,
  ) {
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
    [...hotLoops(lifecycle), ...runs.flatMap((run) => [...leftTerminating(run, own)])].forEach(report);
    if (limits.isReached) this.#objectsOverLimit++;
    this.#tried.add(own);
    this.#remember(lifecycle);
    return { object, lifecycle, runs, findings, dropped };
  }

  /** Once every object is played: the Stages that only ever lost, for want of a weight. */
  *starved(): Iterable<StageFinding> {
    for (const [stage, { loser, winner }] of this.#losers) {
      // A weight that is written as 0 beside a `weightFrom` keeps a Stage for the objects that ask for it.
      const isMeant = stage.spec.weight !== undefined && stage.spec.weightFrom;
      if (this.#played.has(stage) || loser.weight !== 0 || isMeant) continue;
      const message = `it matches but never wins: its weight is 0, and that of ${printable(winner.stage.name)} is ${winner.weight ?? 0}; give it a weight`;
      yield { stage, finding: starved.at(Path.spec.child('weight'), message) };
    }
  }

  unplayed(): Unplayed[] {
    const unplayed = this.stages.filter((stage) => !this.#played.has(stage));
    return unplayed.map((stage) => ({ stage: stage.name, why: this.#whyNot(stage) }));
  }

  #whyNot(stage: Stage): string {
    if (stage.target.kind === '') return 'it names no kind';
    const storage = this.#storageOf(stage.target);
    const { resource } = storage;
    if (!this.#tried.has(storage))
      return printable(`no object is a ${resource.kind} of ${apiVersionOf(resource)}`, 200);
    const lost = this.#losers.get(stage);
    if (lost)
      return `it matches, but its weight is ${lost.loser.weight ?? 'unusable'}, so ${printable(lost.winner.stage.name)} wins`;
    const why = this.#nearest.get(stage)?.why() ?? 'no run got as far as playing it';
    return `${why}${why === '.metadata.deletionTimestamp does not exist' && !this.options.delete ? '; try --delete' : ''}`;
  }

  #remember({ states, losers, nearest }: Lifecycle): void {
    for (const { transitions } of states)
      for (const { play } of transitions) if (play) this.#played.add(play.stage);
    for (const [stage, lost] of losers) this.#losers.set(stage, lost);
    for (const [stage, mismatch] of nearest) {
      if (mismatch.held > (this.#nearest.get(stage)?.held ?? -1)) this.#nearest.set(stage, mismatch);
    }
  }

  /** One finding for each rule and place, however many plays and objects run into it. */
  #isNew({ stage, finding }: StageFinding): boolean {
    const { rule, path, details } = finding;
    const key = [
      rule.id,
      stage?.name ?? this.#objects,
      path.pointer(),
      details.code?.offset ?? finding.message,
    ].join('\n');
    return !this.#reported.has(key) && Boolean(this.#reported.add(key));
  }

  #unmet(object: JsonObject): Unmet[] {
    return (this.options.expect ?? []).flatMap((expect) => {
      const result = withBudget(new Budget(PER_PLAY), () => runJq(expect, object, this.options.now));
      if (!result.ok) return [{ expect, found: `an error: ${result.problem.message}` }];
      const wrong = result.value.findIndex((value) => value === false || value === null);
      return wrong === -1 && result.value.length > 0 ? [] : [{ expect, found: show(result.value[wrong]) }];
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
