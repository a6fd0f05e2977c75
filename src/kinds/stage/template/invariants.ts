// The fields that a template fixes, against what the API server asks of several fields together.
import { spend } from '../../../core/budget.ts';
import { type Schema, schemaAt } from '../../../kubernetes/schema/schema.ts';
import { fits } from '../../../kubernetes/schema/value.ts';
import { type Fields, invariantsOf } from '../../../kubernetes/storage/invariants.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { entryOf, isEmpty, nodeAt, toJson, type YamlNode } from '../../../languages/yaml/tree.ts';
import { type Destination, isIgnored, isMetadataIgnored } from './destination.ts';
import type { OutputCheck } from './output-check.ts';
import { wrongValue } from './rules.ts';

/** `tree` is what the output has for the top-level field `top`. */
export function checkInvariants(
  tree: YamlNode,
  top: string,
  check: OutputCheck,
  destination: Destination,
): void {
  const { resource, schema } = destination;
  const own = schemaAt(schema, top);
  if (!resource || !own || !check.isComplete || isIgnored(top, destination)) return;
  const invariants = invariantsOf(resource, top);
  // A branch or a range may add just what seems to be missing.
  if (invariants.length === 0 || check.render.output.arms().some(({ prints }) => prints)) return;
  for (const { field, test } of invariants) {
    const [, name = '', ...rest] = field.split('.');
    if (top === 'metadata' && isMetadataIgnored(name, destination)) continue;
    const written = new WrittenFields(tree, top, own, destination, check.render.text);
    const complaint = test(field, written, written.stored);
    if (!complaint || written.hasGuessed) continue;
    const { start, node } = nodeAt(tree, [name, ...rest]);
    const message = `the API server refuses this: ${field} ${complaint}`;
    // Only a warning: an older API server checks less.
    const span = { start, end: Math.max(start, node.start) };
    check.report(wrongValue, { span, certainty: 'possible', subject: field, message });
  }
}

/** The object as it will be after the write, as far as the output says. */
class WrittenFields implements Fields {
  /** Whether a field was read that depends on the stored object, or on a value that is not known. */
  hasGuessed = false;
  readonly stored: Fields = { get: () => this.guess(), has: () => Boolean(this.guess()) };

  constructor(
    private readonly tree: YamlNode,
    private readonly top: string,
    private readonly schema: Schema,
    private readonly destination: Destination,
    private readonly output: string,
  ) {}

  get(field: string): unknown {
    return this.read(field, (node) => (this.hasHoles(node) ? this.guess() : toJson(node)));
  }

  has(field: string): boolean {
    const found = this.read(field, (node) => {
      if (node.type !== 'scalar') return node.type === 'map' || node.items.length > 0;
      const { style, text } = node;
      return text === HOLE && style === 'plain' ? this.guess() : text !== '';
    });
    return found === true;
  }

  private read(field: string, use: (node: YamlNode) => unknown): unknown {
    const [top, ...names] = field.split('.');
    // KWOK first tries to create what it applies, so that has to be valid as it stands.
    const isWhole = this.destination.type === 'apply' && this.destination.subresource === '';
    return top === this.top ? this.follow(this.tree, this.schema, names, isWhole, use) : this.guess();
  }

  private follow(
    node: YamlNode | undefined,
    schema: Schema | undefined,
    [name, ...rest]: readonly string[],
    isWhole: boolean,
    use: (node: YamlNode) => unknown,
  ): unknown {
    spend();
    if (!node) return isWhole ? undefined : this.guess();
    if (isEmpty(node)) return undefined;
    if (!schema || !this.isStoredAsWritten(node, schema, isWhole)) return this.guess();
    if (name === undefined) return node.type === 'map' && !isWhole ? this.guess() : use(node);
    const inner = schemaAt(schema, name);
    if (node.type === 'scalar') return this.guess();
    if (node.type === 'map') return this.follow(entryOf(node, name)?.value, inner, rest, isWhole, use);
    const inItem = (item: YamlNode | undefined): unknown => this.follow(item, inner, rest, true, use);
    return name === '*' ? node.items.map(inItem) : inItem(node.items[Number(name)]);
  }

  /** It is not if it has the wrong type, which other rules report, or if it is merged with a stored list. */
  private isStoredAsWritten(node: YamlNode, schema: Schema, isWhole: boolean): boolean {
    if (node.type === 'scalar') return node.text.includes(HOLE) || fits(node.value, schema);
    if (node.type === 'list')
      return schema.type === 'list' && (isWhole || !schema.merges || this.destination.type === 'merge');
    spend(node.entries.length);
    return node.entries.every(({ name }) => !name.includes(HOLE) && schemaAt(schema, name));
  }

  private hasHoles({ start, end }: YamlNode): boolean {
    return this.output.slice(start, end).includes(HOLE);
  }

  private guess(): unknown {
    this.hasGuessed = true;
    return undefined;
  }
}
