// Whether what a jq program yields can meet the operator and the values of its match expression.
import { type Advice, advised, type Explanation } from '../../../core/advice.ts';
import type { Finding, Rule } from '../../../core/finding.ts';
import { replace, setTo } from '../../../core/fix.ts';
import { correctionOf } from '../../../core/nearest.ts';
import { pointAt } from '../../../core/span.ts';
import { chooseFrom, printable, quote } from '../../../core/wording.ts';
import { isCollection } from '../../../kubernetes/schema/schema.ts';
import type { Requirement } from '../../../kwok/code.ts';
import { absentValue, impossibleValue, shown, whyNeverEqual } from '../impossible-values.ts';
import { alwaysSet, contradiction, type Terms, whyNeverAbsent } from '../terms.ts';
import { describeType, isNumber, type TypedPath } from '../typed-path.ts';
import { omittedZeroOf, whyAbsent } from './comparisons.ts';
import { isFloat, TO_ITEMS, TRUTH } from './functions.ts';
import { addToString, type Result } from './result.ts';
import { conditionExists, numberIn } from './rules.ts';
import { isCount, lastPartOf } from './syntax.ts';
import { whyMisread } from './values.ts';

export function checkRequirement(result: Result, requirement: Requirement, terms: Terms): Finding[] {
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
  const misread = findInValues(result, requirement, (value) => whyMisread(value, result, requirement));
  if (misread.length > 0) return misread;
  const absent = checkZero(result, requirement);
  if (absent) return [absent];
  const { schema } = path;
  const effect = `the values are strings, so ${requirement.operator === 'In' ? 'In never' : 'NotIn always'} matches`;
  const mismatch = (rule: Rule, advice: Advice): Finding[] => {
    const explanation = advised(`${describeType(path)} and ${effect}`, advice);
    return [rule.within(code, { span: query, subject: path.text, ...explanation })];
  };
  if (isFloat(path)) {
    // A value that is no number would go on missing, and no longer be reported.
    const areNumbers = requirement.values.every((value) => /^-?\d+$/.test(value));
    return mismatch(numberIn, addToString(query, areNumbers));
  }
  if (schema.type === 'list') {
    const isListOfText = schema.items.type === 'string' && query.type === 'path';
    const fix = isListOfText ? replace(pointAt(query.end), '[]') : [];
    return mismatch(impossibleValue, { words: TO_ITEMS, fix });
  }
  if (isCollection(schema)) return mismatch(impossibleValue, 'name one of its fields');
  if (isNumber(path)) return [];
  return findInValues(result, requirement, (value) =>
    schema.type === 'boolean' ? whyNoBoolean(path, value) : whyNeverEqual(path, value, setTo),
  );
}

/** A finding for each of the values that `whyNever` has something against. */
function findInValues(
  { path }: Result,
  requirement: Requirement,
  whyNever: (value: string) => Explanation | undefined,
): Finding[] {
  return requirement.values.flatMap((value, index) => {
    const why = whyNever(value);
    if (!why) return [];
    const field = requirement.path.child('values').index(index);
    return impossibleValue.at(field, why.message, { subject: [path.text, value], fix: why.fix });
  });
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
