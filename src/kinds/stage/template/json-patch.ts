// The operations of a JSON patch: each path is followed through the kind's fields, and each value checked there.
import { HOLE } from '../../../languages/template/types/printed.ts';
import { entryOf, type YamlMap, type YamlNode, type YamlScalar } from '../../../languages/yaml/tree.ts';
import { type Schema, schemaAt } from '../../../kubernetes/schema/schema.ts';
import { printable, quote } from '../../../core/text/printable.ts';
import { notOneOf } from '../../common/choices.ts';
import {
  type Destination,
  isIgnored,
  isMetadataIgnored,
  type OutputPath,
  childOf,
  pathOfObject,
  reportIgnored,
} from './destination.ts';
import { FieldChecker } from './fields.ts';
import type { Reading } from './reading.ts';
import { notJsonPatch, unknownField } from './rules.ts';
import { isClosed, noSuchField } from './unknown-fields.ts';

const OPERATIONS = ['add', 'remove', 'replace', 'move', 'copy', 'test'];

export function checkJsonPatch(
  tree: YamlNode,
  reading: Reading,
  root: string,
  destination: Destination,
): void {
  if (tree.type === 'list') {
    const checker = new FieldChecker(reading, destination);
    for (const item of tree.items) if (item.type === 'map') checkOperation(item, root, checker);
  } else if (tree.type === 'map' || (tree.value !== null && !tree.text.includes(HOLE))) {
    const fix = entryOf(tree, 'op')
      ? 'start each operation with "- "'
      : 'write items such as "- {op: add, path: /a, value: b}", or set the type to merge';
    reading.report(notJsonPatch, tree.start, `a json patch must be a list of operations; ${fix}`);
  }
}

function checkOperation(operation: YamlMap, root: string, checker: FieldChecker): void {
  const { reading } = checker;
  // With a root, KWOK decodes each operation into a struct, which takes its keys in any letter case.
  if (operation.entries.some(({ name }) => name.includes(HOLE) || (root !== '' && /[A-Z]/.test(name))))
    return;
  const [op, pointer, value] = ['op', 'path', 'value'].map((name) => entryOf(operation, name)?.value);
  if (op?.type === 'scalar' && !op.text.includes(HOLE) && !OPERATIONS.includes(op.text)) {
    reading.report(notJsonPatch, op.start, () => `the patch fails: ${notOneOf(op.text, OPERATIONS)}`);
    return;
  }
  const writes = op?.type === 'scalar' && (op.text === 'add' || op.text === 'replace');
  const moves = op?.type === 'scalar' && (op.text === 'move' || op.text === 'copy');
  const missing =
    (!op && 'op') ||
    (!pointer && root === '' && 'path') ||
    (writes && !value && 'value') ||
    (moves && !entryOf(operation, 'from') && 'from');
  if (missing && reading.isComplete) {
    const effect = missing === 'value' ? 'so it writes null at best' : 'so the patch fails';
    const message = `this operation has no ${missing}, ${effect}; add it, in line with its other keys`;
    reading.report(notJsonPatch, operation.start, message, missing === 'value');
    return;
  }
  // A test changes nothing, and may read any part of the object.
  if (op?.type === 'scalar' && op.text === 'test') return;
  const path = pointer?.type === 'scalar' ? follow(pointer, root, checker) : undefined;
  if (writes && value)
    checker.check(value, {
      ...(path ?? childOf(pathOfObject(checker.destination), 'value')),
      isWhole: true,
    });
}

/** Where a JSON Pointer leads, if that is known and nothing is wrong with it. */
function follow(
  pointer: YamlScalar,
  root: string,
  { reading, destination }: FieldChecker,
): OutputPath | undefined {
  const { text, start } = pointer;
  if (text.startsWith(HOLE) || pointer.value === null) return undefined;
  if (text !== '' && !text.startsWith('/') && !root.endsWith('/')) {
    const meant = text.includes('/') ? text : text.replace(/^\./, '').replaceAll('.', '/');
    reading.report(
      notJsonPatch,
      start,
      `a path starts with "/", or it leads elsewhere; write /${printable(meant)}`,
      true,
    );
    return undefined;
  }
  const segments = `${root === '' ? '' : '/'}${root}${text}`.split('/').slice(1);
  const [top = ''] = segments;
  const ignored = isIgnored(top, destination);
  if (root === '' && ignored) {
    reportIgnored(top, start, reading);
    return;
  }
  let path: OutputPath = { ...pathOfObject(destination), doubtful: ignored };
  for (const [index, segment] of segments.entries()) {
    // A value that is not known may be any number of segments.
    if (segment.includes(HOLE) && path.schema.type === 'object') return undefined;
    const name = segment.replaceAll('~1', '/').replaceAll('~0', '~');
    const { schema } = path;
    const problem = whyNoStep(schema, segments, index);
    if (problem !== undefined) {
      reading.report(notJsonPatch, start, problem, path.doubtful);
      return;
    }
    if (path.field === 'metadata' && isMetadataIgnored(name, destination)) {
      reportIgnored(name, start, reading);
      return;
    }
    if (isClosed(schema) && !schema.fields.has(name)) {
      // The rule about roots speaks of an unknown one.
      if (index > 0 || root === '') reading.report(unknownField, start, noSuchField(name, path, schema));
      return undefined;
    }
    path = childOf(path, schema.type === 'list' ? 0 : name, schemaAt(schema, name));
    if (segment.includes(HOLE)) path = { ...path, doubtful: true };
  }
  return path;
}

function whyNoStep(schema: Schema, segments: readonly string[], index: number): string | undefined {
  const [parent = '', segment = ''] = [segments[index - 1], segments[index]];
  if (schema.type === 'list') {
    if (/^(?:-|[-+]?\d+)$/.test(segment) || segment.includes(HOLE)) return undefined;
    return `${printable(parent)} is a list, so ${quote(segment)} makes the patch fail; write an index, or - to append`;
  }
  if (schema.type === 'object' || schema.type === 'map' || schema.type === 'unknown') return undefined;
  const key = printable(
    segments
      .slice(index - 1)
      .join('~1')
      .replaceAll(HOLE, '...'),
  );
  return `${quote(parent.replaceAll(HOLE, '...'))} has no fields, so the patch fails; write a "/" in a key as ~1: ${key}`;
}
