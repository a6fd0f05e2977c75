// Faults of the writing, which the API server never gets to see.
import type { Finding } from '../findings/finding.ts';
import { Path } from '../findings/path.ts';
import { repeatedKey } from '../kinds/file/rules.ts';
import { type Shape, shapeAt } from '../kinds/shape/shape.ts';
import type { Tree } from './yaml/tree.ts';

export function* repeatedKeys({ members }: Tree, shape: Shape, path = Path.root): Iterable<Finding> {
  for (const [segment, { tree, repeated }] of members ?? []) {
    if (!repeated && !tree.members) continue;
    const at = stepFrom(path, segment, shape);
    if (repeated) yield repeatedKey.at(at, 'is written twice, and the earlier value is lost; remove one');
    const inner = shapeAt(shape, segment);
    if (inner) yield* repeatedKeys(tree, inner, at);
  }
}

function stepFrom(path: Path, segment: string | number, shape: Shape): Path {
  if (typeof segment === 'number') return path.index(segment);
  return shape.is === 'map' ? path.key(segment) : path.child(segment);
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
