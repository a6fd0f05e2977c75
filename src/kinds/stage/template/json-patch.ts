// The operations of a JSON patch: each path is followed through the kind's fields, and each value checked there.
import { type Advice, advisedLater } from '../../../core/advice.ts';
import { certainIf, type Certainty, type Rule } from '../../../core/finding.ts';
import type { Fix } from '../../../core/fix.ts';
import { correctionOf } from '../../../core/nearest.ts';
import { notOneOf, printable, quote } from '../../../core/wording.ts';
import { isCollection, type Schema, schemaAt } from '../../../kubernetes/schema/schema.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { entryOf, type YamlMap, type YamlNode, type YamlScalar } from '../../../languages/yaml/tree.ts';
import {
  childOf,
  isIgnored,
  isMetadataIgnored,
  type OutputPath,
  pathOfObject,
  reportIgnored,
} from './destination.ts';
import { knownText } from './entries.ts';
import type { FieldChecker } from './fields.ts';
import { meantPointer } from './meant-pointer.ts';
import { notJsonPatch, unknownField } from './rules.ts';
import { adviceFor, isClosed, noSuchField } from './unknown-fields.ts';

const OPERATIONS = ['add', 'remove', 'replace', 'move', 'copy', 'test'];

export function checkJsonPatch(tree: YamlNode, checker: FieldChecker): void {
  if (tree.type === 'list') {
    for (const item of tree.items) if (item.type === 'map') checkOperation(item, checker);
  } else if (tree.type === 'map' || (tree.value !== null && !tree.text.includes(HOLE))) {
    const advice = entryOf(tree, 'op')
      ? 'start each operation with "- "'
      : 'write items such as "- {op: add, path: /a, value: b}", or set the type to merge';
    const message = `a json patch must be a list of operations; ${advice}`;
    checker.check.report(notJsonPatch, { span: tree, subject: tree.type, message });
  }
}

function checkOperation(operation: YamlMap, checker: FieldChecker): void {
  const { check, destination } = checker;
  const { root } = check.code;
  // With a root, KWOK decodes each operation into a struct, which takes its keys in any letter case.
  if (operation.entries.some(({ name }) => name.includes(HOLE) || (root !== '' && /[A-Z]/.test(name))))
    return;
  const [op, pointer, value] = ['op', 'path', 'value'].map((name) => entryOf(operation, name)?.value);
  const verb = knownText(operation, 'op');
  if (op?.type === 'scalar' && verb !== undefined && !OPERATIONS.includes(verb)) {
    const message = (): string => `the patch fails: ${notOneOf(verb, OPERATIONS)}`;
    const fix = (): Fix => check.rewriteText(op, correctionOf(verb, OPERATIONS));
    check.report(notJsonPatch, { span: op, subject: `op: ${verb}`, message, fix });
    return;
  }
  const writes = verb === 'add' || verb === 'replace';
  const moves = verb === 'move' || verb === 'copy';
  const missing =
    (!op && 'op') ||
    (!pointer && root === '' && 'path') ||
    (writes && !value && 'value') ||
    (moves && !entryOf(operation, 'from') && 'from');
  if (missing && check.isComplete) {
    const effect = missing === 'value' ? 'so it writes null at best' : 'so the patch fails';
    const message = `this operation has no ${missing}, ${effect}; add it, in line with its other keys`;
    const certainty = certainIf(missing !== 'value');
    check.report(notJsonPatch, { span: operation, certainty, subject: `no ${missing}`, message });
    return;
  }
  // A test changes nothing, and may read any part of the object.
  if (verb === 'test') return;
  const path = pointer?.type === 'scalar' ? follow(pointer, checker) : undefined;
  if (!writes || !value) return;
  checker.visit(value, { ...(path ?? childOf(pathOfObject(destination), 'value')), isWhole: true });
}

/** Where a JSON Pointer leads, if that is known and nothing is wrong with it. */
function follow(pointer: YamlScalar, { check, destination }: FieldChecker): OutputPath | undefined {
  const { root } = check.code;
  const { text } = pointer;
  const corrected = (): Advice | undefined => {
    const meant = meantPointer(text, root, destination.schema);
    if (meant === undefined) return undefined;
    return { words: `write ${printable(meant, 120)}`, fix: check.rewriteText(pointer, meant) };
  };
  const report = (rule: Rule, problem: string, advise: () => Advice, certainty?: Certainty): void => {
    const { message, fix } = advisedLater(problem, () => corrected() ?? advise());
    check.report(rule, { span: pointer, subject: text, certainty, message, fix });
  };
  if (text.startsWith(HOLE) || pointer.value === null) return undefined;
  if (text !== '' && !text.startsWith('/') && !root.endsWith('/')) {
    const meant = text.includes('/') ? text : text.replace(/^\./, '').replaceAll('.', '/');
    const problem = 'a path starts with "/", or it leads elsewhere';
    report(notJsonPatch, problem, () => `write /${printable(meant)}`, 'possible');
    return undefined;
  }
  const segments = `${root === '' ? '' : '/'}${root}${text}`.split('/').slice(1);
  const [top = ''] = segments;
  const ignored = isIgnored(top, destination);
  if (root === '' && ignored) {
    reportIgnored(top, pointer, check);
    return;
  }
  let path: OutputPath = { ...pathOfObject(destination), certainty: certainIf(!ignored) };
  for (const [index, segment] of segments.entries()) {
    // A value that is not known may be any number of segments.
    if (segment.includes(HOLE) && path.schema.type === 'object') return undefined;
    const name = segment.replaceAll('~1', '/').replaceAll('~0', '~');
    const { schema } = path;
    const [problem, advice = ''] = whyNoStep(schema, segments, index) ?? [];
    if (problem !== undefined) {
      report(notJsonPatch, problem, () => advice, path.certainty);
      return;
    }
    if (path.field === 'metadata' && isMetadataIgnored(name, destination)) {
      reportIgnored(name, pointer, check);
      return;
    }
    if (isClosed(schema) && !schema.fields.has(name)) {
      const owner = path;
      // An unknown root is left to stage/patch-root.
      if (index > 0 || root === '')
        report(unknownField, noSuchField(name, owner, schema), () => adviceFor(name, owner, schema));
      return undefined;
    }
    path = childOf(path, schema.type === 'list' ? 0 : name, schemaAt(schema, name));
    if (segment.includes(HOLE)) path = { ...path, certainty: 'possible' };
  }
  return path;
}

function whyNoStep(
  schema: Schema,
  segments: readonly string[],
  index: number,
): [problem: string, advice: string] | undefined {
  const [parent = '', segment = ''] = [segments[index - 1], segments[index]];
  if (schema.type === 'list') {
    if (/^(?:-|[-+]?\d+)$/.test(segment) || segment.includes(HOLE)) return undefined;
    return [
      `${printable(parent)} is a list, so ${quote(segment)} makes the patch fail`,
      'write an index, or - to append',
    ];
  }
  if (isCollection(schema) || schema.type === 'unknown') return undefined;
  const joined = segments.slice(index - 1).join('~1');
  const key = printable(joined.replaceAll(HOLE, '...'));
  return [
    `${quote(parent.replaceAll(HOLE, '...'))} has no fields, so the patch fails`,
    `write a "/" in a key as ~1: ${key}`,
  ];
}
