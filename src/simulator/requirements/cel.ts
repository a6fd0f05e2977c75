// What a CEL term asks of an object.
import { spend } from '../../core/budget.ts';
import { parse } from '../../languages/cel/parser.ts';
import type { Binary, Call, Comprehension, Expression } from '../../languages/cel/tree.ts';
import {
  ANY_ITEM,
  byCount,
  compared,
  type Condition,
  type FieldPath,
  joined,
  not,
  oneOf,
  OPAQUE,
  present,
  type Scalar,
  type Subject,
  TEXT_TESTS,
} from './condition.ts';

/** These leave the value that a sample would give a field as good as it was. */
const CONVERSIONS = ['int', 'double', 'string'];

export function celCondition(text: string): Condition {
  const parsed = parse(text);
  return parsed.ok ? conditionOf(parsed.tree, 'self') : OPAQUE;
}

/** The field that an expression names, from the variable `root`. */
export function celPath(node: Expression, root: string): FieldPath | undefined {
  spend();
  if (node.type === 'name') return node.name === root ? [] : undefined;
  if (node.type !== 'select' && node.type !== 'has' && node.type !== 'index') return undefined;
  const key = node.type === 'index' ? constantOf(node.index) : node.field.text;
  const path = celPath(node.operand, root);
  return path && (typeof key === 'string' || typeof key === 'number') ? [...path, key] : undefined;
}

function constantOf(node: Expression | undefined): Scalar | null | undefined {
  if (node?.type !== 'literal' || node.scalar === 'bytes') return undefined;
  return typeof node.value === 'bigint' ? Number(node.value) : node.value;
}

function conditionOf(node: Expression, root: string): Condition {
  const path = celPath(node, root);
  if (path) return node.type === 'has' ? present(path) : oneOf(path, [true]);
  const of = (part: Expression): Condition => conditionOf(part, root);
  switch (node.type) {
    case 'unary':
      return not(of(node.operand));
    case 'logical':
      return joined(node.operator === '&&' ? 'all' : 'any', node.operands.map(of));
    case 'binary':
      return node.operator.text === 'in' ? membership(node, root) : comparison(node, root);
    case 'call':
      return textTest(node, root);
    case 'comprehension':
      return quantified(node, root);
    default:
      return OPAQUE;
  }
}

function comparison({ left, operator, right }: Binary, root: string): Condition {
  const isValueFirst = left.type === 'literal';
  const [node, value] = isValueFirst ? [right, constantOf(left)] : [left, constantOf(right)];
  if (value === undefined || node.type === 'has') return OPAQUE;
  const compare = (subject: Subject): Condition => compared(subject, operator.text, value, isValueFirst);
  const name = node.type === 'call' ? node.name.text : '';
  const operand = node.type === 'call' ? (node.receiver ?? node.args[0]) : node;
  if (name === 'size' && operand?.type === 'comprehension' && operand.macro === 'filter') {
    const items = itemsOf(operand, root);
    return items ? byCount(items, compare({ path: [] })) : OPAQUE;
  }
  const path = operand && ['', 'size', ...CONVERSIONS].includes(name) ? celPath(operand, root) : undefined;
  return path ? compare({ path, ofLength: name === 'size' || undefined }) : OPAQUE;
}

function membership({ left, right }: Binary, root: string): Condition {
  if (right.type === 'list') {
    const [path, values] = [celPath(left, root), right.items.map(constantOf)];
    return path && values.every((value) => value !== undefined && value !== null)
      ? oneOf(path, values)
      : OPAQUE;
  }
  const [member, path] = [constantOf(left), celPath(right, root)];
  if (typeof member !== 'string' || !path) return OPAQUE;
  const [key, item] = [present([...path, member]), oneOf([...path, ANY_ITEM], [member])];
  // Outside metadata, only the kind's schema can tell a map from a list.
  if (path[0] !== 'metadata') return joined('any', [key, item]);
  return path[1] === 'finalizers' ? item : key;
}

function textTest({ receiver, name, args }: Call, root: string): Condition {
  const test = TEXT_TESTS.find((known) => known === name.text);
  const [path, text] = [receiver && celPath(receiver, root), constantOf(args[0])];
  return test && path && typeof text === 'string' ? { ...oneOf(path, [text]), test } : OPAQUE;
}

function quantified(node: Comprehension, root: string): Condition {
  const items = itemsOf(node, root);
  if (!items) return OPAQUE;
  return node.macro === 'all' ? not(present(items)) : present(items);
}

/** The items that decide a macro: those that meet its predicate, or for `all` those that do not. */
function itemsOf({ macro, range, variable, predicate }: Comprehension, root: string): FieldPath | undefined {
  const path = celPath(range, root);
  if (!path || !predicate) return undefined;
  const condition = conditionOf(predicate, variable.name);
  return [...path, { where: macro === 'all' ? not(condition) : condition }];
}
