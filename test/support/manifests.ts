import { parseAllDocuments } from 'yaml';
import type { ApiServer } from './api-server.ts';
import { stagedoor } from './stagedoor.ts';

export function objectsIn(yaml: string) {
  return parseAllDocuments(yaml).map((document) => document.toJS());
}

/** What `stagedoor manifests` prints. It throws if that fails. */
export async function manifests(...flags: string[]): Promise<string> {
  const { status, stdout, stderr } = await stagedoor(['manifests', ...flags]);
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

/** `kubectl apply`, which throws if it fails. */
export async function mustApply(
  server: ApiServer,
  input: string | object,
  ...flags: string[]
): Promise<void> {
  const { status, stderr } = await server.kubectl(['apply', ...flags, '-f', '-'], { input });
  if (status !== 0) throw new Error(stderr);
}
