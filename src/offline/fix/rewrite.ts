// From a fix, which speaks of an object's fields, to replacements in the text that the object was read from.
import type { Edit, Fix, Replacement } from '../../core/fix.ts';
import type { Path, Segment } from '../../core/path.ts';
import { isRecord } from '../../core/record.ts';
import { remembered } from '../../core/remembered.ts';
import { covering, type Span } from '../../core/span.ts';
import { at } from '../../kubernetes/json.ts';
import { entryOf, toJson, type YamlScalar } from '../../languages/yaml/tree.ts';
import {
  addEntry,
  holdsAlias,
  type MapPlace,
  moveEntry,
  removeEntry,
  renameEntry,
  soleEntry,
} from './entries.ts';
import { inOrder, type Place, placeAt, readsAs } from './place.ts';
import { replaceInScalar, setScalar } from './scalars.ts';

export interface Rewrite {
  /** In the order of the text. */
  readonly replacements: readonly Replacement[];
  /** The text that it relies on. Rewrites whose scopes do not touch can be made together. */
  readonly scope: Span;
}

/** Nothing if any of the edits cannot be made safely. `path` is the field of the edits that name none. */
export function rewriteOf(object: Place, path: Path, fix: Fix): Rewrite | undefined {
  const parts: (Rewrite | undefined)[] = [];
  const byText = new Map<string, { field: Path; changes: Replacement[] }>();
  for (const edit of fix) {
    const field = edit.field ?? path;
    if (edit.type !== 'replace') parts.push(rewriteField(object, field, edit));
    else remembered(byText, field.pointer(), () => ({ field, changes: [] })).changes.push(edit);
  }
  for (const { field, changes } of byText.values())
    parts.push(rewriteText(object, field.segments(), changes));
  if (!parts.every((part) => part !== undefined)) return undefined;
  return together(
    parts.flatMap(({ replacements }) => replacements),
    parts.map(({ scope }) => scope),
  );
}

/** Makes `changes` in the string at `path`. */
export function rewriteText(
  object: Place,
  path: readonly Segment[],
  changes: readonly Replacement[],
): Rewrite | undefined {
  const scalar = scalarAt(object, path);
  const ordered = inOrder(changes);
  return scalar && ordered && together(replaceInScalar(scalar, ordered));
}

function rewriteField(object: Place, field: Path, edit: Exclude<Edit, Replacement>): Rewrite | undefined {
  if (edit.type === 'move') return move(object, field, edit.to);
  if (edit.type === 'remove') return remove(object, field);
  const scalar = scalarAt(object, field.segments());
  if (scalar) return together(setScalar(scalar, edit.type === 'set' ? edit.value : scalar.node.text));
  const map = vacantMap(object, field);
  if (!map || edit.type !== 'set') return undefined;
  const name = String(field.segment);
  return verified(map, [addEntry(map, name, edit.value)], (value) => (value[name] = edit.value));
}

function remove(object: Place, field: Path): Rewrite | undefined {
  const name = String(field.segment);
  const map = mapAt(object, holderOf(field));
  const entry = map && soleEntry(map, name);
  const removal = entry && !holdsAlias(entry.value) && removeEntry(map, entry);
  return removal ? verified(map, [removal], (value) => Reflect.deleteProperty(value, name)) : undefined;
}

function move(object: Place, field: Path, to: Path): Rewrite | undefined {
  const [oldName, newName] = [String(field.segment), String(to.segment)];
  const [oldPath, newPath] = [holderOf(field), holderOf(to)];
  const [source, target] = [mapAt(object, oldPath), vacantMap(object, to)];
  const entry = source && soleEntry(source, oldName);
  if (!entry || !target) return undefined;
  if (source.node === target.node) return together([renameEntry(entry, newName)], [source.node]);

  const fork = oldPath.findIndex((segment, index) => segment !== newPath[index]);
  const shared = fork === -1 ? oldPath : oldPath.slice(0, fork);
  const common = placeAt(object, shared);
  const replacements = !holdsAlias(entry.value) && moveEntry(source, entry, target, newName);
  if (!common || !replacements) return undefined;
  return verified(common, replacements, (value) => {
    const [from, into] = [oldPath, newPath].map((path) => at(value, ...path.slice(shared.length)));
    if (isRecord(into)) into[newName] = toJson(entry.value);
    if (isRecord(from)) Reflect.deleteProperty(from, oldName);
  });
}

/** The rewrite, if the map then reads as `change` makes of its present value. */
function verified(
  map: Place,
  replacements: Replacement[],
  change: (value: Record<string, unknown>) => unknown,
): Rewrite | undefined {
  const rewrite = together(replacements, [map.node]);
  const expected = toJson(map.node);
  if (!rewrite || !isRecord(expected)) return undefined;
  change(expected);
  return readsAs(map, rewrite.replacements, expected) ? rewrite : undefined;
}

/** Nothing if there are no replacements, or if they overlap. */
function together(unordered: readonly Replacement[] = [], scopes: readonly Span[] = []): Rewrite | undefined {
  const replacements = inOrder(unordered);
  if (!replacements?.length) return undefined;
  return { replacements, scope: covering([...scopes, ...replacements.map(({ span }) => span)]) };
}

function scalarAt(object: Place, path: readonly Segment[]): Place<YamlScalar> | undefined {
  const place = placeAt(object, path);
  return place?.node.type === 'scalar' ? { ...place, node: place.node } : undefined;
}

function mapAt(object: Place, path: readonly Segment[]): MapPlace | undefined {
  const place = placeAt(object, path);
  return place?.node.type === 'map' ? { ...place, node: place.node } : undefined;
}

function holderOf(field: Path): Segment[] {
  return field.segments().slice(0, -1);
}

/** The map that `field` would stand in, if it has no such key yet. */
function vacantMap(object: Place, field: Path): MapPlace | undefined {
  const map = mapAt(object, holderOf(field));
  return entryOf(map?.node, String(field.segment)) ? undefined : map;
}
