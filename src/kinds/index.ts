import { executionHook } from './execution-hook/index.ts';
import { hookAction } from './hook-action/index.ts';
import type { Kind } from './kind.ts';
import { node } from './node/index.ts';
import { stage } from './stage/index.ts';

export const kinds: readonly Kind[] = [stage, executionHook, hookAction, node];

export function findKind(wanted: { group: string; version: string; kind: string }): Kind | undefined {
  return kinds.find(
    ({ group, version, kind }) =>
      kind === wanted.kind && group === wanted.group && version === wanted.version,
  );
}
