/**
 * gojq folds some constants by their first token and never compiles what is attached to them, so that
 * `.[1[nonsense]]` and `-1[nonsense]` compile. Refusing those would refuse a program that runs.
 */
import type { Node, Query, Step } from './tree.ts';

/** Whether gojq replaces `node` with a constant, unread. */
export function isFolded(node: Node): boolean {
  switch (node.type) {
    case 'sign':
      return isNumber(headOf(node.operand));
    case 'index':
      return isConstantKey(node.key);
    case 'slice':
      return [node.from, node.to].every((bound) => !bound || isConstantKey(bound));
    default:
      return false;
  }
}

/** Whether gojq replaces this left side of an `=` with a list of keys, unread. */
export function isFoldedTarget(target: Query): boolean {
  const query = withoutDefinitions(target);
  if (query.type === 'group') return isFoldedTarget(query.body);
  if (query.type !== 'path' || !query.steps.every(isConstantStep)) return false;
  return !query.base || isFoldedTarget(query.base);
}

function isConstantStep(step: Step): boolean {
  return step.type === 'field' || isFolded(step);
}

function isConstantKey(key: Query): boolean {
  const head = headOf(withoutDefinitions(key));
  return head.type === 'string' || isNumber(head) || isFolded(head);
}

function isNumber(query: Query): boolean {
  return query.type === 'literal' && typeof query.value === 'number';
}

function headOf(query: Query): Query {
  return query.type === 'path' && query.base ? query.base : query;
}

function withoutDefinitions(query: Query): Query {
  return query.type === 'definitions' ? query.body : query;
}
