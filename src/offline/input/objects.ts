// Which objects a document holds, and which of them are ours or were meant to be.
import type { Finding } from '../../core/finding.ts';
import { Path } from '../../core/path.ts';
import { kinds } from '../../kinds/index.ts';
import type { Kind } from '../../kinds/kind.ts';
import { documentsOf } from '../../languages/yaml/documents.ts';
import { offsetInScalar } from '../../languages/yaml/offsets.ts';
import { entryOf, nodeAt, toJson, type YamlNode } from '../../languages/yaml/tree.ts';
import { apiVersionOf } from '../../kubernetes/schema/resource.ts';
import { schemaAt } from '../../kubernetes/schema/schema.ts';
import { isRecord } from '../../kubernetes/schema/value.ts';
import { nearest } from '../../core/text/nearest.ts';
import { quote } from '../../core/text/printable.ts';
import { type Identity, identityOf } from '../outcome.ts';
import { nearMiss, repeatedKey, unknownField } from '../check/rules.ts';
import type { Location, Source } from './source.ts';

/** An object of any kind, and where it was written. */
export class FileObject {
  readonly apiVersion: string | undefined;
  readonly kind: string | undefined;
  #value: Record<string, unknown> | undefined;

  /** Items that name no type take it from their list, such as a `StageList`. */
  constructor(
    readonly source: Source,
    readonly node: YamlNode,
    list?: FileObject,
  ) {
    this.apiVersion = this.textAt('apiVersion');
    this.kind = this.textAt('kind');
    if (!list || this.apiVersion !== undefined || this.kind !== undefined) return;
    this.apiVersion = list.apiVersion;
    this.kind = list.kind?.replace(/List$/, '');
  }

  /** As kubectl would send it. Empty for a document that is no map. */
  get value(): Record<string, unknown> {
    const value = this.#value ?? toJson(this.node);
    return (this.#value = isRecord(value) ? value : {});
  }

  get identity(): Identity {
    return identityOf(this.value, this.kind ?? '');
  }

  /** The string at `fields`, unless it is empty. */
  textAt(...fields: string[]): string | undefined {
    const { node, found } = nodeAt(this.node, fields);
    return (found && node.type === 'scalar' && typeof node.value === 'string' && node.value) || undefined;
  }

  /** The value if it is a scalar, and else its key. For a field that is absent, the nearest key above. */
  locate({ rule, path, span }: Finding): Location {
    const { node, start, found } = nodeAt(this.node, path.segments());
    const isAboutKey = rule === unknownField || rule === repeatedKey;
    if (!found || isAboutKey || node.type !== 'scalar' || node.start === node.end)
      return this.source.locationOf(start);
    return this.source.locationOf(span ? offsetInScalar(node, span.start, this.source.text) : node.start);
  }
}

/** To kubectl, whatever has `items` is a list. */
export function* objectsIn(source: Source, node: YamlNode, list?: FileObject): Iterable<FileObject> {
  const object = new FileObject(source, node, list);
  const items = entryOf(node, 'items')?.value;
  if (items?.type !== 'list' || kindOf(object)) yield object;
  else for (const item of items.items) yield* objectsIn(source, item, object);
}

/** The objects of the readable documents that have `word` in them. The others are not even parsed. */
export function* objectsMentioning(source: Source, word: string): Iterable<FileObject> {
  if (!source.text.includes(word)) return;
  for (const { content } of documentsOf(source.text, word))
    if (content.ok) yield* objectsIn(source, content.tree);
}

export function kindOf(object: FileObject): Kind | undefined {
  return kinds.find((kind) => kind.kind === object.kind && apiVersionOf(kind) === object.apiVersion);
}

/** For an object that is not ours: the kind that it was meant to be, if any. */
export function meantKindOf(object: FileObject): Kind | undefined {
  return kinds.find((kind) => isMeant(object, kind));
}

export function checkNearMiss(object: FileObject, meant: Kind): Finding[] {
  const wanted = { apiVersion: apiVersionOf(meant), kind: meant.kind };
  return (['apiVersion', 'kind'] as const)
    .filter((field) => object[field] !== wanted[field])
    .map((field) => {
      const found = object[field] === undefined ? 'is absent' : `is ${quote(object[field])}`;
      return nearMiss.at(Path.root.child(field), `${found}; write "${field}: ${wanted[field]}"`);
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
function isNear(apiVersion: string, ours: Kind): boolean {
  const [group = '', version] = apiVersion.normalize('NFKC').trim().toLowerCase().split('/');
  if (version === undefined && /^v\d/.test(group)) return true;
  if (ours.group === '') return group === '' || group === 'core';
  const [project = ''] = ours.group.split('.');
  return group.split('.').includes(project) || nearest(group, [ours.group]) !== undefined;
}
