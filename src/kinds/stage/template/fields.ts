// The maps and lists of the output, against the fields of the kind.
import { spend } from '../../../budget/budget.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import {
  entryOf,
  type YamlEntry,
  type YamlList,
  type YamlMap,
  type YamlNode,
} from '../../../languages/yaml/tree.ts';
import { type ObjectSchema, type Schema, schemaAt, UNKNOWN } from '../../../schema/schema.ts';
import { nearest } from '../../../text/nearest.ts';
import { series } from '../../../text/phrases.ts';
import { printable, quote } from '../../../text/printable.ts';
import type { Destination } from './destination.ts';
import { nameOf } from './input.ts';
import type { Reading } from './reading.ts';
import { missingField, repeatedKey, unknownField } from './rules.ts';
import { checkScalar, LABELS, reportWrongType } from './values.ts';

/** Where a value of the output lands. */
export interface Place {
  readonly schema: Schema;
  /** Its key, or that of the list that it is an item of. */
  readonly name: string;
  readonly parent?: Place;
  /** The value may never be stored or even validated. */
  readonly doubtful?: boolean | undefined;
  /** It is the object itself, or its own metadata. */
  readonly isObject?: boolean;
  readonly isMetadata?: boolean | undefined;
  /** It lies in the object's status, or in a custom resource. */
  readonly inStatus?: boolean | undefined;
  readonly isCustom: boolean;
  /** The value is not merged with what is stored, and so has to be complete. */
  readonly isWhole?: boolean | undefined;
}

export function placeOfObject({ schema, resource }: Destination): Place {
  return { schema, name: 'the object', isObject: true, isCustom: resource?.openApi !== undefined };
}

export function placeIn(parent: Place, key: string | number, schema = UNKNOWN): Place {
  return {
    schema: parent.isMetadata && key === 'labels' ? LABELS : schema,
    name: typeof key === 'string' ? key : parent.name,
    parent,
    doubtful: parent.doubtful,
    isMetadata: parent.isObject && key === 'metadata',
    inStatus: parent.isObject ? key === 'status' : parent.inStatus,
    isCustom: parent.isCustom,
    isWhole: parent.isWhole === true || typeof key === 'number',
  };
}

export class FieldChecker {
  /** A node that starts before this has been checked, and is here again through an alias. */
  private reached = 0;

  constructor(
    readonly reading: Reading,
    readonly destination: Destination,
  ) {}

  check(node: YamlNode, place: Place): void {
    spend();
    if (node.start < this.reached) return;
    this.reached = node.start;
    const { type } = place.schema;
    if (node.type === 'scalar') checkScalar(node, place, this.reading);
    else if (node.type === 'list' && (type === 'list' || type === 'unknown')) this.list(node, place);
    else if (node.type === 'map' && (type === 'object' || type === 'map' || type === 'unknown'))
      this.map(node, place);
    else reportWrongType(node, place, this.reading);
  }

  private list({ items }: YamlList, place: Place): void {
    const { schema } = place;
    const isStrategic = this.destination.type === 'strategic';
    const inner = placeIn(place, 0, schemaAt(schema, 0));
    const isReplaced = (): boolean =>
      items.some((item) => entryOf(item, '$patch') && !entryOf(item, key ?? ''));
    const key = isStrategic && schema.type === 'list' && schema.merges ? schema.mergeKey : undefined;
    let keyless: YamlNode | undefined;
    for (const item of items) {
      if (isStrategic && entryOf(item, '$patch')) continue;
      const found = this.reading.mistakes.length;
      this.check(item, inner);
      if (key !== undefined && found === this.reading.mistakes.length && this.lacks(item, key))
        keyless ??= item;
    }
    if (!keyless || isReplaced()) return;
    const message = `a strategic patch finds an item of ${printable(place.name)} by its ${key ?? ''}, and fails without one; add it`;
    this.reading.report(missingField, keyless.start, message);
  }

  private map(map: YamlMap, place: Place): void {
    const { schema } = place;
    const { entries } = map;
    // A key that is not known may be any other, and take its place.
    const hasHoles = entries.some(({ name }) => name.includes(HOLE));
    if (hasHoles) place = { ...place, doubtful: true };
    const strays: YamlEntry[] = [];
    let repeats = false;
    let previous: YamlEntry | undefined;
    for (const entry of entries) {
      const { name, key, value } = entry;
      const before = previous;
      previous = entry;
      if (entry.merged || (name.startsWith('$') && this.destination.type === 'strategic')) continue;
      const field = schemaAt(schema, name);
      if (hasHoles && name.includes(HOLE)) {
        this.checkSpread(entry, before, place);
        this.check(value, placeIn(place, 'the value', schema.type === 'map' ? schema.items : UNKNOWN));
      } else if (entryOf(map, name) !== entry) {
        repeats ||= this.checkRepeat(entry, entryOf(map, name));
      } else if (!field && schema.type === 'object' && !schema.open) {
        this.stray(entry, strays, place, schema);
      } else {
        this.reached = Math.max(this.reached, key.start);
        this.check(value, placeIn(place, name, field));
      }
    }
    if (strays.length === 0 && schema.type === 'object') this.checkRequired(map, place, schema);
  }

  /** Keys that belong in one other place are one mistake. A misspelt key's value is checked as the meant field's. */
  private stray(entry: YamlEntry, earlier: YamlEntry[], place: Place, schema: ObjectSchema): void {
    const { name, key, value } = entry;
    spend(schema.fields.size);
    const home = homeOf(name, place, schema);
    const before = earlier.at(-1);
    if (home === undefined || !before || homeOf(before.name, place, schema) !== home)
      this.reading.report(unknownField, key.start, noSuchField(name, place, schema));
    earlier.push(entry);
    const meant = home === undefined ? nearest(name, schema.fields.keys()) : undefined;
    const field = meant === undefined ? undefined : schema.fields.get(meant);
    if (meant !== undefined && field?.type === 'list' && value.type === 'list')
      this.check(value, { ...placeIn(place, meant, field), doubtful: true });
  }

  /** Says whether `entry` is lost to the same key from the next turn of a range. */
  private checkRepeat({ key, value, name }: YamlEntry, winner: YamlEntry | undefined): boolean {
    const { render } = this.reading;
    const block = render.pieceAt(key.start)?.block;
    if (!winner || block?.under !== 'range' || block.mayJump) return false;
    if (render.sourceOffset(key.start) !== render.sourceOffset(winner.key.start)) return false;
    // The same value again does no harm.
    if (!render.piecesIn(key.start, value.end).some(({ source }) => source === 'item')) return false;
    const fix =
      value.type === 'scalar' ? 'start each item with "- ", or pick one' : 'move the key above the range';
    this.reading.report(
      repeatedKey,
      key.start,
      `the range prints ${quote(name)} for each item, and only the last counts; ${fix}`,
    );
    return true;
  }

  /** The entries of a map that `YAML` or `toJson` prints. */
  private checkSpread({ key }: YamlEntry, before: YamlEntry | undefined, place: Place): void {
    const { schema } = place;
    const { form, type } = this.reading.render.holeAt(key.start + 1) ?? {};
    if (form !== 'key' || type?.type !== 'map' || schema.type !== 'object' || schema.open) return;
    const names = [...type.shape.names()];
    spend(names.length);
    if (names.some((name) => schema.fields.has(name))) return;
    const above = before && schema.fields.get(before.name)?.type;
    if (before && (above === 'map' || above === 'object')) {
      const message = `these keys land beside ${printable(before.name)}, not under it, and are dropped; indent them all, as YAML .value 1 does by two spaces`;
      this.reading.report(unknownField, key.start, message);
    } else if (names.length > 0 && !before?.name.includes(HOLE)) {
      const message = `${nameOf(schema, place.name)} has none of the fields of ${type.shape.name}, so they are dropped; print them under the right key`;
      this.reading.report(unknownField, key.start, message);
    }
  }

  /** Only a CRD's `required` is enforced as it stands. */
  private checkRequired(
    map: YamlMap,
    place: Place,
    { required, defaults, name: goName }: ObjectSchema,
  ): void {
    if (
      !required ||
      !place.isWhole ||
      !place.isCustom ||
      goName !== undefined ||
      this.destination.type === 'apply'
    )
      return;
    const missing = required.filter((name) => !defaults?.has(name) && this.lacks(map, name));
    if (missing.length === 0) return;
    const fields = printable(series(missing, 'and'), 100);
    const message = `the CRD requires ${fields} in ${printable(place.name)}, so the patch is refused; add ${missing.length > 1 ? 'them' : 'it'}`;
    this.reading.report(missingField, map.start, message);
  }

  private lacks(node: YamlNode, key: string): boolean {
    if (node.type !== 'map' || !this.reading.isComplete) return false;
    return !node.entries.some(({ name }) => name === key || name.includes(HOLE));
  }
}

/** How to move a key to a place nearby that has such a field. */
function homeOf(name: string, place: Place, { fields }: ObjectSchema): string | undefined {
  if (nearest(name, fields.keys())?.toLowerCase() === name.toLowerCase()) return undefined;
  const holders = [...fields].filter(([, field]) => {
    const inner = field.type === 'list' ? field.items : field;
    return inner.type === 'object' && inner.fields.has(name);
  });
  // `state` comes before `lastState`.
  const [holder] = holders.map(([key]) => key).sort((a, b) => a.length - b.length);
  const outer = place.parent?.schema.type === 'list' ? place.parent.parent : place.parent;
  if (outer?.schema.type === 'object' && outer.schema.fields.has(name))
    return `it belongs beside ${printable(place.name)}${outer.isObject ? ', at the top of the object' : ', so outdent it'}`;
  return holder === undefined || holders.length > 3 ? undefined : `nest it under ${printable(holder)}`;
}

export function noSuchField(name: string, place: Place, schema: ObjectSchema): () => string {
  return () => {
    const near = nearest(name, schema.fields.keys());
    const fix =
      (name === place.name
        ? `the output is already under ${printable(name)}, so leave this level out`
        : undefined) ??
      (name.startsWith('$') ? 'only a strategic patch has directives' : undefined) ??
      homeOf(name, place, schema) ??
      (near === undefined ? undefined : `did you mean ${printable(near)}?`) ??
      (schema.fields.size <= 6
        ? `use ${printable(series([...schema.fields.keys()], 'or'), 120)}`
        : 'remove it');
    return `${nameOf(schema, place.name)} has no field ${quote(name)}, so it is dropped; ${fix}`;
  };
}
