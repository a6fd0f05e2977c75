// The maps and lists of the output, against the fields of the kind.
import { spend } from '../../../core/budget.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import {
  entryOf,
  isEmpty,
  type YamlEntry,
  type YamlList,
  type YamlMap,
  type YamlNode,
} from '../../../languages/yaml/tree.ts';
import { type ObjectSchema, schemaAt } from '../../../kubernetes/schema/schema.ts';
import { enforcesRequired } from '../../../kubernetes/schema/supplement.ts';
import { describeViolation, findViolated } from '../../../kubernetes/storage/constraints.ts';
import { series } from '../../../core/text/phrases.ts';
import { printable, quote } from '../../../core/text/printable.ts';
import {
  type Destination,
  isMetadataIgnored,
  type OutputPath,
  childOf,
  reportIgnored,
} from './destination.ts';
import type { Reading } from './reading.ts';
import { missingField, repeatedKey, wrongValue } from './rules.ts';
import { checkSpread, isClosed, reportUnknown } from './unknown-fields.ts';
import { wrongCollection } from './value-messages.ts';
import { checkScalar } from './values.ts';

export class FieldChecker {
  /** A node that starts before this has been checked, and is here again through an alias. */
  private reached = 0;

  constructor(
    readonly reading: Reading,
    readonly destination: Destination,
  ) {}

  check(node: YamlNode, path: OutputPath): void {
    spend();
    if (node.start < this.reached) return;
    this.reached = node.start;
    const { type } = path.schema;
    if (node.type === 'scalar') checkScalar(node, path, this.reading);
    else if (node.type === 'list' && (type === 'list' || type === 'unknown')) this.list(node, path);
    else if (node.type === 'map' && (type === 'object' || type === 'map' || type === 'unknown'))
      this.map(node, path);
    else this.reading.report(wrongValue, node.start, wrongCollection(node, path), path.doubtful);
  }

  private list({ items }: YamlList, path: OutputPath): void {
    const { schema } = path;
    const isStrategic = this.destination.type === 'strategic';
    const values = isStrategic ? items.filter((item) => !entryOf(item, '$patch')) : items;
    const inner = childOf(path, 0, schemaAt(schema, 0));
    for (const item of values) this.check(item, inner);

    const key = isStrategic && schema.type === 'list' && schema.merges ? schema.mergeKey : undefined;
    const keyless = key === undefined ? undefined : values.find((item) => this.lacks(item, key));
    // With `$patch: replace` among them, the items are not merged.
    if (key === undefined || !keyless || items.some((item) => entryOf(item, '$patch') && !entryOf(item, key)))
      return;
    const message = `a strategic patch finds an item of ${printable(path.name)} by its ${key}, and fails without one; add it`;
    this.reading.report(missingField, keyless.start, message);
  }

  private map(map: YamlMap, outer: OutputPath): void {
    const { schema } = outer;
    // A key that is not known may be any other, and take its place.
    const hasHoles = map.entries.some(({ name }) => name.includes(HOLE));
    const path = hasHoles ? { ...outer, doubtful: true } : outer;
    let repeats = false;
    let above: YamlEntry | undefined;
    for (const entry of map.entries) {
      const { name, key, value } = entry;
      if (entry.merged || (name.startsWith('$') && this.destination.type === 'strategic')) continue;
      const field = schemaAt(schema, name);
      const winner = entryOf(map, name);
      this.reached = Math.max(this.reached, key.start);
      if (hasHoles && name.includes(HOLE)) {
        checkSpread(entry, above, path, this.reading);
        this.check(value, childOf(path, 'the value', field));
      } else if (winner && winner !== entry) {
        repeats ||= this.checkLoop(entry, winner) || this.checkTwice(entry, winner, path);
      } else if (path.field === 'metadata' && isMetadataIgnored(name, this.destination)) {
        reportIgnored(name, key.start, this.reading);
      } else if (field || !isClosed(schema)) {
        if (schema.type === 'map') this.checkKey(entry, path);
        this.check(value, childOf(path, name, field));
      } else {
        const meant = reportUnknown(entry, above, path, this.reading);
        // The items of a misspelt list are checked as they will be once it is spelt right.
        if (meant?.schema.type === 'list' && value.type === 'list') this.check(value, meant);
      }
      above = entry;
    }
    if (schema.type === 'object' && path.isWhole) this.checkRequired(map, path, schema);
  }

  /** The key of a label or an annotation. */
  private checkKey({ name, key, value }: YamlEntry, path: OutputPath): void {
    const violated = findViolated(name, `${path.field}.<key>`, path.resource);
    if (violated && !isEmpty(value))
      this.reading.report(wrongValue, key.start, () => describeViolation(name, violated), true);
  }

  /** Says whether `entry` is lost to the same key further down. A scalar outside a list may be meant as a default. */
  private checkTwice({ key, value, name }: YamlEntry, winner: YamlEntry, path: OutputPath): boolean {
    const { render } = this.reading;
    const isItem = path.parent?.schema.type === 'list';
    if (winner.merged || (value.type === 'scalar' && !isItem)) return false;
    const [first, second] = [render.pieceAt(key.start), render.pieceAt(winner.key.start)];
    if (first?.source !== 'text' || second?.source !== 'text' || first.block !== second.block) return false;
    if (render.sourceOffset(key.start) >= render.sourceOffset(winner.key.start)) return false;
    const [lost, kept] = [value, winner.value].map(({ start, end }) => render.text.slice(start, end).trim());
    if (lost === kept) return false;
    const fix = isItem ? 'start each item with "- "' : 'join the two';
    this.reading.report(
      repeatedKey,
      winner.key.start,
      `${quote(name)} is written twice, and only the last counts; ${fix}`,
    );
    return true;
  }

  /** Says whether `entry` is lost to the same key from the next turn of a range. */
  private checkLoop({ key, value, name }: YamlEntry, winner: YamlEntry): boolean {
    const { render } = this.reading;
    const block = render.pieceAt(key.start)?.block;
    if (block?.under !== 'range' || block.mayJump) return false;
    if (render.sourceOffset(key.start) !== render.sourceOffset(winner.key.start)) return false;
    // The same value again does no harm.
    if (!render.piecesIn(key.start, value.end).some(({ source }) => source === 'item')) return false;
    const fix =
      value.type === 'scalar' ? 'start each item with "- ", or pick one' : 'move the key above the range';
    const message = `the range prints ${quote(name)} for each item, and only the last counts; ${fix}`;
    this.reading.report(repeatedKey, key.start, message);
    return true;
  }

  /** A list that is merged may have the field already, and so may the object that an apply finds. */
  private checkRequired(
    map: YamlMap,
    path: OutputPath,
    { required = [], defaults, name: goType }: ObjectSchema,
  ): void {
    const { type } = this.destination;
    const list = path.parent?.schema;
    const isMerged = type === 'strategic' && list?.type === 'list' && list.merges;
    if (
      goType === undefined
        ? !path.resource?.openApi || type === 'apply'
        : !enforcesRequired(goType) || isMerged
    )
      return;
    // The defaults of a built-in type are only its zero values.
    const missing = required.filter(
      (name) => (goType !== undefined || !defaults?.has(name)) && this.lacks(map, name),
    );
    if (missing.length === 0) return;
    const fields = printable(series(missing, 'and'), 100);
    const fix = `add ${missing.length > 1 ? 'them' : 'it'}`;
    const message = `${goType ? 'the API server' : 'the CRD'} requires ${fields} in ${printable(path.name)}, so the patch is refused; ${fix}`;
    this.reading.report(missingField, map.start, message);
  }

  private lacks(node: YamlNode, key: string): boolean {
    return node.type === 'map' && this.reading.isComplete && lacks(node, key);
  }
}

/** Whether the key is certainly not there. */
export function lacks(node: YamlNode, key: string): boolean {
  if (node.type === 'scalar') return !node.text.includes(HOLE);
  if (node.type === 'list') return true;
  spend(node.entries.length);
  return !node.entries.some(({ name }) => name === key || name.includes(HOLE));
}
