import type { Explanation } from '../../../core/advice.ts';
import type { Rule } from '../../../core/finding.ts';
import { printable } from '../../../core/wording.ts';
import { constraintsOn } from '../../../kubernetes/storage/constraints.ts';
import type { YamlNode, YamlScalar } from '../../../languages/yaml/tree.ts';
import type { OutputPath } from './destination.ts';
import type { OutputCheck } from './output-check.ts';

/** One value of the output, and where it lands. */
export interface OutputValue<Node = YamlNode> {
  readonly node: Node;
  readonly path: OutputPath;
  readonly check: OutputCheck;
}

export type OutputScalar = OutputValue<YamlScalar>;

/** All mistakes in one value have the same span and subject. */
export function reportValue(
  rule: Rule,
  { node, path, check }: OutputValue,
  { message, fix }: Explanation,
  certainty = path.certainty,
): void {
  const subject = `${path.field} ${path.name}: ${node.type === 'scalar' ? node.text : node.type}`;
  check.report(rule, { span: node, certainty, subject, message, fix });
}

export function placeOf({ name, parent }: OutputPath): string {
  return `${parent?.schema.type === 'list' ? 'an item of ' : ''}${printable(name)}`;
}

export function takesAnyText({ schema, field, resource }: OutputPath): boolean {
  return (
    schema.type === 'string' && !schema.format && !schema.enum && constraintsOn(field, resource).length === 0
  );
}
