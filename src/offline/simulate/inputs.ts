// What `simulate` plays: Stages, objects and schemas, from files or from a cluster.
import { read } from '../../admission/read.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import type { Finding } from '../../core/finding.ts';
import { quote } from '../../core/text/printable.ts';
import { stage as stageKind } from '../../kinds/stage/index.ts';
import { type JsonObject, textAt } from '../../kubernetes/json.ts';
import { resolveKind, type SchemaSources } from '../../kubernetes/resolve.ts';
import { readCrd } from '../../kubernetes/schema/from-crd.ts';
import type { ApiResource } from '../../kubernetes/schema/resource.ts';
import { kindOfObject } from '../../simulator/simulation.ts';
import { type Stage, stageOf } from '../../simulator/stage.ts';
import { auditKind } from '../audit.ts';
import { check, objectsAt } from '../check/check.ts';
import { inputsAt } from '../input/files.ts';
import { CRD, FileObject, kindOf } from '../input/objects.ts';
import type { Location } from '../input/source.ts';
import { Judge, type JudgeOptions } from '../judging.ts';
import { noticeAt, type Outcome } from '../outcome.ts';
import { isLive, loadFacts, readLive } from './live.ts';

export interface InputOptions extends JudgeOptions {
  /** The Stages and their CRDs. With no path, the Stages are the cluster's. */
  readonly paths: readonly string[];
  readonly exclude?: readonly string[] | undefined;
  /** Each is a path, or the `KIND/NAME` of an object in the cluster. */
  readonly objects?: readonly string[] | undefined;
  /** The namespace of a `KIND/NAME`. */
  readonly namespace?: string | undefined;
}

/** A Stage as it was written. */
export interface Manifest {
  readonly stage: Stage;
  readonly object: JsonObject;
  /** Absent for a Stage in a cluster. */
  readonly locate?: ((finding: Finding) => Location) | undefined;
}

export interface Inputs {
  readonly manifests: ReadonlyMap<Stage, Manifest>;
  readonly objects: readonly JsonObject[];
  readonly schemas: SchemaSources;
  /** What `check` says of the Stages, and what could not be read. */
  readonly outcomes: readonly Outcome[];
}

export async function readInputs(options: InputOptions): Promise<Inputs> {
  const reader = new Reader(options);
  await reader.readStages();
  for (const name of options.objects ?? [])
    await (isLive(name) ? reader.readLive(name) : reader.readFile(name));
  const { objects, crds, outcomes } = reader;
  const manifests = new Map([...reader.manifests.values()].map((manifest) => [manifest.stage, manifest]));
  const kinds = [...[...manifests.keys()].map(({ target }) => target), ...objects.map(kindOfObject)];
  const facts =
    options.cluster &&
    (await loadFacts(options.cluster, (known) => kinds.map((kind) => resolveKind(kind, { facts: known }))));
  return { manifests, objects, schemas: { facts, crds }, outcomes };
}

class Reader {
  /** By name. */
  readonly manifests = new Map<string, Manifest>();
  readonly objects: JsonObject[] = [];
  readonly crds: ApiResource[] = [];
  readonly outcomes: Outcome[] = [];
  readonly #options: InputOptions;

  constructor(options: InputOptions) {
    this.#options = options;
  }

  async readStages(): Promise<void> {
    const { paths, cluster } = this.#options;
    const outcomes = cluster && paths.length === 0 ? this.#stagesIn(cluster) : this.#stagesInFiles();
    for await (const outcome of outcomes) this.outcomes.push(outcome);
    if (this.manifests.size === 0) this.#fail('found no Stage to play');
  }

  #stagesInFiles(): AsyncIterable<Outcome> {
    const { paths, exclude, policy, cluster } = this.#options;
    const visit = (found: FileObject): void => {
      if (found.kind === CRD) this.crds.push(...readCrd(found.value));
      else if (kindOf(found) === stageKind) this.#addStage(withType(found), (one) => found.locate(one));
    };
    return check(inputsAt(paths, exclude), { policy, cluster, visit });
  }

  async *#stagesIn(cluster: Cluster): AsyncIterable<Outcome> {
    const judge = new Judge(this.#options);
    yield* auditKind(cluster, stageKind, judge, { visit: (object) => this.#addStage(object) });
    yield* judge.failures();
  }

  /** A Stage with mistakes is still played, without the fields that have the wrong type. */
  #addStage(object: JsonObject, locate?: Manifest['locate']): void {
    const stage = stageOf(read(stageKind, object).value, this.#options.policy.kwokVersion);
    const name = textAt(object, 'metadata', 'name') || `#${this.manifests.size}`;
    if (this.manifests.has(name))
      this.#note(`the later Stage ${quote(name)} replaces the earlier, as in a cluster`);
    this.manifests.set(name, { stage, object, locate });
  }

  async readFile(path: string): Promise<void> {
    const before = this.objects.length + this.outcomes.length;
    for await (const found of objectsAt([path])) {
      if (!(found instanceof FileObject)) this.outcomes.push(found);
      else if (found.kind === CRD) this.crds.push(...readCrd(found.value));
      else if (!found.kind || !found.apiVersion)
        this.outcomes.push(noticeAt(found.location, 'failure', 'an object needs apiVersion and kind'));
      else if (kindOf(found) !== stageKind) this.objects.push(withType(found));
    }
    if (this.objects.length + this.outcomes.length === before) this.#fail(`found no object in ${path}`);
  }

  async readLive(reference: string): Promise<void> {
    const { cluster, namespace } = this.#options;
    if (!cluster) {
      this.#fail(`${quote(reference)} is no file; for an object in a cluster, add --cluster`);
      return;
    }
    const object = await readLive(cluster, reference, namespace);
    if (object.apiVersion === 'v1' && object.kind === 'Pod' && !textAt(object, 'spec', 'nodeName')) {
      this.#note(
        `${reference} has no Node yet, and KWOK plays nothing on it until it has one; it is played as if it had`,
      );
    }
    this.objects.push(object);
  }

  #fail(message: string): void {
    this.outcomes.push({ type: 'failure', message });
  }

  #note(message: string): void {
    this.outcomes.push({ type: 'note', message });
  }
}

/** An item of a list may leave its type to the list. */
function withType({ apiVersion, kind, value }: FileObject): JsonObject {
  return { apiVersion, kind, ...value };
}
