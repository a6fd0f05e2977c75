// The top level of what a template writes: a merge patch or an object to apply, and where each part of it goes.
import { dnsSubdomain } from '../../../core/names.ts';
import { resolveKind } from '../../../kubernetes/resolve.ts';
import { whyNotApplied } from '../../../kubernetes/served.ts';
import { implicitType } from '../../../kwok/actions.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import { targetOf } from '../../../kwok/target.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { entryOf, type YamlEntry, type YamlMap, type YamlNode } from '../../../languages/yaml/tree.ts';
import { openKind } from '../../../kubernetes/schema/built-in.ts';
import type { ApiResource } from '../../../kubernetes/schema/resource.ts';
import { schemaAt, UNKNOWN } from '../../../kubernetes/schema/schema.ts';
import { series } from '../../../core/text/phrases.ts';
import { quote } from '../../../core/text/printable.ts';
import type { StageContext } from '../context.ts';
import { notServed } from '../served.ts';
import {
  type Destination,
  destinationOf,
  isIgnored,
  childOf,
  pathOfObject,
  reportIgnored,
} from './destination.ts';
import { FieldChecker, lacks } from './fields.ts';
import { checkJsonPatch } from './json-patch.ts';
import type { Reading } from './reading.ts';
import { applyWithoutKind, missingField, wrongLevel, wrongValue } from './rules.ts';
import { isClosed } from './unknown-fields.ts';

/** What may stand beside `status` in a patch, whatever the kind. */
const OBJECT_KEYS = new Set(['apiVersion', 'kind', 'metadata', 'spec', 'status']);

const NOT_IN_A_NAME = new RegExp(`[^a-z\\d.${HOLE}-]`);

export function checkDocument(
  tree: YamlNode,
  reading: Reading,
  code: TemplateCode,
  context: StageContext,
): void {
  const type = code.type || implicitType(code.action, context.target);
  if (code.action === 'apply') {
    checkApply(tree, reading, code, context);
    return;
  }
  const destination = destinationOf(context.resource, context.schema, code.subresource, type);
  if (type === 'json') {
    checkJsonPatch(tree, reading, code.root, destination);
    return;
  }
  if (type !== 'merge' && type !== 'strategic') return;
  if (tree.type === 'list' && entryOf(tree.items[0], 'op') && entryOf(tree.items[0], 'path')) {
    const isKnown = code.root === '' || schemaAt(destination.schema, code.root)?.type === 'object';
    const message = `these are the operations of a JSON patch, and KWOK sends a ${type} patch; set type: json`;
    reading.report(wrongValue, tree.start, message, !isKnown);
    return;
  }
  const isTyped = context.target.typed !== undefined;
  if (code.root === '') checkWhole(tree, reading, destination, isTyped);
  else checkPart(tree, code.root, reading, destination, isTyped);
}

/** The output goes under `root`. Other rules say if the kind lacks that field, or the subresource ignores it. */
function checkPart(
  tree: YamlNode,
  root: string,
  reading: Reading,
  destination: Destination,
  isTyped: boolean,
): void {
  const schema = schemaAt(destination.schema, root) ?? UNKNOWN;
  const checker = new FieldChecker(reading, destination);
  const path = {
    ...childOf(pathOfObject(destination), root, schema),
    doubtful: isIgnored(root, destination),
  };
  const inner = root === 'status' ? entryOf(tree, 'status') : undefined;
  const hasOwnFields = tree.type === 'map' && tree.entries.some(({ name }) => !OBJECT_KEYS.has(name));
  const mayBeMeant = !isClosed(schema) && (hasOwnFields || inner?.value.type !== 'map');
  if (tree.type !== 'map' || !inner || mayBeMeant || schemaAt(schema, 'status')) {
    checker.check(tree, path);
    return;
  }
  const message =
    'the output already goes under status, so this sets status.status; remove this key and outdent its fields';
  reading.report(wrongLevel, inner.key.start, message, !isTyped);
  checker.check(
    without(tree, (entry) => entry.name === 'status'),
    path,
  );
  if (inner.value.type === 'map')
    new FieldChecker(reading, destination).check(inner.value, { ...path, doubtful: true });
}

/** The output is a patch of the whole object, or the object itself. */
function checkWhole(tree: YamlNode, reading: Reading, destination: Destination, isTyped: boolean): void {
  const { schema } = destination;
  const path = pathOfObject(destination);
  if (tree.type !== 'map') {
    new FieldChecker(reading, destination).check(tree, path);
    return;
  }
  const status = schemaAt(schema, 'status') ?? UNKNOWN;
  const belongsInStatus = ({ name }: YamlEntry): boolean => {
    if (OBJECT_KEYS.has(name) || name.startsWith('$') || name.includes(HOLE) || schemaAt(schema, name))
      return false;
    return isClosed(status) ? schemaAt(status, name) !== undefined : destination.subresource === 'status';
  };
  const stray = tree.entries.find(belongsInStatus);
  if (stray) {
    const fix =
      destination.type === 'apply' ? 'nest it under status:' : 'set root: status, or nest it under status:';
    const message = `${quote(stray.name)} lands outside the status, and is dropped; ${fix}`;
    reading.report(wrongLevel, stray.key.start, message, !isTyped);
  }
  const ignored = tree.entries.filter(({ name }) => isIgnored(name, destination));
  // An apply sends the whole object, of which the subresource is meant to take its part.
  if (destination.type !== 'apply')
    for (const { name, key } of ignored) reportIgnored(name, key.start, reading);
  const rest = without(tree, (entry) => belongsInStatus(entry) || isIgnored(entry.name, destination));
  new FieldChecker(reading, destination).check(rest, path);
}

function checkApply(
  tree: YamlNode,
  reading: Reading,
  { subresource }: TemplateCode,
  { sources }: StageContext,
): void {
  const [apiGroup, kind] = ['apiVersion', 'kind'].map((name) => {
    const value = entryOf(tree, name)?.value;
    return value?.type === 'scalar' && !value.text.includes(HOLE) ? value.text : undefined;
  });
  const target = apiGroup && kind ? targetOf({ apiGroup, kind }) : undefined;
  const resource = target && resolveKind(target, sources);
  const unserved = target && whyNotApplied(target, sources);
  if (unserved) reading.report(notServed, entryOf(tree, 'kind')?.value.start ?? tree.start, unserved);
  if (resource) checkName(entryOf(entryOf(tree, 'metadata')?.value, 'name')?.value, resource, reading);
  if (reading.isComplete && !checkIdentity(tree, kind, reading)) return;
  checkWhole(
    tree,
    reading,
    destinationOf(resource, resource?.schema ?? openKind(), subresource, 'apply'),
    false,
  );
}

/** Says whether the output is an object at all. */
function checkIdentity(tree: YamlNode, kind: string | undefined, reading: Reading): boolean {
  const missing = ['apiVersion', 'kind'].filter((name) => lacks(tree, name));
  if (missing.length > 0) {
    const message = `the object to apply has no ${series(missing, 'or')}; write a whole object, with both at its top level`;
    reading.report(applyWithoutKind, tree.start, message);
    return tree.type === 'map';
  }
  const metadata = entryOf(tree, 'metadata');
  const isNameless = metadata
    ? metadata.value.type === 'map' && lacks(metadata.value, 'name') && lacks(metadata.value, 'generateName')
    : lacks(tree, 'metadata');
  // A review is answered, not stored, and needs none.
  if (isNameless && !kind?.endsWith('Review')) {
    const message = 'the object to apply has no name, so the API server refuses it; set metadata.name';
    reading.report(missingField, metadata?.key.start ?? tree.start, message);
  }
  return true;
}

/** Kinds of the other built-in groups, such as a Role, may have a freer name. */
function checkName(
  name: YamlNode | undefined,
  { group, kind, openApi }: ApiResource,
  reading: Reading,
): void {
  const needsDnsName =
    openApi !== undefined || (!group.includes('.') && group !== 'policy' && kind !== 'Event');
  if (
    !needsDnsName ||
    name?.type !== 'scalar' ||
    typeof name.value !== 'string' ||
    !NOT_IN_A_NAME.test(name.text)
  )
    return;
  const problem = `${quote(name.text.replaceAll(HOLE, '...'))} cannot be a name, so the API server refuses the object`;
  reading.report(wrongValue, name.start, `${problem}; ${dnsSubdomain.advice}`, true);
}

function without(map: YamlMap, isLeftOut: (entry: YamlEntry) => boolean): YamlMap {
  return { ...map, entries: map.entries.filter((entry) => !isLeftOut(entry)) };
}
