// Ordering an array, by its items or by a key of each. All but `group_by(f)` come in both forms, as `sort` and `sort_by(f)` do.
import { valuesOf } from '../filter.ts';
import { compare, isEqual, type List, listOf, type Value } from '../value.ts';
import { type Builtins, list, ofFilters } from './define.ts';

interface Keyed {
  readonly key: Value;
  readonly item: Value;
}

export const SORTING: Builtins = {
  ...bothForms('sort', (keyed) => groups(keyed).flat()),
  ...bothForms('unique', (keyed) => groups(keyed).map(([first = null]) => first)),
  ...bothForms('group', groups),
  // Among equals, the least is the first and the greatest is the last.
  ...bothForms('min', (keyed) => best(keyed, (order) => order > 0)),
  ...bothForms('max', (keyed) => best(keyed, (order) => order <= 0)),
};

function bothForms(name: string, compute: (keyed: Keyed[]) => Value): Builtins {
  return {
    [`${name}/0`]: ofFilters((input) => compute(listOf(list(input)).map((item) => ({ key: item, item })))),
    [`${name}_by/1`]: ofFilters((input, keys) =>
      compute(list(input).map((item) => ({ key: listOf(valuesOf(keys, item)), item }))),
    ),
  };
}

/** The items of each key, in order. */
function groups(keyed: Keyed[]): List[] {
  const found: { key: Value; items: Value[] }[] = [];
  for (const { key, item } of keyed.sort((a, b) => compare(a.key, b.key))) {
    const last = found.at(-1);
    if (last && isEqual(last.key, key)) last.items.push(item);
    else found.push({ key, items: [item] });
  }
  return found.map(({ items }) => items);
}

function best(keyed: readonly Keyed[], isBeaten: (order: number) => boolean): Value {
  if (keyed.length === 0) return null;
  return keyed.reduce((leader, next) => (isBeaten(compare(leader.key, next.key)) ? next : leader)).item;
}
