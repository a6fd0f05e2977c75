// What jq's steps, operators and builtins ask of their values. Each function gives a message if that is not met.
import { quote } from '../../../core/wording.ts';
import { isCollection, mayBeString } from '../../../kubernetes/schema/schema.ts';
import type { Call, Operation, Query, Step } from '../../../languages/jq/tree.ts';
import { shown } from '../terms.ts';
import { describeType, isNumber, type TypedPath } from '../typed-path.ts';
import { STRING_FUNCTIONS, TO_ITEMS, TYPE_NAMES } from './functions.ts';

export function whyStepFails(step: Step, from: TypedPath): string | undefined {
  if (step.type === 'iterate' && isScalar(from))
    return `${describeType(from)} and has no items, so this fails; remove []`;
  const isPosition =
    step.type === 'index' && step.key.type === 'literal' && typeof step.key.value === 'number';
  if (!isPosition || !['map', 'object'].includes(from.schema.type)) return undefined;
  return `${describeType(from)} and has no positions, so this fails; name a key`;
}

export function whyCallFails({ name, args }: Call, input: TypedPath): string | undefined {
  const { type } = input.schema;
  const needsText =
    STRING_FUNCTIONS.has(`${name}/${args.length}`) || (name === 'contains' && args[0]?.type === 'string');
  if (!needsText || input.text === undefined || mayBeString(input.schema)) return undefined;
  const fix =
    type === 'list' ? TO_ITEMS : isScalar(input) ? 'pipe it through tostring' : 'name one of its fields';
  return `${describeType(input)} and not a string, so ${name} fails; ${fix}`;
}

export function whySumFails(left: TypedPath, right: Query): string | undefined {
  if (!isNumber(left) || right.type !== 'string') return undefined;
  return `${describeType(left)}, and adding a string to it fails; pipe it through tostring first`;
}

/** Why the field is neither less nor more than `value`. */
export function whyUnordered(field: TypedPath, value: string | number | boolean): string | undefined {
  const isText = field.schema.type === 'string';
  const differs = isText ? typeof value === 'number' : isNumber(field) && typeof value === 'string';
  if (field.text === undefined || !differs) return undefined;
  const fix = isText ? 'pipe it through tonumber' : 'write the value with no quotes';
  return `${describeType(field)}, so its value is not compared with ${shown(value)}; ${fix}`;
}

/** Without its dot, the field `type` is the builtin of that name. */
export function whyNoTypeName([left, right]: Operation['operands']): string | undefined {
  if (left.type !== 'call' || left.name !== 'type') return undefined;
  if (right.type !== 'string' || TYPE_NAMES.includes(right.value)) return undefined;
  return `with no dot this is jq's function type, which never gives ${quote(right.value)}; write .type`;
}

function isScalar({ schema, text }: TypedPath): boolean {
  return text !== undefined && schema.type !== 'unknown' && !isCollection(schema);
}
