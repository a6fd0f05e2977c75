// What `simulate` plays: Stages, objects and schemas, from files or from a cluster.
import { read } from '../../admission/read.ts';
import { Verdict } from '../../admission/verdict.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import type { Finding } from '../../core/finding.ts';
import { quote } from '../../core/wording.ts';
import { stage as stageKind } from '../../kinds/stage/index.ts';
import type { ClusterFacts } from '../../kubernetes/facts.ts';
import { type JsonObject, textAt } from '../../kubernetes/json.ts';
import { resolveKind } from '../../kubernetes/resolve.ts';
import { readCrd } from '../../kubernetes/schema/from-crd.ts';
import type { ApiResource } from '../../kubernetes/schema/resource.ts';
import { kindOfObject } from '../../simulator/simulation.ts';
import { type Stage, type StageFinding, stageOf } from '../../simulator/stage.ts';
import { auditKind } from '../audit.ts';
import { check, objectsAt } from '../check/check.ts';
import { inputsAt } from '../input/files.ts';
import { CRD, FileObject, kindOf } from '../input/objects.ts';
import type { Location } from '../input/source.ts';
import { Judge, type JudgeOptions } from '../judging.ts';
import { identityOf, noticeAt, type Outcome, reportedFindings } from '../outcome.ts';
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

/** A Stage as it was written. A Stage in a cluster has no location. */
interface Manifest {
  readonly object: JsonObject;
  readonly locate?: ((finding: Finding) => Location) | undefined;
}

export class Inputs {
  /** By name. */
  readonly stages = new Map<string, Stage>();
  readonly objects: JsonObject[] = [];
  readonly schemas: { facts?: ClusterFacts; crds: ApiResource[] } = { crds: [] };
  /** The findings about the Stages, and the notices about all inputs. */
  readonly outcomes: Outcome[] = [];
  private readonly manifests = new Map<Stage, Manifest>();

  constructor(private readonly options: InputOptions) {}

  /** The Stages are checked as they are read. */
  async read(): Promise<void> {
    const { paths, objects = [], cluster } = this.options;
    const outcomes = cluster && paths.length === 0 ? this.stagesIn(cluster) : this.stagesInFiles();
    for await (const outcome of outcomes) this.outcomes.push(outcome);
    if (this.stages.size === 0) this.fail('found no Stage to play');
    for (const name of objects) await (isLive(name) ? this.readLive(name) : this.readFile(name));
    if (!cluster) return;
    const kinds = [
      ...[...this.stages.values()].map(({ target }) => target),
      ...this.objects.map(kindOfObject),
    ];
    this.schemas.facts = await loadFacts(cluster, (facts) =>
      kinds.map((kind) => resolveKind(kind, { facts })),
    );
  }

  /** Adds a finding, with the level that the policy has for its Stage and its place in that Stage's file. */
  report({ stage, finding }: StageFinding): void {
    const { object = {}, locate } = this.manifests.get(stage) ?? {};
    const verdict = new Verdict(this.options.policy, { kind: stageKind, object });
    verdict.add(finding);
    this.outcomes.push(...reportedFindings(verdict, identityOf(object, stageKind.kind), locate));
  }

  fail(message: string): void {
    this.outcomes.push({ type: 'failure', message });
  }

  note(message: string): void {
    this.outcomes.push({ type: 'note', message });
  }

  private stagesInFiles(): AsyncIterable<Outcome> {
    const { paths, exclude, policy, cluster } = this.options;
    const visit = (found: FileObject): void => {
      if (found.kind === CRD) this.schemas.crds.push(...readCrd(found.value));
      else if (kindOf(found) === stageKind) this.addStage(withType(found), (one) => found.locate(one));
    };
    return check(inputsAt(paths, exclude), { policy, cluster, visit });
  }

  private async *stagesIn(cluster: Cluster): AsyncIterable<Outcome> {
    const judge = new Judge(this.options);
    yield* auditKind(cluster, stageKind, judge, { visit: (object) => this.addStage(object) });
    yield* judge.failures();
  }

  /** A Stage with mistakes is still played, without the fields that have the wrong type. */
  private addStage(object: JsonObject, locate?: Manifest['locate']): void {
    const stage = stageOf(read(stageKind, object).value, this.options.policy.kwokVersion);
    const name = textAt(object, 'metadata', 'name') || `#${this.stages.size}`;
    if (this.stages.has(name))
      this.note(`the later Stage ${quote(name)} replaces the earlier, as in a cluster`);
    this.stages.set(name, stage);
    this.manifests.set(stage, { object, locate });
  }

  private async readFile(path: string): Promise<void> {
    const before = this.objects.length + this.outcomes.length;
    for await (const found of objectsAt([path])) {
      if (!(found instanceof FileObject)) this.outcomes.push(found);
      else if (found.kind === CRD) this.schemas.crds.push(...readCrd(found.value));
      else if (!found.kind || !found.apiVersion)
        this.outcomes.push(noticeAt(found.location, 'failure', 'an object needs apiVersion and kind'));
      else if (kindOf(found) !== stageKind) this.objects.push(withType(found));
    }
    if (this.objects.length + this.outcomes.length === before) this.fail(`found no object in ${path}`);
  }

  private async readLive(reference: string): Promise<void> {
    const { cluster, namespace } = this.options;
    if (!cluster) {
      this.fail(`${quote(reference)} is no file; for an object in a cluster, add --cluster`);
      return;
    }
    const object = await readLive(cluster, reference, namespace);
    if (object.apiVersion === 'v1' && object.kind === 'Pod' && !textAt(object, 'spec', 'nodeName')) {
      this.note(
        `${reference} has no Node yet, and KWOK plays nothing on it until it has one; it is played as if it had`,
      );
    }
    this.objects.push(object);
  }
}

/** An item of a list may leave its type to the list. */
function withType({ apiVersion, kind, value }: FileObject): JsonObject {
  return { apiVersion, kind, ...value };
}
