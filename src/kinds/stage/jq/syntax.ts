// What the shape of a jq query says, whatever it is run on.
import type { Scalar } from '../../../core/fix.ts';
import { printable } from '../../../core/wording.ts';
import { childrenOf, type Operation, type Operator, type Query, walk } from '../../../languages/jq/tree.ts';

/** The value of a literal other than null. */
export function constantOf(query: Query): Scalar | undefined {
  if (query.type === 'string' || query.type === 'literal') return query.value ?? undefined;
  const operand = query.type === 'sign' ? constantOf(query.operand) : undefined;
  if (query.type !== 'sign' || typeof operand !== 'number') return undefined;
  return query.symbol === '-' ? -operand : operand;
}

/** The part that gives the query's result. */
export function lastPartOf(query: Query): Query {
  if (query.type === 'group' || query.type === 'binding' || query.type === 'definitions')
    return lastPartOf(query.body);
  const last = query.type === 'operation' && query.family === 'pipe' ? query.operands.at(-1) : undefined;
  return last ? lastPartOf(last) : query;
}

/** The parts that may each give the query's result: the sides of a `//`, and the branches of an `if`. */
export function alternativesOf(query: Query): Query[] {
  const last = lastPartOf(query);
  if (last.type === 'operation' && last.family === 'alternative')
    return last.operands.flatMap(alternativesOf);
  if (last.type !== 'if') return [last];
  const results = last.branches.map(({ result }) => result);
  return (last.otherwise ? [...results, last.otherwise] : results).flatMap(alternativesOf);
}

/** The part that is run first, and whose failure nothing catches. */
export function firstPartOf(query: Query): Query {
  if (query.type === 'group') return firstPartOf(query.body);
  return query.type === 'operation' && query.family !== 'assignment' ? firstPartOf(query.operands[0]) : query;
}

/** The `=` of the assignment that gives the query's result, if one does. */
export function assignmentIn(query: Query): Operator | undefined {
  const last = lastPartOf(query);
  return last.type === 'operation' ? last.operators.find(({ symbol }) => symbol === '=') : undefined;
}

/** Whether the query is the `length` of just one value, and so gives one number. */
export function isCount(query: Query): boolean {
  if (query.type !== 'operation' || query.family !== 'pipe') return false;
  const [counted, call, more] = query.operands;
  if (more || call.type !== 'call' || call.name !== 'length') return false;
  return (
    counted.type === 'array' ||
    (counted.type === 'path' && !counted.base && counted.steps.every(({ type }) => type === 'field'))
  );
}

/** For each multiplication in the query, what its constants come to, less the 60 of a minute or an hour. */
export function factorsIn(query: Query): number[] {
  const factors: number[] = [];
  walk(query, (node) => {
    if (node.type !== 'operation' || node.operators.some(({ symbol }) => symbol !== '*')) return;
    const numbers = node.operands.map(constantOf).filter((value) => typeof value === 'number');
    factors.push(numbers.filter((value) => value !== 60).reduce((product, value) => product * value, 1));
  });
  return factors;
}

/** Whether the key of an index reads like a filter. */
export function isFilter(key: Query): key is Operation {
  return key.type === 'operation' && ['assignment', 'comparison', 'and', 'or'].includes(key.family);
}

export function explainFilter(text: string, key: Operation): string {
  const found = key.family === 'assignment' ? 'an assignment' : 'a condition';
  return `${found} is no index, so this fails; write [] | select(${asCondition(text, key)})`;
}

/** `type="Ready"` becomes `.type == "Ready"`. */
function asCondition(text: string, { family, operands, operators }: Operation): string {
  if (family === 'and' || family === 'or') return '...';
  const [left, right] = operands;
  const symbol = family === 'comparison' ? operators[0]?.symbol : undefined;
  const dot = left.type === 'call' && left.args.length === 0 ? '.' : '';
  return printable(
    `${dot}${text.slice(left.start, left.end)} ${symbol ?? '=='} ${text.slice(right.start, right.end)}`,
  );
}

/** `{}`, `[]` or `empty`: the usual fallbacks, which add nothing to step into. */
export function isBlank(query: Query): boolean {
  if (query.type === 'call') return query.name === 'empty';
  return (query.type === 'object' || query.type === 'array') && childrenOf(query).length === 0;
}
