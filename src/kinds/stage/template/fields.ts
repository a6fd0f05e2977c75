// The maps and lists of the output, against the fields of the kind.
import { spend } from '../../../core/budget.ts';
import { printable, quote, series } from '../../../core/wording.ts';
import { type ObjectSchema, schemaAt } from '../../../kubernetes/schema/schema.ts';
import { enforcesRequired } from '../../../kubernetes/schema/supplement.ts';
import { describeViolation, findViolated } from '../../../kubernetes/storage/constraints.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import {
  entryOf,
  isEmpty,
  type YamlEntry,
  type YamlList,
  type YamlMap,
  type YamlNode,
} from '../../../languages/yaml/tree.ts';
import { wrongCollection } from './collection-messages.ts';
import { checkMergedConditions } from './conditions.ts';
import {
  childOf,
  type Destination,
  isMetadataIgnored,
  type OutputPath,
  reportIgnored,
} from './destination.ts';
import { knownText, lacks } from './entries.ts';
import type { OutputCheck } from './output-check.ts';
import { reportValue } from './output-value.ts';
import { missingField, repeatedKey, wrongValue } from './rules.ts';
import { checkSpread, isClosed, reportUnknown } from './unknown-fields.ts';
import { checkScalar } from './values.ts';

export class FieldChecker {
  /** The furthest offset visited. A node that starts before it is an alias of one that was checked. */
  private reached = 0;

  constructor(
    readonly check: OutputCheck,
    readonly destination: Destination,
  ) {}

  visit(node: YamlNode, path: OutputPath): void {
    spend();
    if (node.start < this.reached) return;
    this.reached = node.start;
    const { type } = path.schema;
    if (node.type === 'scalar') checkScalar({ node, path, check: this.check });
    else if (node.type === 'list' && (type === 'list' || type === 'unknown')) this.list(node, path);
    else if (node.type === 'map' && (type === 'object' || type === 'map' || type === 'unknown'))
      this.map(node, path);
    else {
      const value = { node, path, check: this.check };
      reportValue(wrongValue, value, wrongCollection(node.type, value));
    }
  }

  private list(list: YamlList, path: OutputPath): void {
    const { schema } = path;
    const { type } = this.destination;
    const values = type === 'strategic' ? list.items.filter((item) => !entryOf(item, '$patch')) : list.items;
    const inner = childOf(path, 0, schemaAt(schema, 0));
    for (const item of values) this.visit(item, inner);
    if (type === 'merge' && path.field === 'status.conditions')
      checkMergedConditions(list, inner.schema, this.check);
    if (type !== 'strategic' || schema.type !== 'list') return;
    if (!schema.merges) this.checkRemovals(list, path);
    else if (schema.mergeKey !== undefined) this.checkMergeKeys(list, values, schema.mergeKey, path);
  }

  /** For a list that a strategic patch replaces. */
  private checkRemovals({ items }: YamlList, { name, field }: OutputPath): void {
    const span = items.find((item) => knownText(item, '$patch') === 'delete');
    if (!span) return;
    const message = `${printable(name)} is replaced whole, so "$patch: delete" cannot pick out an item; print the items to keep`;
    this.check.report(wrongValue, { span, certainty: 'possible', subject: `${field}.$patch`, message });
  }

  /** For a list that a strategic patch merges by `key`. `values` are its items, less the directives. */
  private checkMergeKeys(
    { items }: YamlList,
    values: readonly YamlNode[],
    key: string,
    path: OutputPath,
  ): void {
    const keyless = values.find((item) => this.lacks(item, key));
    // With `$patch: replace` among them, the items are not merged.
    if (!keyless || items.some((item) => entryOf(item, '$patch') && !entryOf(item, key))) return;
    const message = `a strategic patch finds an item of ${printable(path.name)} by its ${key}, and fails without one; add it`;
    this.check.report(missingField, { span: keyless, subject: `${path.field}.${key}`, message });
  }

  private map(map: YamlMap, outer: OutputPath): void {
    const { schema } = outer;
    // An unknown key may turn out to equal another, and override it.
    const hasHoles = map.entries.some(({ name }) => name.includes(HOLE));
    const path: OutputPath = hasHoles ? { ...outer, certainty: 'possible' } : outer;
    let repeats = false;
    let above: YamlEntry | undefined;
    for (const entry of map.entries) {
      const { name, key, value } = entry;
      if (entry.merged || (name.startsWith('$') && this.destination.type === 'strategic')) continue;
      const field = schemaAt(schema, name);
      const winner = entryOf(map, name);
      this.reached = Math.max(this.reached, key.start);
      if (hasHoles && name.includes(HOLE)) {
        checkSpread(entry, above, path, this.check);
        this.visit(value, childOf(path, 'the value', field));
      } else if (winner && winner !== entry) {
        repeats ||= this.checkLoop(entry, winner, path) || this.checkTwice(entry, winner, path);
      } else if (path.field === 'metadata' && isMetadataIgnored(name, this.destination)) {
        reportIgnored(name, key, this.check);
      } else if (field || !isClosed(schema)) {
        if (schema.type === 'map') this.checkKey(entry, path);
        this.visit(value, childOf(path, name, field));
      } else {
        const meant = reportUnknown(entry, map, above, path, this.check);
        // The items of a misspelt list are checked as they will be once it is spelt right.
        if (meant?.schema.type === 'list' && value.type === 'list') this.visit(value, meant);
      }
      above = entry;
    }
    if (schema.type === 'object' && path.isWhole) this.checkRequired(map, path, schema);
  }

  /** The key of a label or an annotation. */
  private checkKey({ name, key, value }: YamlEntry, path: OutputPath): void {
    const violated = findViolated(name, `${path.field}.<key>`, path.resource);
    if (!violated || isEmpty(value)) return;
    const message = (): string => describeViolation(name, violated);
    const subject = `${path.field}.${name}`;
    this.check.report(wrongValue, { span: key, certainty: 'possible', subject, message });
  }

  /** Reports a key that is written twice, and says whether it did. Outside a list, a first scalar may be a default. */
  private checkTwice({ key, value, name }: YamlEntry, winner: YamlEntry, path: OutputPath): boolean {
    const { render } = this.check;
    const isItem = path.parent?.schema.type === 'list';
    if (winner.merged || (value.type === 'scalar' && !isItem)) return false;
    const [first, second] = [render.pieceAt(key.start), render.pieceAt(winner.key.start)];
    if (first?.source !== 'text' || second?.source !== 'text' || first.block !== second.block) return false;
    if (render.sourceOffset(key.start) >= render.sourceOffset(winner.key.start)) return false;
    const [lost, kept] = [value, winner.value].map(({ start, end }) => render.text.slice(start, end).trim());
    if (lost === kept) return false;
    const advice = isItem ? 'start each item with "- "' : 'join the two';
    const message = `${quote(name)} is written twice, and only the last counts; ${advice}`;
    this.check.report(repeatedKey, { span: winner.key, subject: `${path.field}.${name}`, message });
    return true;
  }

  /** Reports a key that each iteration of a range prints again, and says whether it did. */
  private checkLoop({ key, value, name }: YamlEntry, winner: YamlEntry, path: OutputPath): boolean {
    const { render } = this.check;
    const block = render.pieceAt(key.start)?.block;
    if (block?.under !== 'range' || block.mayJump) return false;
    if (render.sourceOffset(key.start) !== render.sourceOffset(winner.key.start)) return false;
    // The same value again does no harm.
    if (!render.piecesIn(key.start, value.end).some(({ source }) => source === 'item')) return false;
    const asItems =
      path.parent?.schema.type === 'list' || !isClosed(path.schema)
        ? 'start each item with "- "'
        : 'print the items under the key of a list';
    const advice = value.type === 'scalar' ? `${asItems}, or pick one` : 'move the key above the range';
    const message = `the range prints ${quote(name)} for each item, and only the last counts; ${advice}`;
    this.check.report(repeatedKey, { span: key, subject: name, message });
    return true;
  }

  /** Merged lists and applied custom resources are skipped, since the stored object may have the field already. */
  private checkRequired(
    map: YamlMap,
    path: OutputPath,
    { required = [], defaults, name: goType }: ObjectSchema,
  ): void {
    const { type } = this.destination;
    const list = path.parent?.schema;
    const isMerged = type === 'strategic' && list?.type === 'list' && list.merges;
    const isEnforced =
      goType === undefined
        ? path.resource?.openApi && type !== 'apply'
        : enforcesRequired(goType) && !isMerged;
    if (!isEnforced) return;
    // The defaults of a built-in type are only its zero values.
    const missing = required.filter(
      (name) => (goType !== undefined || !defaults?.has(name)) && this.lacks(map, name),
    );
    if (missing.length === 0) return;
    const fields = printable(series(missing, 'and'), 100);
    const advice = `add ${missing.length > 1 ? 'them' : 'it'}`;
    const message = `${goType ? 'the API server' : 'the CRD'} requires ${fields} in ${printable(path.name)}, so the patch is refused; ${advice}`;
    this.check.report(missingField, { span: map, subject: `${path.field}.${missing.join()}`, message });
  }

  private lacks(node: YamlNode, key: string): boolean {
    return node.type === 'map' && this.check.isComplete && lacks(node, key);
  }
}
