// When two states count as the same: their times and Pod addresses aside, and the counters that every write moves.
import { isRecord } from '../core/record.ts';
import { changedKeys, type JsonObject, withMetadata } from '../kubernetes/json.ts';
import { valueAt } from '../kubernetes/schema/value.ts';
import { withOnePodIp } from '../kwok/runtime/addresses.ts';

const TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?/g;

function withoutTimes(text: string): string {
  return text.replace(TIME, '');
}

export function isSameButForTimes(a: unknown, b: unknown): boolean {
  if (typeof a === 'string' && typeof b === 'string') return withoutTimes(a) === withoutTimes(b);
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => isSameButForTimes(item, b[index]));
  if (!isRecord(a) || !isRecord(b)) return a === b;
  return changedKeys(a, b).every((key) => isSameButForTimes(valueAt(a, key), valueAt(b, key)));
}

export function withoutCounters(object: JsonObject): JsonObject {
  return withMetadata(object, { resourceVersion: undefined, generation: undefined });
}

/** Gives equal values one number. A part that states share is looked at once, so a play costs what it changed. */
export class Fingerprints {
  private readonly numbers = new Map<string, number>();
  /** By the identity of a map or a list, and by the value of a scalar. */
  private readonly known = new Map<unknown, number>();

  of(object: JsonObject): number {
    const known = this.known.get(object) ?? this.number(withoutCounters(object));
    this.known.set(object, known);
    return known;
  }

  private number(value: unknown): number {
    let known = this.known.get(value);
    if (known === undefined) this.known.set(value, (known = this.intern(this.textOf(value))));
    return known;
  }

  private textOf(value: unknown): string {
    if (Array.isArray(value)) return `[${value.map((item) => this.number(item)).join()}`;
    if (!isRecord(value)) return `${typeof value} ${withOnePodIp(withoutTimes(String(value)))}`;
    const fields = Object.keys(value).map((name) => `${this.intern(name)}:${this.number(value[name])}`);
    return `{${fields.sort().join()}`;
  }

  private intern(text: string): number {
    const number = this.numbers.get(text) ?? this.numbers.size;
    this.numbers.set(text, number);
    return number;
  }
}

/** Of two values that count as the same: whether the new one has a new address, or a time with a fraction of a second. */
export function changesAtEveryPlay(value: unknown, before: unknown): boolean {
  if (value === before) return false;
  if (Array.isArray(value))
    return value.some((item, index) => changesAtEveryPlay(item, valueAt(before, index)));
  if (isRecord(value))
    return Object.entries(value).some(([name, one]) => changesAtEveryPlay(one, valueAt(before, name)));
  return typeof value === 'string' && (/:\d\d\.\d/.test(value) || withOnePodIp(value) !== value);
}
