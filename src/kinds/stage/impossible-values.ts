// Values that a field never has. jq and CEL share these rules.
import { type Advice, advised, advisedLater, type Explanation } from '../../core/advice.ts';
import { spend } from '../../core/budget.ts';
import { defineRule } from '../../core/finding.ts';
import type { Fix, Scalar } from '../../core/fix.ts';
import { correctionOf, misspeltName } from '../../core/nearest.ts';
import { chooseFrom, quote } from '../../core/wording.ts';
import { isCollection } from '../../kubernetes/schema/schema.ts';
import { fits } from '../../kubernetes/schema/value.ts';
import { phaseIn, stageMatching } from './example.ts';
import { describeType, isNumber, isTime, nameOf, type TypedPath } from './typed-path.ts';

export const impossibleValue = defineRule({
  id: 'stage/selector-value',
  severity: 'warn',
  fixable: true,
  summary: 'A field is compared with a value that it never has.',
  explanation:
    "The value is outside the field's enum, or of another type, so the comparison always comes out the same and " +
    'KWOK logs nothing. Letter case counts: a condition is `"True"`, and a boolean `"true"`. Each of `values` is one plain ' +
    'string, and never a pattern, a list or a path.',
  bad: stageMatching(phaseIn('pending')),
  good: stageMatching(phaseIn('Pending')),
});

export const absentValue = defineRule({
  id: 'stage/absent-value',
  severity: 'warn',
  fixable: true,
  summary: 'A field that is left out when it is false, 0 or empty is used as if it were there.',
  explanation:
    'Built-in kinds do not store such values. In jq and in templates the field is then missing, so it equals ' +
    'neither `false` nor 0, prints as `<no value>`, and makes a function that needs a bool or a list fail.',
  bad: stageMatching({ key: '.spec.hostNetwork', operator: 'In', values: ['false'] }),
  good: stageMatching({ key: '.spec.hostNetwork', operator: 'DoesNotExist' }),
});

/** Why the field never equals `value`. Nothing if it can. `rewrite` gives the fix that puts a string in its place. */
export function whyNeverEqual(
  field: TypedPath,
  value: Scalar,
  rewrite: (meant: string) => Fix,
): Explanation | undefined {
  const write = (meant: string): Advice => ({ words: `write ${quote(meant)}`, fix: rewrite(meant) });
  const { schema } = field;
  if (field.text === undefined || schema.type === 'unknown' || schema.type === 'int-or-string')
    return undefined;
  const choices = schema.type === 'string' && schema.enum;
  if (choices && (typeof value !== 'string' || isOutside(value, choices))) {
    return advisedLater(`${nameOf(field)} is never ${shown(value)}`, () => {
      const meant = correctionOf(String(value), choices);
      return meant === undefined ? chooseFrom(choices, String(value)) : write(meant);
    });
  }
  const meant = schema.type === 'string' && schema.wellKnown && misspeltName(String(value), schema.wellKnown);
  if (meant) return advised(`Kubernetes never sets ${nameOf(field)} to ${shown(value)}`, write(meant));
  if (isTime(field) && value !== '' && !fits(value, schema))
    return advised(`${nameOf(field)} is a time, and so never ${shown(value)}`, 'test whether it exists');
  if (field.isName && typeof value === 'string' && value.includes('*')) {
    const problem = `${nameOf(field)} is never ${quote(value)}, as "*" is no wildcard here`;
    return advised(problem, 'test its start, or use a regular expression');
  }
  if (typeof value === (isNumber(field) ? 'number' : schema.type)) return undefined;
  const problem = `${describeType(field)}, and so never ${shown(value)}`;
  if (isCollection(schema)) return advised(problem, 'compare what it holds');
  return advised(problem, schema.type === 'string' ? write(String(value)) : 'write the value with no quotes');
}

/** `""` is how people say "not set". */
function isOutside(value: string, values: readonly string[]): boolean {
  spend(values.length);
  return value !== '' && !values.includes(value);
}

export function shown(value: Scalar): string {
  return typeof value === 'string' ? quote(value) : String(value);
}
