// What a jq term asks of an object. The program is followed with a path in place of its input.
import { spend } from '../../core/budget.ts';
import { parse } from '../../languages/jq/parser/program.ts';
import type { Call, Operation, Query, Step } from '../../languages/jq/tree.ts';
import {
  ALWAYS,
  ANY_ITEM,
  byCount,
  compared,
  type Condition,
  type FieldPath,
  holds,
  joined,
  not,
  oneOf,
  OPAQUE,
  present,
  type Requirement,
  type Scalar,
  type Subject,
} from './condition.ts';

interface Field extends Subject {
  readonly type: 'field';
  /** What `//` gives in its place. */
  readonly fallback?: Scalar | undefined;
  /** What a `select` on the way has asked. */
  readonly guard: Condition;
}

/** What a query gives. Undefined stands for anything else. */
type Output =
  | Field
  | { readonly type: 'constant'; readonly value: Scalar | null }
  | { readonly type: 'boolean'; readonly condition: Condition }
  /** A list of the values at a path, and its length. */
  | { readonly type: 'items' | 'count'; readonly path: FieldPath }
  | undefined;

const INPUT: Field = { type: 'field', path: [], guard: ALWAYS };

const TEXT_TESTS = new Map<string, Requirement['test']>([
  ['startswith', 'startsWith'],
  ['endswith', 'endsWith'],
  ['contains', 'contains'],
  ['test', 'matches'],
]);

/** These leave the value that a sample would give a field as good as it was. */
const CONVERSIONS = ['tostring', 'tonumber', 'ascii_downcase', 'values'];

export function jqCondition(key: string, operator: string, values: readonly string[]): Condition {
  const parsed = parse(key);
  const output = parsed.ok ? follow(parsed.tree.body, INPUT) : undefined;
  const found = operator === 'In' || operator === 'NotIn' ? isAmong(output, values) : exists(output);
  return operator === 'In' || operator === 'Exists' ? found : not(found);
}

/** The field that a query gives, if it is no more than a path. */
export function jqPath(query: Query): FieldPath | undefined {
  const output = follow(query, INPUT);
  return output?.type === 'field' ? output.path : undefined;
}

function exists(output: Output): Condition {
  return output?.type === 'field' ? ask(output, present(output.path)) : OPAQUE;
}

function isAmong(output: Output, values: readonly Scalar[]): Condition {
  if (output?.type === 'field')
    return ask(output, { ...oneOf(output.path, values), ofLength: output.ofLength });
  if (output?.type === 'count') return byCount(output.path, oneOf([], values));
  const [wantsTrue, wantsFalse] = ['true', 'false'].map((word) => values.map(String).includes(word));
  if (output?.type !== 'boolean' || wantsTrue === wantsFalse) return OPAQUE;
  return wantsTrue ? output.condition : not(output.condition);
}

/** Adds to a condition on a field what the field's fallback and guard mean for it. */
function ask({ path, fallback, guard }: Field, asked: Condition): Condition {
  if (fallback === undefined) return joined('all', [guard, asked]);
  const isMetByFallback = holds(onInput(asked), fallback);
  if (isMetByFallback === holds(asked, undefined)) return joined('all', [guard, asked]);
  if (!isMetByFallback) return joined('all', [guard, asked, present(path)]);
  return joined('all', [guard, joined('any', [not(present(path)), asked])]);
}

function onInput(condition: Condition): Condition {
  if (condition.type === 'requirement') return { ...condition, path: [] };
  return condition.type === 'opaque' ? condition : { ...condition, of: condition.of.map(onInput) };
}

function truthOf(output: Output): Condition {
  if (output?.type === 'boolean') return output.condition;
  if (output?.type !== 'field') return OPAQUE;
  return ask(output, joined('all', [present(output.path), not(oneOf(output.path, [false]))]));
}

function boolean(condition: Condition): Output {
  return { type: 'boolean', condition };
}

function follow(query: Query, input: Output): Output {
  spend();
  switch (query.type) {
    case 'identity':
      return input;
    case 'literal':
    case 'string':
      return { type: 'constant', value: query.value };
    case 'group':
    case 'try':
      return follow(query.body, input);
    case 'path':
      return query.steps.reduce(descend, query.base ? follow(query.base, input) : input);
    case 'array':
      return collected(query.items && follow(query.items, input));
    case 'operation':
      return operate(query, input);
    case 'call':
      return call(query, input);
    default:
      return undefined;
  }
}

/** An empty list or map, as in `// []`, adds nothing to the field before it. */
function isEmptyLiteral(query: Query): boolean {
  return query.type === 'array' ? !query.items : query.type === 'object' && query.entries.length === 0;
}

/** `[.list[] | select(...)]`, of which only `length` is understood. */
function collected(items: Output): Output {
  const isItem = items?.type === 'field' && typeof items.path.at(-1) === 'object';
  return isItem ? { type: 'items', path: items.path } : undefined;
}

function descend(from: Output, step: Step): Output {
  if (from?.type !== 'field' || step.type === 'slice') return undefined;
  if (step.type === 'optional') return from;
  if (step.type === 'iterate') return below(from, ANY_ITEM);
  const key = step.type === 'field' ? step.name : constantOf(step.key);
  return key === undefined || typeof key === 'boolean' ? undefined : below(from, key);
}

function below({ path, guard }: Field, step: FieldPath[number]): Field {
  spend(path.length);
  return { type: 'field', path: [...path, step], guard };
}

function constantOf(query: Query | undefined): Scalar | undefined {
  return query?.type === 'string' || query?.type === 'literal' ? (query.value ?? undefined) : undefined;
}

function operate({ family, operands, operators }: Operation, input: Output): Output {
  if (family === 'pipe') return operands.reduce((piped, operand) => follow(operand, piped), input);
  const outputs = operands.map((operand) => follow(operand, input));
  const [left, right] = outputs;
  if (family === 'and' || family === 'or')
    return boolean(joined(family === 'and' ? 'all' : 'any', outputs.map(truthOf)));
  if (family === 'alternative') {
    const fallback = constantOf(operands[1]);
    if (left?.type === 'field' && fallback !== undefined) return { ...left, fallback };
    return isEmptyLiteral(operands[1]) ? left : undefined;
  }
  const [subject, other] = left?.type === 'constant' ? [right, left] : [left, right];
  if (family !== 'comparison' || other?.type !== 'constant') return undefined;
  const compare = (of: Subject): Condition =>
    compared(of, operators[0]?.symbol ?? '', other.value, other === left);
  if (subject?.type === 'count') return boolean(byCount(subject.path, compare({ path: [] })));
  return subject?.type === 'field' ? boolean(ask(subject, compare(subject))) : undefined;
}

function call({ name, args }: Call, input: Output): Output {
  const [first, second] = args;
  if (name === 'not') return boolean(not(truthOf(input)));
  if (CONVERSIONS.includes(name)) return input;
  if (name === 'length' && input?.type === 'items') return { ...input, type: 'count' };
  if (input?.type !== 'field') return undefined;
  // A missing field has the length of an empty one.
  if (name === 'length') return { ...input, ofLength: true, fallback: '' };
  if (name === 'first') return first ? follow(first, input) : below(input, 0);
  if (!first) return undefined;
  if (name === 'select') return selected(input, first);
  if (name === 'map') return collected(follow(first, below(input, ANY_ITEM)));
  if (name === 'IN') return second ? undefined : boolean(isListed(input, first));
  if (name !== 'any' && name !== 'all') return withConstant(name, input, first);
  const items = second ? follow(first, input) : below(input, ANY_ITEM);
  if (items?.type !== 'field') return undefined;
  const some = exists(selected(items, second ?? first, name === 'all'));
  return boolean(name === 'any' ? some : not(some));
}

function isListed(input: Field, list: Query): Condition {
  const values = (list.type === 'operation' && list.family === 'comma' ? list.operands : [list]).map(
    constantOf,
  );
  return values.every((value) => value !== undefined) ? isAmong(input, values) : OPAQUE;
}

/** A test of an item, or of a field in one, narrows the path. Any other guards the field. */
function selected(input: Field, test: Query, isInverted = false): Field {
  const index = input.path.findLastIndex((step) => typeof step === 'object');
  const item = input.path[index];
  const truth = truthOf(follow(test, { ...input, path: input.path.slice(index + 1), guard: ALWAYS }));
  const condition = isInverted ? not(truth) : truth;
  if (typeof item !== 'object') return { ...input, guard: joined('all', [input.guard, condition]) };
  return { ...input, path: input.path.with(index, { where: joined('all', [item.where, condition]) }) };
}

function withConstant(name: string, input: Field, argument: Query): Output {
  const value = constantOf(argument.type === 'array' ? argument.items : argument);
  if (typeof value !== 'string') return undefined;
  if (name === 'has') return boolean(exists(below(input, value)));
  const item = below(input, { where: oneOf([], [value]) });
  // The position that `index` gives exists, and is true, just when the item does.
  if (name === 'index') return item;
  if (name === 'contains' && argument.type === 'array') return boolean(exists(item));
  const test = TEXT_TESTS.get(name);
  return test && boolean(ask(input, { ...oneOf(input.path, [value]), test }));
}
