import type { Finalizers } from '../kwok/stage.ts';

/** A step's finalizers as a JSON patch. What to add is judged by the list as it was, unless the step empties it. */
export function finalizerOperations(
  present: readonly unknown[],
  { add = [], remove = [], empty }: Finalizers,
): object[] {
  const path = '/metadata/finalizers';
  const unwanted = new Set<unknown>(remove.map(({ value = '' }) => value));
  const added = add.map(({ value = '' }) => value);
  if (empty || present.every((name) => unwanted.has(name))) {
    return [
      ...(present.length > 0 ? [{ op: 'remove', path }] : []),
      ...(added.length > 0 ? [{ op: 'add', path, value: added }] : []),
    ];
  }
  const removals = present.flatMap((name, index) =>
    unwanted.has(name) ? [{ op: 'remove', path: `${path}/${index}` }] : [],
  );
  const additions = added.filter((name) => !present.includes(name));
  return [...removals.reverse(), ...additions.map((value) => ({ op: 'add', path: `${path}/-`, value }))];
}
