// The top level of what a template writes: a merge patch or an object to apply, and where each part of it goes.
import { certainIf, type Details } from '../../../core/finding.ts';
import { quote, series } from '../../../core/wording.ts';
import { resolveKind } from '../../../kubernetes/resolve.ts';
import { openKind } from '../../../kubernetes/schema/built-in.ts';
import { schemaAt, UNKNOWN } from '../../../kubernetes/schema/schema.ts';
import { whyNotApplied } from '../../../kubernetes/served.ts';
import { implicitType } from '../../../kwok/actions.ts';
import { targetOf } from '../../../kwok/target.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import {
  entryOf,
  winningEntries,
  type YamlEntry,
  type YamlMap,
  type YamlNode,
} from '../../../languages/yaml/tree.ts';
import { notServed } from '../served.ts';
import {
  childOf,
  type Destination,
  destinationOf,
  isIgnored,
  pathOfObject,
  reportIgnored,
} from './destination.ts';
import { knownText, lacks } from './entries.ts';
import { FieldChecker } from './fields.ts';
import { withoutKey } from './indentation.ts';
import { checkInvariants } from './invariants.ts';
import { checkJsonPatch } from './json-patch.ts';
import type { OutputCheck } from './output-check.ts';
import { applyWithoutKind, missingField, wrongLevel, wrongValue } from './rules.ts';
import { isClosed } from './unknown-fields.ts';

/** What may stand beside `status` in a patch, whatever the kind. */
const OBJECT_KEYS = new Set(['apiVersion', 'kind', 'metadata', 'spec', 'status']);

export function checkDocument(tree: YamlNode | undefined, check: OutputCheck): void {
  if (!tree) return;
  const { code, context } = check;
  const type = code.type || implicitType(code.action, context.target);
  const destination = destinationOf(context.resource, context.schema, code.subresource, type);
  if (code.action === 'apply') checkApply(tree, check);
  else if (type === 'json') checkJsonPatch(tree, new FieldChecker(check, destination));
  else if (type === 'merge' || type === 'strategic') checkMergePatch(tree, check, destination);
}

function checkMergePatch(tree: YamlNode, check: OutputCheck, destination: Destination): void {
  const { root } = check.code;
  if (tree.type === 'list' && entryOf(tree.items[0], 'op') && entryOf(tree.items[0], 'path')) {
    const isKnown = root === '' || schemaAt(destination.schema, root)?.type === 'object';
    const message = `these are the operations of a JSON patch, and KWOK sends a ${destination.type} patch; set type: json`;
    check.report(wrongValue, { span: tree, certainty: certainIf(isKnown), subject: 'operations', message });
  } else if (root === '') checkWhole(tree, check, destination);
  else checkPart(tree, check, destination);
}

/** A misplaced key is certainly dropped only from a Pod or a Node, whose fields are known for sure. */
function reportWrongLevel(
  { key, name }: YamlEntry,
  message: string,
  check: OutputCheck,
  fix?: Details['fix'],
): void {
  const certainty = certainIf(check.code.action !== 'apply' && check.context.target.typed !== undefined);
  check.report(wrongLevel, { span: key, certainty, subject: name, message, fix });
}

/** The output goes under `root`. Other rules report a root that the kind lacks or the subresource ignores. */
function checkPart(tree: YamlNode, check: OutputCheck, destination: Destination): void {
  const { root } = check.code;
  const schema = schemaAt(destination.schema, root) ?? UNKNOWN;
  const checker = new FieldChecker(check, destination);
  const path = {
    ...childOf(pathOfObject(destination), root, schema),
    certainty: certainIf(!isIgnored(root, destination)),
  };
  const inner = root === 'status' ? entryOf(tree, 'status') : undefined;
  const hasOwnFields = tree.type === 'map' && tree.entries.some(({ name }) => !OBJECT_KEYS.has(name));
  const mayBeMeant = !isClosed(schema) && (hasOwnFields || inner?.value.type !== 'map');
  if (tree.type !== 'map' || !inner || mayBeMeant || schemaAt(schema, 'status')) {
    checker.visit(tree, path);
    checkInvariants(tree, root, check, destination);
    return;
  }
  const message =
    'the output already goes under status, so this sets status.status; remove this key and outdent its fields';
  const isAll = tree.entries.length === 1 && inner.value.type === 'map' && !inner.value.flow;
  reportWrongLevel(inner, message, check, () => (isAll ? withoutKey(inner, check) : []));
  const rest = without(tree, (entry) => entry.name === 'status');
  checker.visit(rest, path);
  if (inner.value.type === 'map')
    new FieldChecker(check, destination).visit(inner.value, { ...path, certainty: 'possible' });
}

/** The output is a patch of the whole object, or the object itself. */
function checkWhole(tree: YamlNode, check: OutputCheck, destination: Destination): void {
  const { schema } = destination;
  const path = pathOfObject(destination);
  if (tree.type !== 'map') {
    new FieldChecker(check, destination).visit(tree, path);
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
    const advice =
      destination.type === 'apply' ? 'nest it under status:' : 'set root: status, or nest it under status:';
    const message = `${quote(stray.name)} lands outside the status, and is dropped; ${advice}`;
    reportWrongLevel(stray, message, check);
  }
  const ignored = tree.entries.filter(({ name }) => isIgnored(name, destination));
  // An apply sends the whole object, and the subresource is expected to ignore the rest.
  if (destination.type !== 'apply') for (const { name, key } of ignored) reportIgnored(name, key, check);
  const rest = without(tree, (entry) => belongsInStatus(entry) || isIgnored(entry.name, destination));
  new FieldChecker(check, destination).visit(rest, path);
  for (const { name, value } of winningEntries(rest).values())
    checkInvariants(value, name, check, destination);
}

function checkApply(tree: YamlNode, check: OutputCheck): void {
  const { sources } = check.context;
  const [apiGroup, kind] = [knownText(tree, 'apiVersion'), knownText(tree, 'kind')];
  const target = apiGroup && kind ? targetOf({ apiGroup, kind }) : undefined;
  const resource = target && resolveKind(target, sources);
  const unserved = target && whyNotApplied(target, sources);
  const span = entryOf(tree, 'kind')?.value ?? tree;
  if (unserved) check.report(notServed, { span, subject: [apiGroup, kind].join(), message: unserved });
  if (check.isComplete && !checkIdentity(tree, kind, check)) return;
  const schema = resource?.schema ?? openKind();
  checkWhole(tree, check, destinationOf(resource, schema, check.code.subresource, 'apply'));
}

/** Says whether the output is an object at all. */
function checkIdentity(tree: YamlNode, kind: string | undefined, check: OutputCheck): boolean {
  const missing = ['apiVersion', 'kind'].filter((name) => lacks(tree, name));
  if (missing.length > 0) {
    const message = `the object to apply has no ${series(missing, 'or')}; write a whole object, with both at its top level`;
    check.report(applyWithoutKind, { span: tree, subject: missing.join(), message });
    return tree.type === 'map';
  }
  const metadata = entryOf(tree, 'metadata');
  const isNameless = metadata
    ? metadata.value.type === 'map' && lacks(metadata.value, 'name') && lacks(metadata.value, 'generateName')
    : lacks(tree, 'metadata');
  // A review, such as a TokenReview, is not stored and needs no name.
  if (isNameless && !kind?.endsWith('Review')) {
    const message = 'the object to apply has no name, so the API server refuses it; set metadata.name';
    check.report(missingField, { span: metadata?.key ?? tree, subject: 'metadata.name', message });
  }
  return true;
}

function without(map: YamlMap, isLeftOut: (entry: YamlEntry) => boolean): YamlMap {
  return { ...map, entries: map.entries.filter((entry) => !isLeftOut(entry)) };
}
