// The emergency stop: an annotation on the installation's namespace.
import { namespaceEntry } from '../inventory.ts';
import { type InstallContext, type LiveObject, readMetadata, refOf } from './objects.ts';

const PAUSED = 'stagedoor.internal/paused';

/** What `uninstall` pauses with. It stops the operators that run; one that starts later removes it. */
export const UNINSTALLED = 'uninstalled';

export function readNamespace(context: InstallContext): Promise<LiveObject | undefined> {
  return readMetadata(context, namespaceEntry(context.namespace));
}

export function isPaused(namespace: LiveObject | undefined): boolean {
  return (namespace?.metadata.annotations[PAUSED] ?? 'false').toLowerCase() !== 'false';
}

export function wasUninstalled(namespace: LiveObject | undefined): boolean {
  return namespace?.metadata.annotations[PAUSED] === UNINSTALLED;
}

/** An operator that starts now stays paused, as it would not after `uninstall`. */
export function isPausedByUser(namespace: LiveObject | undefined): boolean {
  return isPaused(namespace) && !wasUninstalled(namespace);
}

/** Null removes the pause. */
export async function setPause(context: InstallContext, value: typeof UNINSTALLED | null): Promise<void> {
  const patch = { metadata: { annotations: { [PAUSED]: value } } };
  await context.cluster.patch(refOf(context, namespaceEntry(context.namespace)), 'merge', patch, {
    signal: context.signal,
  });
}

export function howToResume({ namespace }: InstallContext): string {
  return `to resume, run "kubectl annotate namespace ${namespace} ${PAUSED}-"`;
}
