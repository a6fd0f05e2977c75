// What `simulate` plays: Stages, objects and schemas, from files or from a cluster, which it only reads.
import fs from 'node:fs';
import type { Policy } from '../admission/policy.ts';
import { read } from '../admission/read.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Finding } from '../core/finding.ts';
import { stage as stageKind } from '../kinds/stage/index.ts';
import type { ClusterFacts } from '../kubernetes/facts.ts';
import { resolveKind } from '../kubernetes/resolve.ts';
import { checkPaths, objectsAt } from '../offline/check/check.ts';
import { FileObject, kindOf } from '../offline/input/objects.ts';
import { checked, identityOf, type Judge, type Outcome, reportedFindings } from '../offline/outcome.ts';
import { type Location, placeOf } from '../offline/input/source.ts';
import { readCrd } from '../kubernetes/schema/from-crd.ts';
import {
  type ApiResource,
  apiVersionOf,
  isCalled,
  type KindReference,
} from '../kubernetes/schema/resource.ts';
import { isRecord } from '../kubernetes/schema/value.ts';
import { type JsonObject, textAt } from '../kubernetes/json.ts';
import type { Sample } from '../simulator/samples.ts';
import { kindOfObject } from '../simulator/simulation.ts';
import { type Stage, stageOf } from '../simulator/stage.ts';
import { quote } from '../core/text/printable.ts';
import { connectTo } from './cluster-flags.ts';
import { type JudgeFlags, judging } from './report.ts';

export interface InputFlags extends JudgeFlags {
  object?: string[];
  namespace?: string;
  exclude?: string[];
}

/** An object as it was written. */
export interface Subject extends Partial<Sample> {
  readonly object: JsonObject;
  /** Absent unless it is in a file. */
  readonly locate?: ((finding: Finding) => Location) | undefined;
}

export interface Inputs {
  readonly stages: ReadonlyMap<Stage, Subject>;
  /** Absent without `--object`. */
  readonly subjects: Subject[] | undefined;
  /** What `check` says of the Stages, and what could not be read. */
  readonly outcomes: Outcome[];
  readonly resolve: (kind: KindReference) => ApiResource | undefined;
}

export async function readInputs(paths: string[], flags: InputFlags, policy: Policy): Promise<Inputs> {
  if (paths.length === 0 && !flags.cluster)
    throw new Error('name the files of the Stages, or give --cluster');
  const cluster = flags.cluster ? await connectTo(flags) : undefined;
  const reader = new Reader(policy);
  const { outcomes, crds } = reader;
  const visit = (object: FileObject): void => reader.visit(object);
  const run = (judge: Judge): AsyncIterable<Outcome> =>
    cluster && paths.length === 0
      ? reader.stagesIn(cluster, judge)
      : checkPaths(paths, { policy, judge, exclude: flags.exclude, visit });
  for await (const outcome of await judging(flags, policy, run, cluster)) outcomes.push(outcome);
  const stages = new Map(reader.stages.values());
  if (stages.size === 0) outcomes.push({ type: 'failure', message: 'found no Stage to play' });

  const ask = cluster && (await asking(cluster));
  for (const name of flags.object ?? []) {
    if (!isLive(name)) await reader.readFile(name);
    else if (cluster && ask) await reader.readLive(name, flags.namespace, cluster, ask);
    else
      outcomes.push({
        type: 'failure',
        message: `${quote(name)} is no file; for an object in a cluster, add --cluster`,
      });
  }
  const kinds = [
    ...[...stages.keys()].map(({ target }) => target),
    ...reader.subjects.map(({ object }) => kindOfObject(object)),
  ];
  const facts = await ask?.((known) => {
    for (const kind of kinds) resolveKind(kind, { facts: known });
    return known;
  });
  const subjects = flags.object && reader.subjects;
  return { stages, subjects, outcomes, resolve: (kind) => resolveKind(kind, { facts, crds }) };
}

/** Whether `--object` names a `KIND/NAME`, and not a file. */
function isLive(name: string): boolean {
  return /^\w[\w.-]*\/[^/]+$/.test(name) && !/\.(ya?ml|json)$/.test(name) && !fs.existsSync(name);
}

/** Answers a question about a cluster, once all that it asks for has loaded. */
type Ask = <Answer>(question: (facts: ClusterFacts) => Answer) => Promise<Answer>;

async function asking(cluster: Cluster): Promise<Ask> {
  const { CachedFacts } = await import('../cluster/facts/cached-facts.ts');
  const errors: unknown[] = [];
  const source = new CachedFacts(cluster, { failed: (error) => errors.push(error) });
  return async (question) => {
    const { facts, learnMore } = source.lookUp();
    let answer;
    do answer = question(facts);
    while (await learnMore());
    if (errors.length > 0) throw errors[0];
    return answer;
  };
}

class Reader {
  /** By name. */
  readonly stages = new Map<string, [Stage, Subject]>();
  readonly subjects: Subject[] = [];
  readonly crds: ApiResource[] = [];
  readonly outcomes: Outcome[] = [];

  constructor(private readonly policy: Policy) {}

  visit(object: FileObject): void {
    if (object.kind === 'CustomResourceDefinition') this.crds.push(...readCrd(object.value));
    else if (kindOf(object) === stageKind) this.#addStage(subjectOf(object));
  }

  async *stagesIn(cluster: Cluster, judge: Judge): AsyncIterable<Outcome> {
    for await (const { items } of cluster.list({
      apiVersion: apiVersionOf(stageKind),
      resource: stageKind.resource,
    })) {
      for (const object of items.filter(isRecord)) {
        this.#addStage({ object });
        const verdict = await judge({ kind: stageKind, object });
        yield* [...reportedFindings(verdict, identityOf(object, stageKind.kind)), checked(verdict)];
      }
    }
  }

  /** A Stage with mistakes is played all the same, less the fields that have the wrong type. */
  #addStage(subject: Subject): void {
    const stage = stageOf(read(stageKind, subject.object).value, this.policy.kwokVersion);
    const key = textAt(subject.object, 'metadata', 'name') || `#${this.stages.size}`;
    if (this.stages.has(key))
      this.outcomes.push({
        type: 'note',
        message: `the later Stage ${quote(key)} replaces the earlier, as in a cluster`,
      });
    this.stages.set(key, [stage, subject]);
  }

  async readFile(path: string): Promise<void> {
    const before = this.subjects.length + this.outcomes.length;
    for await (const found of objectsAt([path])) {
      if (!(found instanceof FileObject)) this.outcomes.push(found);
      else if (found.kind === 'CustomResourceDefinition') this.visit(found);
      else if (kindOf(found) === stageKind) continue;
      else if (found.kind && found.apiVersion) this.subjects.push(subjectOf(found));
      else {
        const place = placeOf(found.source.locationOf(found.node.start));
        this.outcomes.push({ type: 'failure', message: `${place}: an object needs apiVersion and kind` });
      }
    }
    if (this.subjects.length + this.outcomes.length === before)
      this.outcomes.push({ type: 'failure', message: `found no object in ${path}` });
  }

  /** As kubectl takes it: `pod/web-0`, `po/web-0` or `widgets.example.com/blue`. */
  async readLive(
    reference: string,
    inNamespace: string | undefined,
    cluster: Cluster,
    ask: Ask,
  ): Promise<void> {
    const [type = '', name = ''] = reference.split('/');
    const [word = '', ...domain] = type.toLowerCase().split('.');
    const served = [...((await ask((facts) => facts.discovery()))?.groups.values() ?? [])].flat();
    const kind = served.find(
      (one) =>
        (isCalled(one, word) || one.shortNames.includes(word)) &&
        (domain.length === 0 || one.group === domain.join('.')),
    );
    if (!kind) throw new Error(`${quote(reference)} is no file, and the cluster has no kind ${quote(type)}`);
    const namespace = kind.namespaced ? (inNamespace ?? cluster.namespace) : undefined;
    const object = await cluster.get({
      apiVersion: apiVersionOf(kind),
      resource: kind.resource,
      namespace,
      name,
    });
    if (!isRecord(object))
      throw new Error(
        `the cluster has no ${kind.kind} ${quote(name)}${namespace ? ` in the namespace ${quote(namespace)}` : ''}`,
      );
    if (kind.group === '' && kind.kind === 'Pod' && !textAt(object, 'spec', 'nodeName')) {
      const message = `${reference} has no Node yet, and KWOK plays nothing on it until it has one; it is played as if it had`;
      this.outcomes.push({ type: 'note', message });
    }
    this.subjects.push({ object });
  }
}

function subjectOf(found: FileObject): Subject {
  const { apiVersion, kind } = found;
  return { object: { apiVersion, kind, ...found.value }, locate: (finding) => found.locate(finding) };
}
