// What jq's steps, operators and builtins ask of their values. Each function gives a message if that is not met.
import { advised, type Explanation, write } from '../../../core/advice.ts';
import { quote } from '../../../core/wording.ts';
import { isCollection, mayBeString } from '../../../kubernetes/schema/schema.ts';
import { isSize } from '../../../kubernetes/schema/supplement.ts';
import type { Call, Operation, Query, Step } from '../../../languages/jq/tree.ts';
import { shown } from '../terms.ts';
import { isDuration } from '../timing.ts';
import { describeType, isNumber, nameOf, type TypedPath } from '../typed-path.ts';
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
  const resource = /\["([^"]*)"\]$/.exec(input.text ?? '')?.[1] ?? '';
  if (
    name === 'tonumber' &&
    input.schema.type === 'string' &&
    input.schema.format === 'quantity' &&
    isSize(resource)
  )
    return `${nameOf(input)} has a unit, so tonumber fails; take it off first, as in rtrimstr("Gi") | tonumber`;
  const needsText =
    STRING_FUNCTIONS.has(`${name}/${args.length}`) || (name === 'contains' && args[0]?.type === 'string');
  if (!needsText || input.text === undefined || mayBeString(input.schema)) return undefined;
  const fix =
    type === 'list' ? TO_ITEMS : isScalar(input) ? 'pipe it through tostring' : 'name one of its fields';
  return `${describeType(input)} and not a string, so ${name} fails; ${fix}`;
}

export function whySumFails(left: TypedPath, right: Query): string | undefined {
  if (right.type !== 'string') return undefined;
  if (isTime(left) && isDuration(right.value))
    return `${nameOf(left)} is a string, so + only appends to it; for a later time, write | fromdate + 30 | todate`;
  if (!isNumber(left)) return undefined;
  return `${describeType(left)}, and adding a string to it fails; pipe it through tostring first`;
}

/** Why the field is neither less nor more than `value`. */
export function whyUnordered(field: TypedPath, value: string | number | boolean): string | undefined {
  const isText = field.schema.type === 'string';
  if (
    field.schema.type === 'string' &&
    field.schema.format === 'quantity' &&
    typeof value === 'string' &&
    /^[1-9]/.test(value)
  )
    return `${nameOf(field)} is compared as text, so "16" is less than "8"; pipe it through tonumber, and compare numbers`;
  const differs = isText ? typeof value === 'number' : isNumber(field) && typeof value === 'string';
  if (field.text === undefined || !differs) return undefined;
  const fix = isText ? 'pipe it through tonumber' : 'write the value with no quotes';
  return `${describeType(field)}, so its value is not compared with ${shown(value)}; ${fix}`;
}

/** Any string is greater than any number. */
export function whyTimeIsUnordered(time: TypedPath, other: TypedPath): string | undefined {
  if (!isTime(time) || !isNumber(other)) return undefined;
  return `${nameOf(time)} is a string, and so greater than any number; pipe it through fromdate`;
}

/** The value that the field never has, because it is left out instead. */
export function omittedZeroOf(field: TypedPath, isNegated: boolean): false | 0 | '' | undefined {
  if (!field.omitsZero) return undefined;
  if (field.schema.type === 'boolean') return false;
  if (isNumber(field)) return 0;
  // Outside the status, to ask that a string is not empty is mostly a harmless precaution.
  return field.schema.type === 'string' && (!isNegated || field.text?.startsWith('.status.'))
    ? ''
    : undefined;
}

export function whyAbsent(field: TypedPath, zero: false | 0 | ''): string {
  return `${nameOf(field)} is left out when it is ${zero === '' ? 'empty' : String(zero)}, so it is never ${shown(zero)}`;
}

/** Without its dot, the field `type` is the builtin of that name. */
export function whyNoTypeName([left, right]: Operation['operands']): Explanation | undefined {
  if (left.type !== 'call' || left.name !== 'type') return undefined;
  if (right.type !== 'string' || TYPE_NAMES.includes(right.value)) return undefined;
  return advised(
    `with no dot this is jq's function type, which never gives ${quote(right.value)}`,
    write('.type', left),
  );
}

function isTime({ schema }: TypedPath): boolean {
  return schema.type === 'string' && schema.format === 'date-time';
}

function isScalar({ schema, text }: TypedPath): boolean {
  return text !== undefined && schema.type !== 'unknown' && !isCollection(schema);
}
