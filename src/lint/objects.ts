// Which objects a document holds, and which of them are ours or were meant to be.
import type { Finding } from '../findings/finding.ts';
import { Path } from '../findings/path.ts';
import { kinds } from '../kinds/index.ts';
import type { Kind } from '../kinds/kind.ts';
import { apiVersionOf } from '../schema/resource.ts';
import { schemaAt } from '../schema/schema.ts';
import { nearest } from '../text/nearest.ts';
import { quote } from '../text/printable.ts';
import { textAt } from './outcome.ts';
import { nearMiss } from './rules.ts';
import { itemsOf, type Tree } from './yaml/tree.ts';

export interface Written {
  readonly tree: Tree;
  readonly apiVersion: string | undefined;
  readonly kind: string | undefined;
}

/** To kubectl, whatever has `items` is a list. Items that name no type take it from a `StageList`. */
export function* objectsIn(tree: Tree, list?: Written): Iterable<Written> {
  const own = { tree, apiVersion: textAt(tree.value, 'apiVersion'), kind: textAt(tree.value, 'kind') };
  const items = tree.members?.get('items')?.tree;
  if (items && Array.isArray(items.value) && !kindOf(own)) {
    for (const item of itemsOf(items)) yield* objectsIn(item, own);
  } else if (list && own.apiVersion === undefined && own.kind === undefined) {
    yield { tree, apiVersion: list.apiVersion, kind: list.kind?.replace(/List$/, '') };
  } else yield own;
}

export function kindOf(written: Written): Kind | undefined {
  return kinds.find((kind) => kind.kind === written.kind && apiVersionOf(kind) === written.apiVersion);
}

/** For an object that is not ours: the kind that it was meant to be, if any, and what to mend. */
export function nearMissOf(written: Written): { kind: Kind; findings: Finding[] } | undefined {
  const kind = kinds.find((candidate) => isMeant(written, candidate));
  if (!kind) return undefined;
  const wanted = { apiVersion: apiVersionOf(kind), kind: kind.kind };
  const findings = (['apiVersion', 'kind'] as const)
    .filter((field) => written[field] !== wanted[field])
    .map((field) => {
      const fault = written[field] === undefined ? 'is absent' : `is ${quote(written[field])}`;
      return nearMiss.at(Path.root.child(field), `${fault}; write "${field}: ${wanted[field]}"`);
    });
  return { kind, findings };
}

function isMeant({ tree, apiVersion, kind }: Written, ours: Kind): boolean {
  if (kind === undefined) {
    // Every built-in kind could be `v1`; and the other kinds of a group have other fields.
    return ours.group !== '' && apiVersion === apiVersionOf(ours) && hasFieldsOf(ours, tree);
  }
  if (!nearest(kind.normalize('NFKC').trim(), [ours.kind])) return false;
  return apiVersion === undefined ? kind === ours.kind && hasFieldsOf(ours, tree) : isNear(apiVersion, ours);
}

/** Whether its `spec`, or the like, has a field that the kind has. */
function hasFieldsOf({ specFields, fields }: Kind, tree: Tree): boolean {
  return specFields.some((field) => {
    const known = schemaAt(fields, field);
    const names = [...(tree.members?.get(field)?.tree.members?.keys() ?? [])];
    return known !== undefined && names.some((name) => schemaAt(known, name));
  });
}

/** Other projects have kinds named Stage and Node too, in groups that look nothing like ours. */
function isNear(apiVersion: string, ours: Kind): boolean {
  const [group = '', version] = apiVersion.normalize('NFKC').trim().toLowerCase().split('/');
  if (version === undefined && /^v\d/.test(group)) return true;
  if (ours.group === '') return group === '' || group === 'core';
  const [project = ''] = ours.group.split('.');
  return group.split('.').includes(project) || nearest(group, [ours.group]) !== undefined;
}
