// Go gives the keys of a map in a random order. Here they are sorted, which is one possible order.
import { allocate } from '../../../../core/budget.ts';
import { sortedEntries } from '../../../go/strings.ts';
import { unsupported } from '../../../run-errors.ts';
import type { Family } from '../call.ts';
import { fail, refuse } from '../errors.ts';
import { show } from '../format.ts';
import { chargeItems, CONTAINER_BYTES, descend, Dict, List, type Value } from '../value.ts';
import { isEmpty } from './defaults.ts';

export const DICTS: Family = {
  dict,
  get: (dict: Dict, key: string) => (dict.has(key) ? (dict.get(key) ?? null) : ''),
  hasKey: (dict: Dict, key: string) => dict.has(key),
  dig,
  pluck: (key: string, ...dicts: Dict[]) =>
    dicts.filter((dict) => dict.has(key)).map((dict) => dict.get(key) ?? null),
  keys: (...dicts: Dict[]) => dicts.flatMap(entriesOf).map(([key]) => key),
  values: (dict: Dict) => entriesOf(dict).map(([, value]) => value),

  set: (dict: Dict, key: string, value: Value) =>
    dict.isNil ? refuse(null, 'a map that exists') : dict.set(key, value),
  unset: (dict: Dict, key: string) => {
    dict.delete(key);
    return dict;
  },
  pick: (dict: Dict, ...keys: string[]) =>
    new Dict(keys.filter((key) => dict.has(key)).map((key) => [key, dict.get(key) ?? null])),
  omit: (dict: Dict, ...keys: string[]) => {
    const unwanted = new Set(keys);
    return new Dict(entriesOf(dict).filter(([key]) => !unwanted.has(key)));
  },
  merge: (...dicts: Dict[]) => dicts.reduce((target, source) => merge(target, source, false, 0)),
  mergeOverwrite: (...dicts: Dict[]) => dicts.reduce((target, source) => merge(target, source, true, 0)),
  deepCopy: (value: Value) => deepCopy(value ?? refuse(null, 'a value'), 0),
};

function entriesOf(dict: Dict): [string, Value][] {
  chargeItems(dict.size * 3);
  return sortedEntries(dict);
}

/** A last key without a value gets the empty string. */
function dict(...pairs: Value[]): Dict {
  const made = new Dict();
  for (let at = 0; at < pairs.length; at += 2) {
    made.set(show(pairs[at] ?? null), at + 1 < pairs.length ? (pairs[at + 1] ?? null) : '');
  }
  return made;
}

/** Takes the keys, a default, and the map. */
function dig(...args: Value[]): Value {
  if (args.length < 3) fail('dig takes at least one key, a default and a map');
  const keys = args.slice(0, -2).map((key) => (typeof key === 'string' ? key : refuse(key, 'a string')));
  let value = args.at(-1) ?? null;
  for (const key of keys) {
    if (!(value instanceof Dict) || value.type !== 'map[string]any') refuse(value, 'a map');
    if (!value.has(key)) return args.at(-2) ?? null;
    value = value.get(key) ?? null;
  }
  return value;
}

/** Changes `target`, and the maps within it. An empty value counts as absent. */
function merge(target: Dict, source: Dict, overwrites: boolean, depth: number): Dict {
  const inner = descend(depth);
  const merged = target.isNil && !source.isNil ? new Dict() : target;
  for (const [key, value] of entriesOf(source)) {
    const old = merged.get(key) ?? null;
    if (old instanceof Dict && value instanceof Dict && old.size > 0) {
      if (old.type !== value.type) unsupported('merging maps of different types');
      merge(old, value, overwrites, inner);
    } else if (overwrites || (value !== null && isEmpty(old))) {
      merged.set(key, value);
    }
  }
  return merged;
}

function deepCopy(value: Value, depth: number): Value {
  const inner = descend(depth);
  if (!(value instanceof List || value instanceof Dict) || value.isNil) return value;
  allocate(CONTAINER_BYTES);
  const copyOf = (member: Value): Value => deepCopy(member, inner);
  if (value instanceof List) return new List(value.items.map(copyOf), value.type);
  const copy = new Dict(entriesOf(value).map(([key, member]) => [key, copyOf(member)]));
  return Object.assign(copy, { type: value.type });
}
