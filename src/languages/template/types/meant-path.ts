// The path that was meant by one that leads nowhere, corrected in all its steps at once.
import { type Advice, write } from '../../../core/advice.ts';
import { correctionOf } from '../../../core/nearest.ts';
import type { Chain, Field, Variable } from '../tree.ts';
import type { Scope } from './scope.ts';
import { ANY, type Shape, type Type } from './type.ts';

export type FieldPath = Field | Variable | Chain;

/** Nothing unless the path has just one reading. `start` is the value that it starts from. */
export function meantPath(start: Type, node: FieldPath, scope: Scope): Advice | undefined {
  const { fields } = node;
  const written = pathOf(fields);
  const own = respelt(start, fields) ?? inMetadata(start, fields);
  const elsewhere = otherStartOf(node, scope);
  const other = elsewhere && elsewhere !== start ? respelt(elsewhere, fields) : undefined;
  if (own === undefined)
    return other === undefined ? undefined : write(`${node.type === 'field' ? '$' : ''}${other}`, node);
  // A .name that the object lacks may be that of an item, with the range left out.
  if (own === written || other === written || written === '.name') return undefined;
  return write(own, { start: node.end - written.length, end: node.end });
}

/** `$` for a path that starts at the dot, and the dot for one that starts at `$`. */
export function otherStartOf(node: FieldPath, scope: Scope): Type | undefined {
  if (node.type === 'field') return scope.peekRoot();
  return node.type === 'variable' && node.name === '$' ? scope.dot : undefined;
}

function respelt(start: Type, names: readonly string[]): string | undefined {
  let type = start;
  const meant: string[] = [];
  for (const name of names) {
    if (type.type !== 'any' && type.type !== 'map') return undefined;
    const field = type.type === 'map' && !type.shape.rest ? fieldMeantBy(name, type.shape) : name;
    if (field === undefined) return undefined;
    const known = type.type === 'map' ? (type.shape.field(field) ?? type.shape.rest) : undefined;
    // Where the fields are not known, a name in Go's spelling would stay wrong, and no longer be reported.
    if ((known ?? ANY).type === 'any' && (meant.length === 0 || /^[A-Z]/.test(field))) return undefined;
    type = known ?? ANY;
    meant.push(field);
  }
  return pathOf(meant);
}

function fieldMeantBy(name: string, shape: Shape): string | undefined {
  if (shape.field(name)) return name;
  return name === 'ObjectMeta' && shape.field('metadata') ? 'metadata' : correctionOf(name, shape.names());
}

/** Go reads the metadata as fields of the object itself, as in `.Name`. */
function inMetadata(start: Type, names: readonly string[]): string | undefined {
  return /^(?:name|namespace|labels|annotations|uid)$/i.test(names[0] ?? '')
    ? respelt(start, ['metadata', ...names])
    : undefined;
}

function pathOf(names: readonly string[]): string {
  return names.map((name) => `.${name}`).join('');
}
