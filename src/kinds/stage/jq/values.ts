// The `values` of a match expression are plain strings. These are the ones that were meant as something more.
import { advised, type Explanation } from '../../../core/advice.ts';
import { spend } from '../../../core/budget.ts';
import { replace, setTo } from '../../../core/fix.ts';
import { labelValue } from '../../../core/names.ts';
import { spanOf } from '../../../core/span.ts';
import { printable, quote } from '../../../core/wording.ts';
import type { Requirement } from '../../../kwok/code.ts';
import { isNumber } from '../typed-path.ts';
import { NUMERAL } from './functions.ts';
import type { Result } from './result.ts';

/** A path, bare or as a template, JSONPath or CEL would write it. */
const PATH = /^(?:\{\{? *|\$\(?|self)?(\.(?:metadata|spec|status)\b[^{})]*?) *(?:\}\}?|\))?$/;
const COMPARISON = /^(?:[<>]=?|[!=]=) *\d+$/;

/** How people write that a field is not set. */
const NOTHING = ['null', 'nil', '<none>', '<nil>', '<no value>'];

/** The workloads that own their Pods through another kind. */
const DIRECT_OWNERS = new Map([
  ['Deployment', 'ReplicaSet'],
  ['CronJob', 'Job'],
]);

/** Longer than any path or name. */
const LONGEST_VALUE = 400;

export function whyMisread(value: string, result: Result, requirement: Requirement): Explanation | undefined {
  if (value.length > LONGEST_VALUE) return undefined;
  const test = whyNoTest(value, result, requirement);
  if (test) return test;
  const message = whyNoName(value, result, requirement);
  return message === undefined ? undefined : { message };
}

/** For a value that was meant as a test, which belongs in the key. */
function whyNoTest(
  value: string,
  { code, path: field }: Result,
  { operator, values }: Requirement,
): Explanation | undefined {
  const inKey = (what: string, test: string): Explanation => {
    const bare = code.text.trim().replace(/ ?\| ?tostring$/, '');
    const key = `${/[ |,]/.test(bare) ? `(${bare})` : bare} ${test}`;
    const words = `write key: '${printable(key, 160)}' with ${operator} ["true"]`;
    // Other values would be lost, and a comment would swallow the test.
    const isAll = values.length === 1 && !bare.includes('#');
    const fix = isAll ? [...replace(spanOf(code.text), key, code.path), ...setTo('true')] : [];
    return advised(`KWOK takes ${quote(value)} as plain text, not as ${what}`, { words, fix });
  };
  const path = PATH.exec(value)?.[1];
  // A fieldRef holds a path as its value. A label or an annotation is text, whatever was copied into it.
  if (path !== undefined && !/path\W*$/i.test(field.text ?? ''))
    return inKey(
      'a path',
      field.schema.type === 'string' && field.text?.endsWith('"]') ? `== (${path} | tostring)` : `== ${path}`,
    );
  if ((isNumber(field) || field === NUMERAL) && COMPARISON.test(value)) return inKey('a comparison', value);
  if (field.isName && /[*?^$]/.test(value))
    return inKey('a pattern', `| test(${JSON.stringify(asRegexp(value))})`);
  return undefined;
}

function whyNoName(
  value: string,
  { path: field, target }: Result,
  { operator, values }: Requirement,
): string | undefined {
  const isIn = operator === 'In';
  if (field.omitsZero && NOTHING.includes(value))
    return `a field that is not set has no value, not ${quote(value)}; use ${isIn ? 'DoesNotExist' : 'Exists'}`;
  if (!field.isName) return undefined;
  if (/[,|]/.test(value)) {
    const items = value.split(/ ?[,|] ?/).filter(Boolean);
    return `KWOK takes ${quote(value)} as one value; write ${printable(items.map(quote).join(', '), 120)}`;
  }
  if (/^!\w/.test(value))
    return `KWOK takes "!" as plain text; write ${isIn ? 'NotIn' : 'In'} [${quote(value.slice(1))}]`;
  if (field.text?.startsWith('.metadata.labels[') && !labelValue.accepts(value))
    return `no label has the value ${quote(value)}; write the value alone, with no key and no inner quotes`;
  const isOwnerOfPod = target.typed === 'Pod' && field.text === '.metadata.ownerReferences[].kind';
  const owner = isOwnerOfPod ? DIRECT_OWNERS.get(value) : undefined;
  if (owner === undefined) return undefined;
  spend(values.length);
  return values.includes(owner)
    ? undefined
    : `the Pods of a ${value} are owned by its ${owner}; write ${quote(owner)}`;
}

/** A glob, or what is a regular expression already. */
function asRegexp(pattern: string): string {
  if (/^\^|\$$|\.[*+]/.test(pattern)) return pattern;
  return `^${pattern.replaceAll('.', '[.]').replaceAll('*', '.*').replaceAll('?', '.').replaceAll(/ ?, ?/g, '$|^')}$`;
}
