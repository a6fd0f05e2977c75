// Faults of the writing, which the API server never gets to see.
import type { Finding } from '../findings/finding.ts';
import { Path } from '../findings/path.ts';
import { members } from '../kinds/common/types.ts';
import { type Schema, schemaAt } from '../schema/schema.ts';
import { fits } from '../schema/value.ts';
import { didYouMean } from '../text/phrases.ts';
import { repeatedKey, unknownField } from './rules.ts';
import type { Tree } from './yaml/tree.ts';

export function* repeatedKeys(node: Tree, schema: Schema, path = Path.root): Iterable<Finding> {
  for (const [segment, { tree, repeated }] of node.members ?? []) {
    if (!repeated && !tree.members) continue;
    const at = stepFrom(path, segment, schema);
    if (repeated) yield repeatedKey.at(at, 'is written twice, and the earlier value is lost; remove one');
    const inner = schemaAt(schema, segment);
    if (inner) yield* repeatedKeys(tree, inner, at);
  }
}

function stepFrom(path: Path, segment: string | number, schema: Schema): Path {
  if (typeof segment === 'number') return path.index(segment);
  return schema.type === 'map' ? path.key(segment) : path.child(segment);
}

/** An action with one of Helm's own objects or functions. KWOK's templates look alike, but have neither. */
const HELM_ACTION =
  /\{\{(?:[^{}\n]{0,200}?[\s($])?-?(?:\.(?:Values|Release|Chart|Capabilities|Files)\b|include "|tpl )/g;

/** Where `text` first shows itself to be a Helm template, outside a comment. */
export function findHelmAction(text: string): number | undefined {
  if (text.search(HELM_ACTION) === -1) return undefined;
  const offset = text.replace(/(?<=^|\s)#.*/g, (comment) => ' '.repeat(comment.length)).search(HELM_ACTION);
  return offset === -1 ? undefined : offset;
}

export function* unknownFields(value: unknown, schema: Schema, path = Path.root): Iterable<Finding> {
  if (!fits(value, schema)) return;
  for (const member of members(value, schema, path)) {
    if (member.schema) yield* unknownFields(member.value, member.schema, member.path);
    else if (schema.type === 'object' && !schema.open) {
      const fix = didYouMean(String(member.path.segment), schema.fields.keys());
      yield unknownField.at(member.path, `unknown field${fix || '; remove it, or check its indentation'}`);
    }
  }
}
