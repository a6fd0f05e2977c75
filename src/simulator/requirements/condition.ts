// What a selector asks of an object, as data.
import { spend } from '../../core/budget.ts';
import type { Segment } from '../../core/path.ts';
import { listAt } from '../../kubernetes/json.ts';
import { valueAt } from '../../kubernetes/schema/value.ts';
import { compileRegexp } from '../../languages/go/regexp.ts';

export type Scalar = string | number | boolean;

/** Any item of a list that meets a condition, whose paths start at the item. */
export interface Item {
  readonly where: Condition;
}

/** Keys, positions and items, from the root of the object. */
export type FieldPath = readonly (Segment | Item)[];

export const TEXT_TESTS = ['startsWith', 'endsWith', 'contains', 'matches'] as const;

/** Some value at `path` passes the test; if `negated`, none does. So `NotIn` and "absent" are negated. */
export interface Requirement {
  readonly type: 'requirement';
  readonly path: FieldPath;
  readonly test: 'present' | 'in' | '<' | '>' | (typeof TEXT_TESTS)[number];
  /** `in` has any number, `present` none, and the others one. */
  readonly values: readonly Scalar[];
  readonly negated: boolean;
  /** The test is of the value's length. */
  readonly ofLength?: boolean | undefined;
}

export type Condition =
  | Requirement
  | { readonly type: 'all' | 'any'; readonly of: readonly Condition[] }
  /** Code that is not one of the plain forms. */
  | { readonly type: 'opaque' };

/** Longer code counts as opaque, since the work on it can grow with the square of its length. */
export const MAX_CODE_LENGTH = 2000;

/** No sample is built this deep. */
export const MAX_PATH_LENGTH = 20;

export const OPAQUE: Condition = { type: 'opaque' };
export const ALWAYS: Condition = { type: 'all', of: [] };
export const ANY_ITEM: Item = { where: ALWAYS };

export function present(path: FieldPath): Requirement {
  return { type: 'requirement', path, test: 'present', values: [], negated: false };
}

export function oneOf(path: FieldPath, values: readonly Scalar[]): Requirement {
  return { ...present(path), test: 'in', values };
}

export function joined(type: 'all' | 'any', conditions: readonly Condition[]): Condition {
  const of = conditions.flatMap((condition) => (condition.type === type ? condition.of : [condition]));
  spend(of.length);
  return of.length === 1 && of[0] ? of[0] : { type, of };
}

export function not(condition: Condition): Condition {
  spend();
  if (condition.type === 'opaque') return condition;
  if (condition.type === 'requirement') return { ...condition, negated: !condition.negated };
  return { type: condition.type === 'all' ? 'any' : 'all', of: condition.of.map(not) };
}

/** A field, or its length. */
export type Subject = Pick<Requirement, 'path' | 'ofLength'>;

const MIRRORED = new Map(Object.entries({ '<': '>', '>': '<', '<=': '>=', '>=': '<=' }));

/** `subject operator value`, or the other way round, with the operators that jq and CEL share. */
export function compared(
  { path, ofLength }: Subject,
  written: string,
  value: Scalar | null,
  isValueFirst: boolean,
): Condition {
  const operator = (isValueFirst && MIRRORED.get(written)) || written;
  const equal = value === null ? not(present(path)) : { ...oneOf(path, [value]), ofLength };
  if (operator === '==' || operator === '!=') return operator === '==' ? equal : not(equal);
  if (typeof value !== 'number' || !MIRRORED.has(operator)) return OPAQUE;
  const test = operator.startsWith('<') ? '<' : '>';
  const ordered: Requirement = { ...present(path), test, values: [value], ofLength };
  return operator === test ? ordered : joined('any', [equal, ordered]);
}

/** A condition on how many items there are at `path`. Only none and some are told apart. */
export function byCount(path: FieldPath, condition: Condition): Condition {
  const [ofNone, ofOne, ofTwo] = [0, 1, 2].map((count) => holds(condition, count));
  if (ofNone === ofOne) return OPAQUE;
  const asked = ofOne ? present(path) : not(present(path));
  return ofOne === ofTwo ? asked : joined('all', [asked, OPAQUE]);
}

export function isOpaque(condition: Condition): boolean {
  if (condition.type === 'opaque') return true;
  if (condition.type !== 'requirement') return condition.of.some(isOpaque);
  return condition.path.some((step) => typeof step === 'object' && isOpaque(step.where));
}

/** What is opaque is taken to hold: only a match can tell. */
export function holds(condition: Condition, value: unknown): boolean {
  spend();
  if (condition.type === 'opaque') return true;
  if (condition.type === 'requirement')
    return valuesAt(value, condition.path).some((found) => passes(condition, found)) !== condition.negated;
  const isMet = (part: Condition): boolean => holds(part, value);
  return condition.type === 'all' ? condition.of.every(isMet) : condition.of.some(isMet);
}

/** What lies at the path, less its first `taken` steps. A null counts as nothing. */
export function valuesAt(value: unknown, path: FieldPath, taken = 0): unknown[] {
  const step = path[taken];
  if (value === undefined || value === null) return [];
  if (step === undefined) return [value];
  if (typeof step !== 'object') return valuesAt(valueAt(value, step), path, taken + 1);
  return listAt(value).flatMap((item) => (holds(step.where, item) ? valuesAt(item, path, taken + 1) : []));
}

/** Whether one value passes the test, before any negation. Scalars are compared as text, as `In` does. */
export function passes({ test, values, ofLength }: Requirement, value: unknown): boolean {
  if (test === 'present') return true;
  const found = ofLength ? Object.keys(value ?? '').length : value;
  if (typeof found !== 'string' && typeof found !== 'number' && typeof found !== 'boolean') return false;
  const [text, wanted] = [String(found), String(values[0])];
  spend(values.length);
  if (test === 'in') return values.some((one) => String(one) === text);
  if (test === '<') return Number(text) < Number(wanted);
  if (test === '>') return Number(text) > Number(wanted);
  if (test !== 'matches') return text[test === 'contains' ? 'includes' : test](wanted);
  const regexp = compileRegexp(wanted);
  return typeof regexp !== 'string' && regexp.test(text);
}

const MAX_ALTERNATIVES = 16;

/** No real selector comes near this, and the work on one grows with its square. */
export const MAX_REQUIREMENTS = 50;

/** The first few ways to meet a condition, with one value for each `in`. What is opaque asks for nothing. */
export function alternativesOf(condition: Condition): Requirement[][] {
  if (condition.type === 'opaque') return [[]];
  if (condition.type === 'requirement') {
    if (condition.test !== 'in' || condition.negated) return [[condition]];
    return condition.values.slice(0, MAX_ALTERNATIVES).map((value) => [{ ...condition, values: [value] }]);
  }
  const parts = condition.of.map(alternativesOf);
  if (condition.type === 'any') return parts.flat().slice(0, MAX_ALTERNATIVES);
  const combine = (ways: Requirement[][], part: Requirement[][]): Requirement[][] => {
    spend(ways.length * part.length * (1 + (ways[0]?.length ?? 0)));
    const longer = ways.flatMap((way) => part.map((more) => [...way, ...more]));
    return longer.filter((way) => way.length <= MAX_REQUIREMENTS).slice(0, MAX_ALTERNATIVES);
  };
  return parts.reduce(combine, [[]]);
}
