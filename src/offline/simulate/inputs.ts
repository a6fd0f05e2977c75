// What `simulate` plays: Stages, objects and schemas, from files or from a cluster.
import { compareStages } from '../../admission/compare.ts';
import { read } from '../../admission/read.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { quote } from '../../core/wording.ts';
import { stage as stageKind } from '../../kinds/stage/index.ts';
import type { ClusterFacts } from '../../kubernetes/facts.ts';
import { type JsonObject, textAt } from '../../kubernetes/json.ts';
import { resolveKind } from '../../kubernetes/resolve.ts';
import { readCrd } from '../../kubernetes/schema/from-crd.ts';
import type { ApiResource } from '../../kubernetes/schema/resource.ts';
import { overlay } from '../../simulator/overlay.ts';
import { failed, hotLoop, terminating } from '../../simulator/rules.ts';
import { kindOfObject } from '../../simulator/simulation.ts';
import { type Stage, type StageFinding, stageOf } from '../../simulator/stage.ts';
import { auditKind } from '../audit.ts';
import { check } from '../check/check.ts';
import { findHelm } from '../check/helm.ts';
import { aboutStage, OFFLINE_ALLOWANCE, outcomesOf } from '../comparing.ts';
import { type Input, inputsAt } from '../input/files.ts';
import { CRD, FileObject, kindOf } from '../input/objects.ts';
import { placeOf } from '../input/source.ts';
import { Judge, type JudgeOptions } from '../judging.ts';
import type { Outcome, ReportedFinding } from '../outcome.ts';
import { isLive, loadFacts, readLive, whyUnmanaged } from './live.ts';
import { readObjectFile, withType } from './objects.ts';

export interface InputOptions extends JudgeOptions {
  /** The Stages and their CRDs. With no path, the Stages are the cluster's. */
  readonly paths: readonly string[];
  /** The Stages of the paths are laid over the cluster's. */
  readonly overlay?: boolean | undefined;
  readonly exclude?: readonly string[] | undefined;
  /** Each is a path, or the `KIND/NAME` of an object in the cluster. */
  readonly objects?: readonly string[] | undefined;
  /** The namespace of a `KIND/NAME`. */
  readonly namespace?: string | undefined;
}

/** A Stage as it was written. */
interface Manifest {
  /** Empty if it has none. */
  readonly name: string;
  readonly object: JsonObject;
  /** Absent for a Stage in a cluster. */
  readonly inFile?: FileObject | undefined;
}

/** An object that the user gave. */
export interface Given {
  readonly object: JsonObject;
  /** Set for an object in a cluster. */
  readonly live?: { readonly unmanaged: string | undefined };
}

/** `simulate` reports these on the objects that it shows, and in more detail than the comparison. */
const FOUND_IN_EACH_RUN = [failed, hotLoop, terminating];

export class Inputs {
  readonly objects: Given[] = [];
  readonly schemas: { facts?: ClusterFacts; crds: ApiResource[] } = { crds: [] };
  /** The findings about the Stages, and the notices about all inputs. */
  readonly outcomes: Outcome[] = [];
  private readonly manifests = new Map<Stage, Manifest>();

  constructor(private readonly options: InputOptions) {}

  get stages(): Stage[] {
    return [...this.manifests.keys()];
  }

  async read(): Promise<void> {
    const { objects = [], cluster } = this.options;
    await this.readStages();
    for (const name of objects) await (isLive(name) ? this.readLive(name) : this.readFile(name));
    if (!cluster) return;
    const kinds = [
      ...this.stages.map(({ target }) => target),
      ...this.objects.map(({ object }) => kindOfObject(object)),
    ];
    this.schemas.facts = await loadFacts(cluster, (facts) =>
      kinds.map((kind) => resolveKind(kind, { facts })),
    );
  }

  report(found: StageFinding): void {
    this.outcomes.push(...this.reported(found));
  }

  /** A finding, with the level that the policy has for its Stage and its place in that Stage's file. */
  reported({ stage, finding }: StageFinding): ReportedFinding[] {
    const { object = {}, inFile } = this.manifests.get(stage) ?? {};
    return aboutStage(finding, this.options.policy, object, inFile);
  }

  /** Adds what the Stages do to each other, on samples and on `objects`. */
  compare(objects: readonly JsonObject[]): void {
    const { policy } = this.options;
    const set = new Map([...this.manifests.values()].map(({ object, inFile }) => [object, inFile]));
    const options = { policy, sources: this.schemas, allowance: OFFLINE_ALLOWANCE, objects };
    const { findings, unfinished } = compareStages([...set.keys()], options);
    const news = findings.filter(({ finding }) => !FOUND_IN_EACH_RUN.includes(finding.rule));
    this.outcomes.push(...outcomesOf({ findings: news, unfinished }, set, policy));
  }

  fail(message: string): void {
    this.outcomes.push({ type: 'failure', message });
  }

  note(message: string): void {
    this.outcomes.push({ type: 'note', message });
  }

  /** The Stages are checked as they are read. One with mistakes is played without the fields of the wrong type. */
  private async readStages(): Promise<void> {
    const { paths, cluster, policy } = this.options;
    const inFiles = await this.stagesInFiles();
    const usesCluster = cluster && (paths.length === 0 || this.options.overlay);
    const inCluster = usesCluster ? await this.stagesIn(cluster, inFiles) : [];
    const manifests = overlay([...inCluster, ...inFiles], (earlier, later) =>
      this.noteReplaced(earlier, later),
    );
    if (manifests.length === 0) this.fail('found no Stage to play');
    for (const manifest of manifests) {
      // Only Helm can tell what an escaped template will be. `check` has warned of it.
      if (manifest.inFile && findHelm(manifest.inFile.node).escaped.length > 0)
        this.note(`the Stage ${quote(manifest.name)} is skipped, since it is escaped for Helm`);
      else this.manifests.set(stageOf(read(stageKind, manifest.object).value, policy.kwokVersion), manifest);
    }
  }

  private async stagesInFiles(): Promise<Manifest[]> {
    const { paths, exclude, policy, cluster } = this.options;
    const manifests: Manifest[] = [];
    const visit = (found: FileObject): void => {
      if (found.kind === CRD) this.schemas.crds.push(...readCrd(found.value));
      else if (kindOf(found) === stageKind) manifests.push(manifestOf(withType(found), found));
    };
    const outcomes = check(inOrderOfLaying(paths, exclude), {
      policy,
      cluster,
      visit,
      comparesStages: false,
    });
    for await (const outcome of outcomes) this.outcomes.push(outcome);
    return manifests;
  }

  /** The findings about a Stage that one of `inFiles` replaces are left out. */
  private async stagesIn(cluster: Cluster, inFiles: readonly Manifest[]): Promise<Manifest[]> {
    const judge = new Judge(this.options);
    const replaced = new Set<string | undefined>(inFiles.map(({ name }) => name));
    const manifests: Manifest[] = [];
    const visit = (object: JsonObject): void => void manifests.push(manifestOf(object));
    for await (const outcome of auditKind(cluster, stageKind, judge, { visit }))
      if (!replaced.has(manifests.at(-1)?.name)) this.outcomes.push(outcome);
    this.outcomes.push(...judge.notices());
    return manifests;
  }

  private noteReplaced(earlier: Manifest, later: Manifest): void {
    const where = ({ inFile }: Manifest): string =>
      inFile ? `at ${placeOf(inFile.location)}` : 'in the cluster';
    this.note(`the Stage ${quote(later.name)} ${where(later)} replaces the one ${where(earlier)}`);
  }

  private async readFile(path: string): Promise<void> {
    const { objects, crds, notices } = await readObjectFile(path);
    for (const object of objects) this.objects.push({ object });
    for (const notice of notices) this.outcomes.push(notice);
    this.schemas.crds.push(...crds);
  }

  private async readLive(reference: string): Promise<void> {
    const { cluster, namespace } = this.options;
    if (!cluster) {
      this.fail(`${quote(reference)} is no file; for an object in a cluster, add --cluster`);
      return;
    }
    const object = await readLive(cluster, reference, namespace);
    const unmanaged = await whyUnmanaged(cluster, object);
    if (unmanaged) this.note(`${reference} ${unmanaged}; it is played as if KWOK managed it`);
    this.objects.push({ object, live: { unmanaged } });
  }
}

/** A file that several paths lead to counts where the last one does, so that a later path always wins. */
function inOrderOfLaying(paths: readonly string[], exclude: readonly string[] | undefined): Input[] {
  const inputs = new Map<string | Input, Input>();
  for (const input of paths.flatMap((path) => inputsAt([path], exclude))) {
    inputs.delete(input.realPath ?? input);
    inputs.set(input.realPath ?? input, input);
  }
  return [...inputs.values()];
}

function manifestOf(object: JsonObject, inFile?: FileObject): Manifest {
  return { name: textAt(object, 'metadata', 'name'), object, inFile };
}
