// What jq's builtins and operators make of the paths that they are given.
import type { Operator } from '../../../languages/jq/tree.ts';
import { ANYWHERE, isNumber, itemsOf, listOf, someOf, type TypedPath } from '../typed-path.ts';

export const TO_ITEMS = 'write [] after it to reach its items';

/** The result of a test, which may be false. */
export const TRUTH: TypedPath = { schema: { type: 'boolean' } };

/** The values that pass a filter. */
function filtered(path: TypedPath): TypedPath {
  return path === TRUTH ? { schema: TRUTH.schema } : someOf(path);
}

// gojq keeps the whole numbers that it makes apart from floats, which all of an object's numbers are.
export const INT: TypedPath = { schema: { type: 'integer' } };
export const INT_OR_FLOAT: TypedPath = { schema: { type: 'number' } };
/** Read from a string, so mostly whole. One that is multiplied may well be a fraction. */
export const PARSED: TypedPath = { schema: { type: 'integer' } };
const FLOAT: TypedPath = { schema: { type: 'number' } };

/** A number written as a string. */
export const NUMERAL: TypedPath = { schema: { type: 'string' } };

export function asText(path: TypedPath): TypedPath {
  return isNumber(path) ? NUMERAL : ANYWHERE;
}

export function isFloat(path: TypedPath): boolean {
  return isNumber(path) && ![INT, INT_OR_FLOAT, PARSED].includes(path);
}

/** Values that come from any of several paths. */
export function oneOf(paths: readonly TypedPath[]): TypedPath {
  const [first = ANYWHERE] = paths;
  if (paths.every((path) => path === first)) return filtered(first);
  if (paths.every(isNumber)) return paths.every(isFloat) ? someOf(first) : INT_OR_FLOAT;
  return paths.every(({ schema }) => schema === first.schema) ? someOf(first) : ANYWHERE;
}

export function arithmetic(operands: readonly TypedPath[], operators: readonly Operator[]): TypedPath {
  if (!operands.every(isNumber)) return ANYWHERE;
  const symbols = operators.map(({ symbol }) => symbol);
  // A missing field adds nothing to a whole number, which then stays one.
  if (symbols.every((symbol) => symbol === '-' || symbol === '*') && operands.some(isFloat)) return FLOAT;
  return operands.every((operand) => operand === INT) && !symbols.includes('/') ? INT : INT_OR_FLOAT;
}

/** The arguments of one call. Each method follows the one at `position`, run on `input`. */
interface Arguments {
  value(position: number, input: TypedPath): TypedPath;
  /** For one whose result is taken as true or false. */
  condition(position: number, input: TypedPath): TypedPath;
}

/** What a builtin runs its arguments on, and where its own values come from. */
type Flow = (input: TypedPath, args: Arguments) => TypedPath;

type Step = (input: TypedPath) => TypedPath;

const truth: Step = () => TRUTH;

/** A function with one argument that it runs on `subject`, and a result that does not come from it. */
function judging(as: keyof Arguments, subject: Step, result: Step): Flow {
  return (input, args) => {
    args[as](0, subject(input));
    return result(input);
  };
}

const FLOWS: Record<string, Flow> = {
  'values/0 sort/0 reverse/0 unique/0': someOf,
  'first/0 last/0 min/0 max/0': itemsOf,
  'not/0 any/0 all/0 in/1 IN/2 test/2': truth,
  'length/0': (input) => (isNumber(input) || input.schema.type === 'unknown' ? INT_OR_FLOAT : INT),
  'tonumber/0': (input) => (input.schema.type === 'string' ? PARSED : INT_OR_FLOAT),
  'tostring/0': asText,
  'floor/0 ceil/0 round/0 now/0 fromdate/0 fromdateiso8601/0': () => FLOAT,
  'select/1': judging('condition', someOf, filtered),
  'sort_by/1 unique_by/1': judging('value', itemsOf, someOf),
  'min_by/1 max_by/1': judging('value', itemsOf, itemsOf),
  'group_by/1': judging('value', itemsOf, listOf),
  'any/1 all/1': judging('condition', itemsOf, truth),
  'IN/1 contains/1 endswith/1 has/1 inside/1 isempty/1 startswith/1 test/1': judging('value', someOf, truth),
  'map/1': (input, args) => listOf(args.value(0, itemsOf(input))),
  'first/1 last/1': (input, args) => someOf(args.value(0, input)),
  'limit/2 nth/2 skip/2': (input, args) => someOf(args.value(1, input)),
  'any/2 all/2': (input, args) => truth(args.condition(1, args.value(0, input))),
};

/** By `name/arity`. Paths are not followed into or out of any other function. */
export const FLOW_OF: ReadonlyMap<string, Flow> = new Map(
  Object.entries(FLOWS).flatMap(([names, flow]) => names.split(' ').map((name) => [name, flow])),
);
