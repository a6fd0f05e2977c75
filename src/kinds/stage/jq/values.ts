// The `values` of a match expression are plain strings. These are the ones that were meant as something more.
import { spend } from '../../../core/budget.ts';
import type { Finding } from '../../../core/finding.ts';
import { labelValue } from '../../../core/names.ts';
import { printable, quote } from '../../../core/wording.ts';
import type { Requirement } from '../../../kwok/code.ts';
import { impossibleValue } from '../terms.ts';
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

export function checkMisreadValues(result: Result, requirement: Requirement): Finding[] {
  const { path: field } = result;
  return requirement.values.flatMap((value, index) => {
    if (value.length > LONGEST_VALUE) return [];
    const why = whyNoTest(value, result, requirement) ?? whyNoName(value, result, requirement);
    if (why === undefined) return [];
    return impossibleValue.at(requirement.path.child('values').index(index), why, {
      subject: [field.text, value],
    });
  });
}

/** For a value that was meant as a test, which belongs in the key. */
function whyNoTest(
  value: string,
  { code, path: field }: Result,
  { operator }: Requirement,
): string | undefined {
  const inKey = (what: string, test: string): string => {
    const key = printable(code.text, 100)
      .trim()
      .replace(/ ?\| ?tostring$/, '');
    const left = /[ |,]/.test(key) ? `(${key})` : key;
    return `KWOK takes ${quote(value)} as plain text, not as ${what}; write key: '${left} ${printable(test, 100)}' with ${operator} ["true"]`;
  };
  const path = PATH.exec(value)?.[1];
  // A fieldRef holds a path as its value.
  if (path !== undefined && !/path\W*$/i.test(field.text ?? '')) return inKey('a path', `== ${path}`);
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
