// Mistakes in how an object is written, which the webhook never gets to see.
import { metadataText } from '../../admission/write.ts';
import type { Finding } from '../../core/finding.ts';
import { moveTo } from '../../core/fix.ts';
import { dnsSubdomain, malformed } from '../../core/names.ts';
import { correctionOf } from '../../core/nearest.ts';
import { Path } from '../../core/path.ts';
import { printable, quote, series } from '../../core/wording.ts';
import { members } from '../../kinds/common/types.ts';
import type { Kind } from '../../kinds/kind.ts';
import { nearestField } from '../../kubernetes/schema/nearest-field.ts';
import { type ObjectSchema, type Schema, schemaAt } from '../../kubernetes/schema/schema.ts';
import { fits } from '../../kubernetes/schema/value.ts';
import { NOT_A_COMMENT } from '../../languages/yaml/causes.ts';
import type { YamlNode } from '../../languages/yaml/tree.ts';
import type { FileObject } from '../input/objects.ts';
import { badName, repeatedKey, repeatedName, unknownField } from './rules.ts';

const METADATA = Path.root.child('metadata');
const NAME = METADATA.child('name');

/** Scripts make fake Nodes from one file, by putting a name in place of NODE_NAME, ${NAME} or the like. */
const PLACEHOLDER = /[A-Z]_[A-Z]|\$[{(\w]|\{\{/;

export function* checkRepeatedKeys(
  node: YamlNode,
  schema: Schema | undefined,
  path = Path.root,
): Iterable<Finding> {
  if (!schema || node.type === 'scalar') return;
  if (node.type === 'list') {
    for (const [index, item] of node.items.entries())
      yield* checkRepeatedKeys(item, schemaAt(schema, index), path.index(index));
    return;
  }
  const written = new Set<string>();
  const winners = new Map<string, { value: YamlNode; isRepeated: boolean }>();
  for (const { name, value, merged } of node.entries) {
    winners.set(name, { value, isRepeated: !merged && written.has(name) });
    if (!merged) written.add(name);
  }
  for (const [name, { value, isRepeated }] of winners) {
    const at = schema.type === 'map' ? path.key(name) : path.child(name);
    if (isRepeated) yield repeatedKey.at(at, 'is written twice, and the earlier value is lost; remove one');
    if (value.type !== 'scalar') yield* checkRepeatedKeys(value, schemaAt(schema, name), at);
  }
}

export function* checkUnknownFields(
  value: unknown,
  schema: Schema,
  path = Path.root,
  parent?: Schema,
): Iterable<Finding> {
  if (!fits(value, schema)) return;
  for (const member of members(value, schema, path)) {
    if (member.schema) yield* checkUnknownFields(member.value, member.schema, member.path, schema);
    else if (schema.type === 'object' && !schema.open) {
      const name = String(member.path.segment);
      const advice = (): string =>
        adviceOnMeaning(name, member.value, schema) ?? adviceOnPlace(name, schema, parent);
      yield unknownField.at(member.path, () => `unknown field; ${advice()}`, {
        fix: () => moveTo(meantField(name, member.value, { schema, path }, parent)),
      });
    }
  }
}

/** Where an unknown field of `holder` belongs, if there is one such place and its value has the type for it. */
function meantField(
  name: string,
  value: unknown,
  holder: { schema: ObjectSchema; path: Path },
  parent: Schema | undefined,
): Path | undefined {
  const { schema, path } = holder;
  const ifFits = (field: Path | undefined, within: Schema | undefined): Path | undefined => {
    const wanted = field && within && schemaAt(within, field.segment);
    return wanted && fits(value, wanted) ? field : undefined;
  };
  if (name === 'apiVersion' && schemaAt(schema, 'apiGroup')) return ifFits(path.child('apiGroup'), schema);
  const near = nearestField(name, schema, { parent });
  if (near?.type === 'above') return ifFits(path.parent?.child(name), parent);
  if (near?.type === 'below')
    return near.otherHolders.length > 0
      ? undefined
      : ifFits(path.child(near.holder).child(name), schemaAt(schema, near.holder));
  const corrected = correctionOf(name, schema.fields.keys());
  return corrected === undefined ? undefined : ifFits(path.child(corrected), schema);
}

function adviceOnMeaning(name: string, value: unknown, schema: Schema): string | undefined {
  if (name.startsWith('//')) return NOT_A_COMMENT;
  if (!/^(apiVersion|group|version)$/.test(name) || !schemaAt(schema, 'apiGroup')) return undefined;
  const example = name === 'apiVersion' && typeof value === 'string' ? printable(value) : 'GROUP/VERSION';
  return `KWOK takes the group and the version from apiGroup, so write "apiGroup: ${example}"`;
}

function adviceOnPlace(name: string, schema: ObjectSchema, parent: Schema | undefined): string {
  const near = nearestField(name, schema, { parent });
  if (!near) return 'remove it, or check its indentation';
  if (near.type === 'below') return `it belongs under ${series([near.holder, ...near.otherHolders], 'or')}`;
  return near.type === 'above' ? 'it belongs one level up, so indent it less' : `did you mean ${near.name}?`;
}

/** The API server checks names before any webhook is asked. `seen` has the offset of each name's first use in the file. */
export function* checkName(object: FileObject, kind: Kind, seen: Map<string, number>): Iterable<Finding> {
  const name = NAME.valueIn(object.value) ?? '';
  const prefix = metadataText(object.value, 'generateName');
  if (typeof name !== 'string') return;
  if (name === '') {
    if (prefix === undefined) yield badName.at(NAME, `is required; give the ${kind.kind} a name`);
    else if (!dnsSubdomain.accepts(prefix.replace(/-$/, 'x')))
      yield badName.at(METADATA.child('generateName'), malformed(prefix, 'start of a name', dnsSubdomain));
    return;
  }
  if (kind.kind === 'Node' && PLACEHOLDER.test(name)) {
    const message = `${quote(name)} looks like a placeholder; put a name in its place before you apply it`;
    yield badName.at(NAME, message, { certainty: 'possible' });
  } else if (!dnsSubdomain.accepts(name)) yield badName.at(NAME, malformed(name, 'name', dnsSubdomain));
  const key = [kind.kind, kind.namespaced ? object.identity.namespace : '', name].join('/');
  const first = seen.get(key);
  if (first === undefined) seen.set(key, object.node.start);
  else {
    const other = `the ${kind.kind} on line ${object.source.locationOf(first).line}`;
    yield repeatedName.at(
      NAME,
      `${quote(name)} is also the name of ${other}, which this one replaces; rename one`,
    );
  }
}
