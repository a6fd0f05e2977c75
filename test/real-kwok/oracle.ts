// Plays sets of Stages on the real KWOK controller. All sets share one API server, and each has a controller of its own.
import pLimit, { type LimitFunction } from 'p-limit';
import { Cluster } from './cluster.ts';
import { findKwok, HELD, startController } from './controller.ts';
import { type Observed, Observer, type Schedule } from './observer.ts';

export interface PlayOptions extends Schedule {
  /** Defines the object's kind. */
  crd?: { metadata: { name: string } };
  /** On how many objects to play. Where chance matters, take 12 to 30. */
  copies?: number;
}

const NODES = '/api/v1/nodes';
const CONTROLLERS_AT_ONCE = 6;

/** Copies, and the Node of a Pod, are kept apart by a prefix to their names, which the results do not show. */
const PREFIX = /copy\d+x\d+-/g;

export async function startOracle(): Promise<Oracle> {
  findKwok();
  const cluster = new Cluster();
  await cluster.start();
  return new Oracle(cluster);
}

export class Oracle {
  private readonly limit = pLimit(CONTROLLERS_AT_ONCE);
  private readonly locks = new Map<string, LimitFunction>();
  private sets = 0;

  constructor(readonly cluster: Cluster) {}

  /** One result for each copy. Calls may overlap: those that would disturb each other take turns. */
  play(stages, object, options: PlayOptions = {}): Promise<Observed[]> {
    const keepsName = stages.some(({ spec }) =>
      /metadata\.name\b|nodeName/.test(JSON.stringify(spec.selector ?? '')),
    );
    const run = () => this.limit(() => this.playNow(stages, object, options, keepsName));
    const shared = options.crd?.metadata.name ?? (keepsName && object.kind);
    if (!shared) return run();
    if (!this.locks.has(shared)) this.locks.set(shared, pLimit(1));
    return this.locks.get(shared)!(run);
  }

  stop(): Promise<void> {
    return this.cluster.stop();
  }

  private async playNow(stages, object, options: PlayOptions, keepsName: boolean): Promise<Observed[]> {
    const { cluster } = this;
    const set = ++this.sets;
    const prefixOf = (copy: number) => (keepsName && copy === 0 ? '' : `copy${set}x${copy}-`);
    const node = prefixOf(0) + (object.spec?.nodeName ?? 'node-0');
    if (options.crd) await cluster.define(options.crd);
    const collection = await cluster.collectionOf(object);
    const paths = object.kind === 'Pod' ? [`${NODES}/${node}`] : [];
    try {
      if (object.kind === 'Pod') await cluster.must('POST', NODES, { metadata: { name: node } });
      const observers = [];
      for (let copy = 0; copy < (options.copies ?? 1); copy++) {
        const name = prefixOf(copy) + object.metadata.name;
        const path = `${collection}/${name}`;
        paths.push(path);
        const created = await cluster.create(collection, copyOf(object, name, node));
        observers.push(new Observer(cluster, path, created, options));
      }
      const results = await this.observe(stages, observers, { collection, node, reason: `Played${set}` });
      return JSON.parse(JSON.stringify(results).replace(PREFIX, ''));
    } finally {
      await Promise.all(paths.map((path) => cluster.remove(path)));
    }
  }

  private async observe(stages, observers: Observer[], { collection, node, reason }): Promise<Observed[]> {
    const { cluster } = this;
    const objects = observers.map(({ created }) => created);
    const named = (name: string) => observers.find(({ created }) => created.metadata.name === name);
    const watches = new AbortController();
    await cluster.watch(collection, '', watches.signal, (change) =>
      named(change.object.metadata.name)?.onChange(change),
    );
    await cluster.watch('/api/v1/events', `fieldSelector=reason=${reason}`, watches.signal, ({ object }) =>
      // Client-go puts some words before the message once it has seen many different ones.
      named(object.involvedObject.name)?.onPlay(object.message.split(' ').at(-1)),
    );
    const onLog = (entry) => {
      const subject = entry.resource ?? entry.pod ?? entry.node ?? '';
      const observer = named(subject.name ?? subject.split('/').at(-1));
      if (observer) observer.onLog(entry);
      // Only a Stage that does not compile fails on another set's object, and KWOK says so just once.
      else if (entry.msg.startsWith('Failed to preprocess')) observers.forEach((one) => one.onLog(entry));
    };
    const onExit = (output: string) => observers.forEach((observer) => observer.onExit(output));
    // With the Stage CRD, KWOK passes over a kind that is not served. With a config file, it exits.
    const isServed = await Promise.all(stages.map(({ spec }) => cluster.serves(spec.resourceRef)));
    const served = stages.filter((_, index) => isServed[index]);
    const controller = startController(cluster, { stages: served, objects, node, reason, onLog, onExit });
    try {
      return await Promise.all(observers.map((observer) => observer.result()));
    } finally {
      watches.abort();
      await controller.kill();
    }
  }
}

function copyOf(object, name: string, nodeName: string) {
  const labels = { ...object.metadata.labels, [HELD]: 'true' };
  const metadata = { ...object.metadata, name, labels, resourceVersion: undefined };
  return { ...object, metadata, ...(object.kind === 'Pod' && { spec: { ...object.spec, nodeName } }) };
}
