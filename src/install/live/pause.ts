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

export function setPause(context: InstallContext, value: typeof UNINSTALLED | null): Promise<void> {
  return annotateNamespace(context, PAUSED, value);
}

/** Null removes the annotation. */
export async function annotateNamespace(
  context: InstallContext,
  key: string,
  value: string | null,
): Promise<void> {
  const patch = { metadata: { annotations: { [key]: value } } };
  await context.cluster.patch(refOf(context, namespaceEntry(context.namespace)), 'merge', patch, {
    signal: context.signal,
  });
}

export function howToResume({ namespace }: InstallContext): string {
  return `to resume, run "kubectl annotate namespace ${namespace} ${PAUSED}-"`;
}
