// One KWOK process, which plays one set of Stages on the objects that it is told of.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { foldersOnPath, which } from '../support/conda.ts';
import { spawnTethered, type Tethered } from '../support/tether.ts';
import type { Cluster } from './cluster.ts';

/** No Stage matches an object while it has this label. */
export const HELD = 'stagedoor.internal/held';

export function findKwok(): string {
  const binary = which('kwok', foldersOnPath(process.env));
  if (binary) return binary;
  throw new Error('there is no kwok on PATH; get one from https://github.com/kubernetes-sigs/kwok/releases');
}

export interface ControllerOptions {
  stages: object[];
  /** The objects to play on, as they are stored. */
  objects: { apiVersion: string; kind: string; metadata: { uid: string } }[];
  /** The one Node to manage, unless the objects are Nodes. */
  node: string;
  /** Each play records an Event with this reason, and with the name of its Stage as the message. */
  reason: string;
  onLog(entry: { msg: string }): void;
  onExit(output: string): void;
}

export function startController(cluster: Cluster, options: ControllerOptions): Tethered {
  const { stages, objects, node, reason, onLog, onExit } = options;
  const [{ apiVersion, kind }] = objects;
  const uids = objects.map(({ metadata }) => metadata.uid);
  const documents = [
    ...stages.map((stage) => instrumented(stage, uids, reason)),
    // KWOK watches only the kinds that have a Stage, and plays no Pod unless it watches Nodes.
    idleStage('idle-node', 'v1', 'Node'),
    idleStage('idle-kind', apiVersion, kind),
  ];
  const config = path.join(cluster.folder, `${randomUUID()}.yaml`);
  fs.writeFileSync(config, documents.map((document) => JSON.stringify(document)).join('\n---\n'));
  const flags = [
    `--kubeconfig=${cluster.kubeconfig}`,
    `--config=${config}`,
    kind === 'Node' ? '--manage-all-nodes' : `--manage-single-node=${node}`,
    '--node-name=kwok-controller',
    '--node-ip=10.0.0.1',
    '--cidr=10.0.0.1/24',
    '-v=DEBUG',
  ];
  // KWOK would also load the user's own kwok.yaml from its usual working folder.
  const process = spawnTethered(findKwok(), flags, { KWOK_WORKDIR: cluster.folder, TZ: 'UTC' });
  readline
    .createInterface(process.stderr)
    .on('line', (line) => line.startsWith('{"') && line.endsWith('}') && onLog(JSON.parse(line)))
    .on('close', () => onExit(process.output()));
  return process;
}

/**
 * The Stage keeps to the given objects, so that many controllers can share an API server. KWOK logs no plays, so each
 * play begins with an Event; the Stage's own Events are dropped, since they would count towards the limit on Events.
 */
function instrumented(stage, uids: string[], reason: string) {
  const { resourceRef, selector, steps, next } = stage.spec;
  const own = { key: `.metadata | select(.labels["${HELD}"] | not).uid`, operator: 'In', values: uids };
  const event = { type: 'Normal', reason, message: stage.metadata.name };
  const spec = {
    ...stage.spec,
    // The CRD has this default, and a config file does not.
    resourceRef: { apiGroup: 'v1', ...resourceRef },
    selector: selector && { ...selector, matchExpressions: [own, ...(selector.matchExpressions ?? [])] },
    ...(steps?.length > 0
      ? { steps: [{ event }, ...steps.map((step) => ({ ...step, event: undefined }))] }
      : { next: { ...next, event } }),
  };
  return { ...stage, spec };
}

function idleStage(name: string, apiGroup: string, kind: string) {
  const spec = { resourceRef: { apiGroup, kind } };
  return { apiVersion: 'kwok.x-k8s.io/v1alpha1', kind: 'Stage', metadata: { name }, spec };
}
