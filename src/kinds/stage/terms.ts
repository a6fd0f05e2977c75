// Whether the terms of a selector can hold, each by itself and all together. jq and CEL share these rules.
import { type Advice, advised, advisedLater, type Explanation } from '../../core/advice.ts';
import { spend } from '../../core/budget.ts';
import { defineRule } from '../../core/finding.ts';
import type { Fix } from '../../core/fix.ts';
import { correctionOf, misspeltName } from '../../core/nearest.ts';
import { chooseFrom, printable, quote } from '../../core/wording.ts';
import { fits } from '../../kubernetes/schema/value.ts';
import type { Selector } from '../../kwok/stage.ts';
import { stage, stageMatching } from './example.ts';
import { describeType, isNumber, nameOf, type TypedPath } from './typed-path.ts';

const phaseIn = (...values: string[]): object => ({ key: '.status.phase', operator: 'In', values });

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

export const contradiction = defineRule({
  id: 'stage/selector-contradiction',
  severity: 'warn',
  summary: 'Two terms of a selector cannot both hold.',
  explanation: 'KWOK asks for all the terms of a selector at once, so the Stage never matches.',
  bad: stage({ selector: { matchExpressions: [phaseIn('Pending'), phaseIn('Running')] } }),
  good: stageMatching(phaseIn('Pending', 'Running')),
});

export const alwaysSet = defineRule({
  id: 'stage/selector-always-set',
  severity: 'warn',
  summary: '`DoesNotExist` or `!has()` is asked of a field that is always there.',
  explanation: 'The API server fills the field in when the object is created, so the Stage never matches.',
  bad: stageMatching({ key: '.status.phase', operator: 'DoesNotExist' }),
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
  value: string | number | boolean,
  rewrite: (meant: string) => Fix,
): Explanation | undefined {
  const write = (meant: string): Advice => ({ words: `write ${quote(meant)}`, fix: rewrite(meant) });
  const { schema } = field;
  if (field.text === undefined || schema.type === 'unknown' || schema.type === 'int-or-string')
    return undefined;
  const type = isNumber(field) ? 'number' : schema.type;
  if (
    schema.type === 'string' &&
    schema.enum &&
    (typeof value !== 'string' || isOutside(value, schema.enum))
  ) {
    const { enum: values } = schema;
    return advisedLater(`${nameOf(field)} is never ${shown(value)}`, () => {
      const meant = correctionOf(String(value), values);
      return meant === undefined ? chooseFrom(values, String(value)) : write(meant);
    });
  }
  const meant = schema.type === 'string' && schema.wellKnown && misspeltName(String(value), schema.wellKnown);
  if (meant) return advised(`Kubernetes never sets ${nameOf(field)} to ${shown(value)}`, write(meant));
  if (schema.type === 'string' && schema.format === 'date-time' && value !== '' && !fits(value, schema))
    return advised(`${nameOf(field)} is a time, and so never ${shown(value)}`, 'test whether it exists');
  if (field.isName && typeof value === 'string' && value.includes('*'))
    return advised(
      `${nameOf(field)} is never ${quote(value)}, as "*" is no wildcard here`,
      'test its start, or use a regular expression',
    );
  if (type === typeof value) return undefined;
  const isScalar = type === 'string' || type === 'number' || type === 'boolean';
  const advice = type === 'string' ? write(String(value)) : 'write the value with no quotes';
  return advised(
    `${describeType(field)}, and so never ${shown(value)}`,
    isScalar ? advice : 'compare what it holds',
  );
}

/** Why a test that the field is absent never holds. */
export function whyNeverAbsent(field: TypedPath): string {
  const fix = field.schema.type === 'object' ? 'test a field inside it' : 'test its value';
  return `${nameOf(field)} is there from the object's creation, so the Stage never matches; ${fix}`;
}

/** `""` is how people say "not set". */
function isOutside(value: string, values: readonly string[]): boolean {
  spend(values.length);
  return value !== '' && !values.includes(value);
}

export function shown(value: string | number | boolean): string {
  return typeof value === 'string' ? quote(value) : String(value);
}

/** One thing that a selector asks for, in the words of a match expression. */
export interface Term {
  /** The text of a plain path, or else of the whole program. */
  readonly subject: string;
  readonly hasOneValue: boolean;
  readonly operator: string;
  readonly values: readonly string[];
}

interface Asked {
  exists?: boolean;
  /** One of these must be found. */
  wanted?: Set<string>;
  readonly unwanted: Set<string>;
}

/** All that a selector has asked for so far. */
export class Terms {
  /** What the CEL terms so far have shown to be there. */
  readonly proven = new Set<string>();
  private readonly bySubject = new Map<string, Asked>();

  /** Takes in a term. If earlier ones rule it out, it says so, with the fix. */
  add(term: Term): string | undefined {
    spend(1 + term.values.length);
    const asked = this.bySubject.get(term.subject) ?? { unwanted: new Set<string>() };
    const problem = askForPresence(asked, term) ?? askForValues(asked, term);
    this.bySubject.set(term.subject, asked);
    if (problem === undefined) return undefined;
    // Later terms are not blamed for this pair.
    this.bySubject.delete(term.subject);
    return `another term ${problem} ${printable(term.subject)}, so the Stage never matches; join the two, or remove one`;
  }
}

/** Starts with what `matchLabels` and `matchAnnotations` ask for. */
export function termsOf({
  matchLabels: labels = {},
  matchAnnotations: annotations = {},
}: Selector = {}): Terms {
  const terms = new Terms();
  for (const [map, entries] of Object.entries({ labels, annotations })) {
    // KWOK takes a missing key for an empty value.
    for (const [key, value] of Object.entries(entries).filter(([, wanted]) => wanted !== '')) {
      terms.add({
        subject: `.metadata.${map}["${key}"]`,
        hasOneValue: true,
        operator: 'In',
        values: [value],
      });
    }
  }
  return terms;
}

function askForPresence(asked: Asked, { operator }: Term): string | undefined {
  if (operator === 'NotIn') return undefined;
  const exists = operator !== 'DoesNotExist';
  if (asked.exists === !exists) return exists ? 'asks that there be no' : 'asks that there be a';
  asked.exists = exists;
  return undefined;
}

function askForValues(asked: Asked, { operator, values, hasOneValue }: Term): string | undefined {
  if (operator === 'In') {
    // Of several values, one may satisfy each `In`.
    const earlier = hasOneValue ? asked.wanted : undefined;
    asked.wanted = new Set(
      values.filter((value) => !asked.unwanted.has(value) && (earlier?.has(value) ?? true)),
    );
  } else if (operator === 'NotIn') {
    for (const value of values) {
      asked.unwanted.add(value);
      asked.wanted?.delete(value);
    }
  }
  return asked.wanted?.size === 0 ? 'leaves no such value for' : undefined;
}
