// Objects as the simulator holds them: JSON that is never changed, so that states share the parts they have in common.
// An int64 that a number would round is a bigint.
import { randomUUID } from 'node:crypto';
import { LimitReached, spend } from '../core/budget.ts';
import type { Segment } from '../core/path.ts';
import { isRecord, setField } from '../core/record.ts';
import { keysOf, valueAt } from './schema/value.ts';

export type JsonObject = Readonly<Record<string, unknown>>;

/** Far below what would overflow the stack. */
const MAX_DEPTH = 200;

/** Stands before a bigint while it is a string. No user's text can hold it. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');

/** `JSON.stringify`, which in Node 20 has no way to write a bigint. */
export function stringify(value: unknown): string {
  const mark = (_: string, member: unknown): unknown =>
    typeof member === 'bigint' ? MARK + String(member) : member;
  return JSON.stringify(value ?? null, mark).replace(MARKED, '$1');
}

export function at(value: unknown, ...segments: Segment[]): unknown {
  return segments.reduce(valueAt, value);
}

export function recordAt(value: unknown, ...segments: Segment[]): JsonObject {
  const found = at(value, ...segments);
  return isRecord(found) ? found : {};
}

export function listAt(value: unknown, ...segments: Segment[]): readonly unknown[] {
  const found = at(value, ...segments);
  return Array.isArray(found) ? found : [];
}

export function textAt(value: unknown, ...segments: Segment[]): string {
  const found = at(value, ...segments);
  return typeof found === 'string' ? found : '';
}

/** A copy with these fields set, or removed where they are undefined. */
export function withFields(object: JsonObject, fields: JsonObject): JsonObject {
  const copy = {};
  for (const name of Object.keys(object))
    setField(copy, name, Object.hasOwn(fields, name) ? fields[name] : object[name]);
  for (const name of Object.keys(fields))
    if (!Object.hasOwn(object, name)) setField(copy, name, fields[name]);
  return copy;
}

/** The fields that are not the very same in both maps, those of `after` first. An unchanged part is shared, so this is cheap. */
export function changedKeys(before: unknown, after: unknown): string[] {
  if (before === after) return [];
  const [old, now] = [recordAt(before), recordAt(after)];
  const removed = Object.keys(old).filter((key) => !Object.hasOwn(now, key));
  return Object.keys(now)
    .filter((key) => now[key] !== valueAt(old, key))
    .concat(removed);
}

export function withMetadata(object: JsonObject, fields: JsonObject): JsonObject {
  return { ...object, metadata: withFields(recordAt(object, 'metadata'), fields) };
}

export function isTerminating(object: JsonObject): boolean {
  return textAt(object, 'metadata', 'deletionTimestamp') !== '';
}

/** As a built-in kind stores a time: in UTC, to the second. */
export function timestamp(milliseconds: number): string {
  return `${new Date(milliseconds).toISOString().slice(0, -'.000Z'.length)}Z`;
}

/** A copy of a map or a list is read, checked and compared again. */
export function chargeForCopy(value: object): void {
  spend(15 * costOf(value));
}

/** About how much memory the maps and lists of `value` take, less those that it shares with `before`. */
export function addedMemory(value: unknown, before: unknown): number {
  if (value === before || typeof value !== 'object' || value === null) return 0;
  let bytes = 100 * costOf(value);
  for (const key of keysOf(value)) bytes += addedMemory(valueAt(value, key), valueAt(before, key));
  return bytes;
}

/** An item of a list is much cheaper than a field. */
function costOf(value: object): number {
  return 1 + (Array.isArray(value) ? value.length / 5 : Object.keys(value).length);
}

/** A smaller part is measured again sooner than it is remembered. */
const REMEMBERED_BYTES = 1000;

const measured = new WeakMap<object, { bytes: number; depth: number }>();

/** About how many bytes the value takes as JSON. */
export function sizeOf(value: unknown): number {
  return measure(value, 0).bytes;
}

function measure(value: unknown, level: number): { bytes: number; depth: number } {
  if (typeof value !== 'object' || value === null) return { bytes: String(value).length + 2, depth: 0 };
  let size = measured.get(value);
  if (level + (size?.depth ?? 0) > MAX_DEPTH) throw new LimitReached(`${MAX_DEPTH} levels of nesting`);
  if (size) return size;
  size = { bytes: 2, depth: 0 };
  if (!Array.isArray(value)) for (const name of Object.keys(value)) size.bytes += name.length + 3;
  for (const member of Object.values(value)) {
    spend();
    const { bytes, depth } = measure(member, level + 1);
    size.bytes += bytes + 1;
    size.depth = Math.max(size.depth, depth + 1);
  }
  if (size.bytes >= REMEMBERED_BYTES) measured.set(value, size);
  return size;
}
