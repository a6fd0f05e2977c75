// A kind's defaults: as a patch for /mutate, or put straight into an object that is about to be judged.
import { isRecord } from '../core/record.ts';
import type { Kind } from '../kinds/kind.ts';
import { valueAt } from '../kubernetes/schema/value.ts';
import { isOn, type Policy } from './policy.ts';
import { read } from './read.ts';
import { isSameJson, reaches, type Write } from './write.ts';

/** `add` also replaces a field that is there, such as one that is null or empty. */
export interface PatchOperation {
  readonly op: 'add';
  readonly path: string;
  readonly value: unknown;
}

/**
 * The defaults of a write as a JSON Patch. It sets single fields and never writes back what was read, so
 * unknown fields and large integers stay as they are.
 */
export function defaultsPatch(write: Write, policy: Policy): PatchOperation[] {
  const { kind, object, oldObject } = write;
  const parsed = read(kind, object);
  const old = oldObject && read(kind, oldObject).value;
  const defaults = [...kind.defaults(parsed.value, policy, old)].filter(
    (change) => isOn(change, policy) && reaches(write, change.path) && !parsed.isBlanked(change.path),
  );
  if (defaults.length === 0) return [];
  // Defaulting a part that the update leaves alone would turn a new label into a change of spec.
  const isKept = (field: string): boolean => isSameJson(valueAt(parsed.value, field), valueAt(old, field));
  if (old !== undefined && (write.toStatus ? ['status'] : kind.specFields).every(isKept)) return [];
  return defaults.map(({ path, value }) => ({ op: 'add', path: path.pointer(), value }));
}

export function applyDefaults(kind: Kind, object: unknown, policy: Policy): void {
  for (const change of [...kind.defaults(object, policy)]) {
    const holder = change.path.parent?.valueIn(object);
    if (isOn(change, policy) && isRecord(holder)) holder[change.path.segment] = change.value;
  }
}
