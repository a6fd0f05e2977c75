// Whether KWOK can use what a jq program yields.
import { type Advice, advised, type Explanation } from '../../../core/advice.ts';
import type { Finding, Rule } from '../../../core/finding.ts';
import { replace, setTo } from '../../../core/fix.ts';
import { correctionOf } from '../../../core/nearest.ts';
import { pointAt } from '../../../core/span.ts';
import { chooseFrom, printable, quote } from '../../../core/wording.ts';
import { isCollection, mayBeString } from '../../../kubernetes/schema/schema.ts';
import { fits } from '../../../kubernetes/schema/value.ts';
import type { JqCode, Requirement } from '../../../kwok/code.ts';
import type { Target } from '../../../kwok/target.ts';
import type { Query } from '../../../languages/jq/tree.ts';
import {
  absentValue,
  alwaysSet,
  contradiction,
  impossibleValue,
  shown,
  type Terms,
  whyNeverAbsent,
  whyNeverEqual,
} from '../terms.ts';
import { DURATION_FIX, isDuration } from '../timing.ts';
import { describeType, isNumber, type TypedPath } from '../typed-path.ts';
import { INT, isFloat, NUMERAL, PARSED, TO_ITEMS, TRUTH } from './functions.ts';
import { omittedZeroOf, whyAbsent } from './operands.ts';
import { conditionExists, ignoredDelay, ignoredWeight, numberIn } from './rules.ts';
import { alternativesOf, constantOf, factorsIn, isCount, lastPartOf } from './syntax.ts';
import { checkMisreadValues } from './values.ts';

/** A program, and where its values come from. */
export interface Result {
  readonly code: JqCode;
  readonly query: Query;
  readonly path: TypedPath;
  /** The same, but before a last `tostring`. */
  readonly source: TypedPath;
  readonly target: Target;
}

export function checkResult(result: Result, terms: Terms): Finding[] {
  const { use, requirement } = result.code;
  if (requirement) return checkRequirement(result, requirement, terms);
  return use === 'delay' ? checkDelay(result) : checkWeight(result);
}

function checkRequirement(result: Result, requirement: Requirement, terms: Terms): Finding[] {
  const { code, path } = result;
  const { operator, values } = requirement;
  const asksForValues = operator === 'In' || operator === 'NotIn';
  // Another rule reports a malformed requirement.
  if (asksForValues ? values.length === 0 : operator !== 'Exists' && operator !== 'DoesNotExist') return [];
  const findings = asksForValues ? checkValues(result, requirement) : checkPresence(result, operator);
  if (findings.length > 0) return findings;
  const plain = path.isPlain ? path.text : undefined;
  const term = { subject: plain ?? code.text.trim(), hasOneValue: plain !== undefined, operator, values };
  const problem = terms.add(term);
  return problem === undefined ? [] : [contradiction.at(requirement.path, problem, { subject: term })];
}

function checkPresence({ code, query, path, target }: Result, operator: string): Finding[] {
  if (path === TRUTH) {
    const fix = `use ${operator === 'Exists' ? 'In' : 'NotIn'} with the value "true", or wrap it in select(...)`;
    const message = `this gives true or false, and ${operator} counts false as a value too; ${fix}`;
    return [conditionExists.within(code, { span: lastPartOf(query), message })];
  }
  if (isCount(query)) {
    const message = `length gives 0 for nothing, and ${operator} counts 0 as a value too; add | select(. > 0)`;
    return [conditionExists.within(code, { span: lastPartOf(query), message })];
  }
  if (operator !== 'DoesNotExist') return [];
  if (target.typed === 'Pod' && path.isPlain && path.text === '.spec.nodeName') {
    const message =
      'KWOK plays only on Pods that are bound to its Nodes, so the Stage never matches; select on the phase instead';
    return [alwaysSet.within(code, { span: query, message })];
  }
  if (!path.isAlwaysSet) return [];
  return [alwaysSet.within(code, { span: query, message: whyNeverAbsent(path) })];
}

function checkValues(result: Result, requirement: Requirement): Finding[] {
  const { code, query, path } = result;
  const misread = checkMisreadValues(result, requirement);
  if (misread.length > 0) return misread;
  const absent = checkZero(result, requirement);
  if (absent) return [absent];
  const { schema } = path;
  const effect = `the values are strings, so ${requirement.operator === 'In' ? 'In never' : 'NotIn always'} matches`;
  const mismatch = (rule: Rule, advice: Advice): Finding[] => [
    rule.within(code, {
      span: query,
      subject: path.text,
      ...advised(`${describeType(path)} and ${effect}`, advice),
    }),
  ];
  // A value that is no number would go on missing, and no longer be reported.
  if (isFloat(path))
    return mismatch(
      numberIn,
      addToString(
        query,
        requirement.values.every((value) => /^-?\d+$/.test(value)),
      ),
    );
  if (schema.type === 'list') {
    const isListOfText =
      schema.items.type === 'string' && lastPartOf(query) === query && query.type === 'path';
    return mismatch(impossibleValue, {
      words: TO_ITEMS,
      fix: isListOfText ? replace(pointAt(query.end), '[]') : [],
    });
  }
  if (isCollection(schema)) return mismatch(impossibleValue, 'name one of its fields');
  return requirement.values.flatMap((value, index) => {
    const why =
      schema.type === 'boolean'
        ? whyNoBoolean(path, value)
        : !isNumber(path) && whyNeverEqual(path, value, setTo);
    if (!why) return [];
    const field = requirement.path.child('values').index(index);
    return [impossibleValue.at(field, why.message, { subject: [path.text, value], fix: why.fix })];
  });
}

function addToString({ end }: Query, isSafe = true): Advice {
  return { words: 'add | tostring', fix: isSafe ? replace(pointAt(end), ' | tostring') : [] };
}

/** Reports values that ask for a zero, where the field is then left out. */
function checkZero(
  { code, query, source: field }: Result,
  { operator, values }: Requirement,
): Finding | undefined {
  const zero = omittedZeroOf(field, operator === 'NotIn');
  if (zero === undefined || !values.includes(String(zero)) || values.includes('null')) return undefined;
  // Beside other values, "" is only a precaution.
  if (zero === '' && values.length > 1) return undefined;
  const key =
    query.type === 'path'
      ? `${code.text.slice(query.start, query.end)} // ${shown(zero)}${zero === 0 ? ' | tostring' : ''}`
      : undefined;
  const advice = key ? `write key: '${printable(key, 100)}'` : `put // ${shown(zero)} after the field`;
  return absentValue.within(code, {
    span: query,
    subject: field.text,
    message: `${whyAbsent(field, zero)}; ${advice}`,
    fix: replace(query, key),
  });
}

function whyNoBoolean(path: TypedPath, value: string): Explanation | undefined {
  if (['true', 'false', ''].includes(value)) return undefined;
  return advised(`${describeType(path)}, and so never ${quote(value)}`, {
    words: chooseFrom(['true', 'false'], value),
    fix: setTo(correctionOf(value, ['true', 'false'])),
  });
}

function checkDelay({ code, query, path }: Result): Finding[] {
  const ignored = (part: Query, [problem, fix]: Fault): Finding =>
    ignoredDelay.within(code, {
      span: part,
      message: `${problem}, so KWOK uses the fixed delay; ${fix}`,
    });
  const advice = whyNoDelay(path, query);
  if (advice) return [ignored(lastPartOf(query), advice)];
  for (const part of alternativesOf(query)) {
    const constantAdvice = whyNoDuration(constantOf(part));
    if (constantAdvice) return [ignored(part, constantAdvice)];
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
function whyNoDuration(constant: ReturnType<typeof constantOf>): Fault | undefined {
  if (!constant || constant === true) return undefined;
  if (typeof constant === 'number')
    return [`${constant} is a number`, `write "${constant}ms" or "${constant}s"`];
  const works = isDuration(constant) || fits(constant, { type: 'string', format: 'date-time' });
  return works ? undefined : [`${quote(constant)} is no duration`, DURATION_FIX];
}

function checkWeight({ code, query, path }: Result): Finding[] {
  const span = lastPartOf(query);
  if (path.schema.type === 'boolean' || isCollection(path.schema)) {
    const message = `${describeType(path)}, so KWOK uses the fixed weight; give a number as a string, such as "5"`;
    return [ignoredWeight.within(code, { span, message })];
  }
  if (path !== INT && path !== PARSED) return [];
  const problem = 'KWOK ignores a whole number that jq made, and uses the fixed weight';
  return [ignoredWeight.within(code, { span, ...advised(problem, addToString(query)) })];
}
