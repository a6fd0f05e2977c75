// Looks for the pods of hooks that are still to run, with the user's own credentials.
import * as z from 'zod';
import { read } from '../admission/read.ts';
import type { Verdict } from '../admission/verdict.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { hasStatus } from '../cluster/errors.ts';
import { collectionOf } from '../cluster/paths.ts';
import { dnsLabel } from '../core/names.ts';
import { Path } from '../core/path.ts';
import { isRecord } from '../core/record.ts';
import { remembered } from '../core/remembered.ts';
import { messageOf } from '../core/wording.ts';
import { executionHook } from '../kinds/execution-hook/index.ts';
import { checkTargets, noTarget, type Pod } from '../kinds/execution-hook/pods.ts';
import type { ExecutionHook } from '../kinds/execution-hook/schema.ts';
import { hasRun } from '../kinds/execution-hook/status.ts';
import { textMap } from '../kubernetes/schema/zod.ts';
import type { Notice } from './outcome.ts';

const containers = z.array(z.object({ name: z.string() })).default([]);
const podSchema = z.object({
  metadata: z.object({ name: z.string(), labels: textMap.default({}) }),
  spec: z.object({ containers, initContainers: containers, ephemeralContainers: containers }),
});

export class HookTargets {
  /** One for each namespace whose pods the user may not list. */
  readonly notes: Notice[] = [];
  private readonly podsByNamespace = new Map<string, Promise<Map<string, Pod> | undefined>>();

  /** A list that fails in any other way adds to `errors`. */
  constructor(
    private readonly cluster: Cluster,
    private readonly errors: unknown[],
  ) {}

  /** Adds to the verdict on a hook. One that is refused may have a selection that means nothing. */
  async check(object: object, verdict: Verdict): Promise<void> {
    const isOff = verdict.levelOf(noTarget.at(Path.spec, '')) === 'off';
    if (isOff || verdict.refusals.total > 0) return;
    const { value: hook } = read(executionHook, object);
    const { namespace = '', deletionTimestamp } = hook.metadata ?? {};
    if (hasRun(hook) || deletionTimestamp || !dnsLabel.accepts(namespace)) return;
    const pods = await remembered(this.podsByNamespace, namespace, () => this.podsIn(namespace));
    const findings = pods ? [...checkTargets(hook.spec?.podSelection ?? {}, namespace, pods)] : [];
    if (findings.length === 0 || (await this.hasRunInCluster(hook))) return;
    verdict.addAll(findings);
  }

  /** A file does not show its hook's status. If that cannot be read, the hook counts as new. */
  private async hasRunInCluster({ metadata }: ExecutionHook): Promise<boolean> {
    const { namespace = '', name, uid } = metadata ?? {};
    if (uid || !name) return false;
    const reference = { ...collectionOf(executionHook), namespace, name };
    const stored = await this.cluster.get(reference).catch(() => undefined);
    return isRecord(stored) && hasRun(read(executionHook, stored).value);
  }

  private podsIn(namespace: string): Promise<Map<string, Pod> | undefined> {
    return this.listPods(namespace).catch((error: unknown) => {
      const message = `the hooks in namespace "${namespace}" were not compared with its pods: ${messageOf(error)}`;
      if (hasStatus(error, 403)) this.notes.push({ type: 'note', message });
      else this.errors.push(error);
      return undefined;
    });
  }

  private async listPods(namespace: string): Promise<Map<string, Pod>> {
    const pods = new Map<string, Pod>();
    for await (const { items } of this.cluster.list({ apiVersion: 'v1', resource: 'pods', namespace })) {
      for (const { metadata, spec } of podSchema.array().parse(items)) {
        const names = Object.values(spec).flatMap((list) => list.map(({ name }) => name));
        pods.set(metadata.name, { labels: new Map(Object.entries(metadata.labels)), containers: names });
      }
    }
    return pods;
  }
}
