// Two views of how one JSON value differs from another.
import { isDeepStrictEqual } from 'node:util';
import { Path } from '../../core/path.ts';
import { isRecord } from '../../core/record.ts';
import { valueAt } from '../../kubernetes/schema/value.ts';

/** The JSON merge patch (RFC 7386) that turns `from` into `to`. */
export function mergePatch(from: unknown, to: unknown): unknown {
  if (!isRecord(from) || !isRecord(to)) return to ?? null;
  return Object.fromEntries(
    changedKeys(from, to).map((key) => [key, mergePatch(valueAt(from, key), valueAt(to, key))]),
  );
}

/** The paths at which they differ, for people to read. */
export function changedFields(from: unknown, to: unknown, path = Path.root): string[] {
  if (isRecord(from) && isRecord(to)) {
    const step = (key: string): Path => (/^\w+$/.test(key) ? path.child(key) : path.key(key));
    return changedKeys(from, to).flatMap((key) =>
      changedFields(valueAt(from, key), valueAt(to, key), step(key)),
    );
  }
  if (Array.isArray(from) && Array.isArray(to) && from.length === to.length) {
    return from.flatMap((item, index) => changedFields(item, to[index], path.index(index)));
  }
  return isDeepStrictEqual(from, to) ? [] : [path.toString()];
}

function changedKeys(from: object, to: object): string[] {
  const keys = new Set([...Object.keys(from), ...Object.keys(to)]);
  return [...keys].filter((key) => !isDeepStrictEqual(valueAt(from, key), valueAt(to, key)));
}
