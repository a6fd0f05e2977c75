// Objects whose `apiVersion` and `kind` are close to those of a kind that stagedoor knows.
import type { Finding } from '../../core/finding.ts';
import { setTo } from '../../core/fix.ts';
import { nearest } from '../../core/nearest.ts';
import { Path } from '../../core/path.ts';
import { quote } from '../../core/wording.ts';
import { kinds } from '../../kinds/index.ts';
import type { Kind } from '../../kinds/kind.ts';
import { apiVersionOf } from '../../kubernetes/schema/resource.ts';
import { schemaAt } from '../../kubernetes/schema/schema.ts';
import { entryOf, type YamlNode } from '../../languages/yaml/tree.ts';
import type { FileObject } from '../input/objects.ts';
import { nearMiss } from './rules.ts';

/** For an object that is not ours: the kind that it was meant to be, if any. */
export function meantKindOf(object: FileObject): Kind | undefined {
  return kinds.find((kind) => isMeant(object, kind));
}

export function checkNearMiss(object: FileObject, meant: Kind): Finding[] {
  const wanted = { apiVersion: apiVersionOf(meant), kind: meant.kind };
  // A similar name alone is worth a question, but no rewrite.
  const isSure =
    hasFieldsOf(meant, object.node) ||
    (object.apiVersion === wanted.apiVersion && object.kind?.toLowerCase() === meant.kind.toLowerCase());
  return (['apiVersion', 'kind'] as const)
    .filter((field) => object[field] !== wanted[field])
    .map((field) => {
      const found = object[field] === undefined ? 'is absent' : `is ${quote(object[field])}`;
      return nearMiss.at(Path.root.child(field), `${found}; write "${field}: ${wanted[field]}"`, {
        fix: isSure ? setTo(wanted[field]) : [],
      });
    });
}

function isMeant({ node, apiVersion, kind }: FileObject, ours: Kind): boolean {
  if (kind === undefined) {
    // Every built-in kind could be `v1`; and the other kinds of a group have other fields.
    return ours.group !== '' && apiVersion === apiVersionOf(ours) && hasFieldsOf(ours, node);
  }
  if (!nearest(kind.normalize('NFKC').trim(), [ours.kind])) return false;
  return apiVersion === undefined ? kind === ours.kind && hasFieldsOf(ours, node) : isNear(apiVersion, ours);
}

/** Whether its `spec`, or the like, has a field that the kind has. */
function hasFieldsOf({ specFields, fields }: Kind, node: YamlNode): boolean {
  return specFields.some((field) => {
    const known = schemaAt(fields, field);
    const written = entryOf(node, field)?.value;
    return known && written?.type === 'map' && written.entries.some(({ name }) => schemaAt(known, name));
  });
}

/** Other projects have kinds named Stage and Node too, in groups that look nothing like ours. */
export function isNear(apiVersion: string, ours: Kind): boolean {
  const [group = '', version] = apiVersion.normalize('NFKC').trim().toLowerCase().split('/');
  if (version === undefined && /^v\d/.test(group)) return true;
  if (ours.group === '') return group === '' || group === 'core';
  const [project = ''] = ours.group.split('.');
  return group.split('.').includes(project) || nearest(group, [ours.group]) !== undefined;
}
