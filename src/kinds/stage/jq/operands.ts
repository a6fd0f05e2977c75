// What jq's steps, sums and builtins ask of their values. Each function gives a message if that is not met.
import { isCollection, mayBeString } from '../../../kubernetes/schema/schema.ts';
import { isSize } from '../../../kubernetes/schema/supplement.ts';
import type { Call, Query, Step } from '../../../languages/jq/tree.ts';
import { isDuration } from '../timing.ts';
import { describeType, isNumber, isQuantity, isTime, nameOf, type TypedPath } from '../typed-path.ts';
import { TO_ITEMS } from './functions.ts';

/** The builtins that fail on anything but a string, by `name/arity`. */
const STRING_FUNCTIONS: ReadonlySet<string> = new Set(
  'startswith/1 endswith/1 test/1 test/2 split/1 ascii_downcase/0 ascii_upcase/0'.split(' '),
);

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
  if (name === 'tonumber' && isQuantity(input) && isSize(resource))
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

function isScalar({ schema, text }: TypedPath): boolean {
  return text !== undefined && schema.type !== 'unknown' && !isCollection(schema);
}
