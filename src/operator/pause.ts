// The emergency stop: an annotation on the installation's namespace.
import { namespaceEntry } from '../install/inventory.ts';
import { readMetadata, refOf, type Site, type Stored } from './stored.ts';

const PAUSED = 'stagedoor.internal/paused';

/** What `uninstall` pauses with. It stops the operators that run; one that starts later removes it. */
export const UNINSTALLED = 'uninstalled';

export function readNamespace(site: Site): Promise<Stored | undefined> {
  return readMetadata(site, namespaceEntry(site.namespace));
}

export function isPaused(namespace: Stored | undefined): boolean {
  return (namespace?.metadata.annotations[PAUSED] ?? 'false').toLowerCase() !== 'false';
}

export function wasUninstalled(namespace: Stored | undefined): boolean {
  return namespace?.metadata.annotations[PAUSED] === UNINSTALLED;
}

export async function setPause(site: Site, value: typeof UNINSTALLED | null): Promise<void> {
  const patch = { metadata: { annotations: { [PAUSED]: value } } };
  await site.cluster.patch(refOf(site, namespaceEntry(site.namespace)), 'merge', patch, {
    signal: site.signal,
  });
}

export function howToResume({ namespace }: Site): string {
  return `to resume, run "kubectl annotate namespace ${namespace} ${PAUSED}-"`;
}
