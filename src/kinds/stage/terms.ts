// Whether the terms of a selector can all hold. jq and CEL share these rules.
import { spend } from '../../core/budget.ts';
import { defineRule } from '../../core/finding.ts';
import { printable } from '../../core/wording.ts';
import type { Selector } from '../../kwok/stage.ts';
import { phaseIn, stage, stageMatching } from './example.ts';
import { nameOf, type TypedPath } from './typed-path.ts';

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

/** Why a test that the field is absent never holds. */
export function whyNeverAbsent(field: TypedPath): string {
  const fix = field.schema.type === 'object' ? 'test a field inside it' : 'test its value';
  return `${nameOf(field)} is there from the object's creation, so the Stage never matches; ${fix}`;
}

/** One thing that a selector asks for, in the words of a match expression. */
interface Term {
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

  /** Starts with what `matchLabels` and `matchAnnotations` ask for. */
  constructor({ matchLabels: labels = {}, matchAnnotations: annotations = {} }: Selector = {}) {
    for (const [map, entries] of Object.entries({ labels, annotations })) {
      for (const [key, value] of Object.entries(entries))
        this.add({
          subject: `.metadata.${map}["${key}"]`,
          hasOneValue: true,
          operator: 'In',
          values: [value],
        });
    }
  }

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
