import type { Cluster } from '../cluster/cluster.ts';
import { messageOf } from '../core/wording.ts';
import { CONFIGURATIONS, type Entry, OPERATOR, REMOVAL_ORDER } from './inventory.ts';
import { findInstallation } from './live/locate.ts';
import {
  hasOurLabel,
  type InstallContext,
  isOursToRemove,
  readMetadata,
  refOf,
  titleOf,
} from './live/objects.ts';
import { readNamespace, setPause, UNINSTALLED } from './live/pause.ts';
import { DEFAULT_NAMESPACE } from './settings.ts';

/** With a configuration left, removing the pods behind it would block writes. */
const FIRST = [OPERATOR.deployment, ...CONFIGURATIONS];

/** The operator's permissions go at once, since its pod takes a while to end. */
const ORDER = [...new Set([...FIRST, ...Object.values(OPERATOR).reverse(), ...REMOVAL_ORDER])];

/** Clears the `wanted` namespace, or else the installation's, and says what it did. */
export async function uninstall(
  cluster: Cluster,
  wanted: string | undefined,
  say: (line: string) => void,
): Promise<void> {
  const found = (await findInstallation(cluster))?.namespace;
  const namespace = wanted ?? found ?? DEFAULT_NAMESPACE;
  const isElsewhere = found !== undefined && found !== namespace;
  const deleted = await removeAll({ cluster, namespace }, isElsewhere, say);
  if (isElsewhere) {
    const cleared =
      deleted > 0 ? `cleared namespace ${namespace}` : `found nothing in namespace ${namespace}`;
    say(`${cleared}; the installation in namespace ${found} stays`);
  } else if (deleted === 0) say('found no installation to remove');
  else say('stagedoor is uninstalled; the CRDs and your objects are kept');
}

/**
 * Removes all but the namespace and the CRDs. With `namespacedOnly` it spares the cluster-scoped objects,
 * which belong to an installation in another namespace. It returns how many objects it deleted.
 */
async function removeAll(
  context: InstallContext,
  namespacedOnly: boolean,
  say: (line: string) => void,
): Promise<number> {
  const entries = ORDER.filter(({ namespaced }) => namespaced || !namespacedOnly);
  // This reaches an operator wherever it runs, and at once.
  const namespace = await readNamespace(context);
  if (namespace && hasOurLabel(namespace)) await setPause(context, UNINSTALLED);
  const deleted = new Set<Entry>();
  const spared = new Set<Entry>();

  async function remove(entry: Entry): Promise<void> {
    const live = spared.has(entry) ? undefined : await readMetadata(context, entry);
    if (!live) return;
    if (!isOursToRemove(entry, live)) {
      spared.add(entry);
      say(`kept ${titleOf(entry)}, which lacks stagedoor's label`);
      return;
    }
    if (live.metadata.deletionTimestamp !== undefined) throw new Error('a finalizer holds it');
    await context.cluster.delete(refOf(context, entry));
    if (CONFIGURATIONS.includes(entry) && (await readMetadata(context, entry)))
      throw new Error('a finalizer holds it');
    if (!deleted.has(entry)) say(`deleted ${titleOf(entry)}`);
    deleted.add(entry);
  }

  async function sweep(): Promise<string[]> {
    const failures: string[] = [];
    for (const entry of entries) {
      if (failures.length > 0 && entry === ORDER[FIRST.length])
        return [...failures, 'so the rest was left in place'];
      await remove(entry).catch((error: unknown) => failures.push(`${titleOf(entry)}: ${messageOf(error)}`));
    }
    return failures;
  }

  // The second sweep finds what a finalizer holds, and what an issuer or a replica made again meanwhile.
  await sweep();
  const failures = await sweep();
  if (failures.length > 0)
    throw new Error(['not everything was removed:', ...failures.map((line) => `  ${line}`)].join('\n'));
  return deleted.size;
}
