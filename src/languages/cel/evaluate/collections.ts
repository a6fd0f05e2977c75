// Looking into lists and maps.
import { quote } from '../../../core/wording.ts';
import { unsupported } from '../../run-errors.ts';
import {
  CelError,
  Dictionary,
  HostObject,
  isList,
  type List,
  plainKey,
  Struct,
  typeOf,
  type Value,
} from './value.ts';

/** Go gives a map's keys in a random order. Here they come as they were written. */
export function itemsOf(range: Value): List {
  if (range instanceof Dictionary) return range.keys;
  if (!isList(range)) throw new CelError(`expected a list or a map, found ${typeOf(range)}`);
  return range;
}

export function member(owner: Value, key: Value): Value {
  if (isList(owner)) return itemAt(owner, key);
  const value = owner instanceof Dictionary || owner instanceof HostObject ? owner.get?.(key) : undefined;
  if (value !== undefined) return value;
  const shown = typeof key === 'string' ? quote(key) : `of type ${typeOf(key)}`;
  if (owner instanceof Dictionary)
    throw new CelError(`no such key ${shown}; test for it first, with has() or in`);
  const why = owner instanceof Struct ? 'dyn() hides the fields of' : 'there are no keys in';
  throw new CelError(`no such key ${shown}: ${why} ${typeOf(owner)}`);
}

function itemAt(items: List, index: Value): Value {
  const position = plainKey(index);
  if (typeof position !== 'bigint') throw new CelError(`cannot index a list with ${typeOf(index)}`);
  const item = items[Number(position)];
  if (item === undefined) throw new CelError(`no item ${position} in a list of ${items.length}`);
  return item;
}

export function hasKey(owner: Value, name: string): boolean {
  if (isList(owner)) throw new CelError(`a list has no fields, so no ${quote(name)}`);
  return (owner instanceof Dictionary || owner instanceof HostObject) && owner.get?.(name) !== undefined;
}

export function asKey(key: Value): Value {
  if (typeof plainKey(key) === 'object') unsupported(`a CEL map with keys of type ${typeOf(key)}`);
  return key;
}
