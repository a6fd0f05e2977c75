// Whether KWOK can use what a jq program yields as a delay or a weight.
import { type Advice, advised } from '../../../core/advice.ts';
import type { Finding } from '../../../core/finding.ts';
import { replace, type Scalar } from '../../../core/fix.ts';
import { pointAt } from '../../../core/span.ts';
import { quote } from '../../../core/wording.ts';
import { isCollection, mayBeString } from '../../../kubernetes/schema/schema.ts';
import { fits } from '../../../kubernetes/schema/value.ts';
import type { JqCode } from '../../../kwok/code.ts';
import type { Target } from '../../../kwok/target.ts';
import type { Query } from '../../../languages/jq/tree.ts';
import { DURATION_FIX, isDuration } from '../timing.ts';
import { describeType, isNumber, type TypedPath } from '../typed-path.ts';
import { INT, NUMERAL, PARSED } from './functions.ts';
import { ignoredDelay, ignoredWeight } from './rules.ts';
import { alternativesOf, constantOf, factorsIn, lastPartOf } from './syntax.ts';

/** A program, and where its values come from. */
export interface Result {
  readonly code: JqCode;
  readonly query: Query;
  readonly path: TypedPath;
  /** The same, but before a last `tostring`. */
  readonly source: TypedPath;
  readonly target: Target;
}

export function addToString({ end }: Query, isSafe = true): Advice {
  return { words: 'add | tostring', fix: isSafe ? replace(pointAt(end), ' | tostring') : [] };
}

export function checkDelay({ code, query, path }: Result): Finding[] {
  const ignored = (part: Query, [problem, advice]: Fault): Finding =>
    ignoredDelay.within(code, { span: part, message: `${problem}, so KWOK uses the fixed delay; ${advice}` });
  const fault = whyNoDelay(path, query);
  if (fault) return [ignored(lastPartOf(query), fault)];
  for (const part of alternativesOf(query)) {
    const ofConstant = whyNoDuration(constantOf(part));
    if (ofConstant) return [ignored(part, ofConstant)];
  }
  return [];
}

type Fault = readonly [problem: string, advice: string];

function whyNoDelay(path: TypedPath, query: Query): Fault | undefined {
  if (path === NUMERAL) return ['this gives a number with no unit', addUnit(query)];
  if (isNumber(path)) return [describeType(path), addUnit(query)];
  if (mayBeString(path.schema)) return undefined;
  return [describeType(path), 'give a string, such as "30s" or a time'];
}

/** The unit that seconds have once they are multiplied by a factor. */
const SCALED_UNITS = new Map([
  [1e3, ['milliseconds', 'ms']],
  [1e9, ['nanoseconds', 'ns']],
]);

/** Only the author knows the unit, unless a factor shows it. The wrong one would wait a thousand times too long. */
function addUnit(query: Query): string {
  const [name, unit] =
    factorsIn(query)
      .map((factor) => SCALED_UNITS.get(factor))
      .find(Boolean) ?? [];
  return unit
    ? `for ${name}, add | "\\(.)${unit}"`
    : 'add | "\\(.)s" for seconds, or | "\\(.)ms" for milliseconds';
}

/** A fallback of 0 or false is a way to ask for the fixed delay. */
function whyNoDuration(constant: Scalar | undefined): Fault | undefined {
  if (!constant || constant === true) return undefined;
  if (typeof constant === 'number')
    return [`${constant} is a number`, `write "${constant}ms" or "${constant}s"`];
  const works = isDuration(constant) || fits(constant, { type: 'string', format: 'date-time' });
  return works ? undefined : [`${quote(constant)} is no duration`, DURATION_FIX];
}

export function checkWeight({ code, query, path }: Result): Finding[] {
  const span = lastPartOf(query);
  if (path.schema.type === 'boolean' || isCollection(path.schema)) {
    const message = `${describeType(path)}, so KWOK uses the fixed weight; give a number as a string, such as "5"`;
    return [ignoredWeight.within(code, { span, message })];
  }
  if (path !== INT && path !== PARSED) return [];
  const problem = 'KWOK ignores a whole number that jq made, and uses the fixed weight';
  return [ignoredWeight.within(code, { span, ...advised(problem, addToString(query)) })];
}
