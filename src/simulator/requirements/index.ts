// What a Stage's selector asks of an object, as data.
import type { Path } from '../../core/path.ts';
import { remembered } from '../../core/remembered.ts';
import type { Stage } from '../stage.ts';
import type { Term } from '../terms.ts';
import { celCondition } from './cel.ts';
import {
  type Condition,
  isOpaque,
  joined,
  MAX_CODE_LENGTH,
  oneOf,
  OPAQUE,
  type Requirement,
} from './condition.ts';
import { jqCondition } from './jq.ts';

interface Requirements {
  /** The whole selector. */
  readonly condition: Condition;
  /** What every object that it selects must meet, each with the place of its term in the Stage. */
  readonly plain: readonly (Requirement & { readonly term: Path })[];
  /** The terms that ask more than `plain` says: they offer a choice, or are opaque. */
  readonly others: readonly { readonly term: Path; readonly isOpaque: boolean }[];
}

const known = new WeakMap<Stage, Requirements>();

export function requirementsOf(stage: Stage): Requirements {
  return remembered(known, stage, () => read(stage));
}

function read(stage: Stage): Requirements {
  const terms = stage.terms.map((term): [Path, Condition] => [term.path, conditionOf(term)]);
  const conditions = terms.map(([, condition]) => condition);
  return {
    condition: joined('all', conditions),
    plain: terms.flatMap(([term, condition]) =>
      partsOf(condition)
        .filter(isPlain)
        .map((requirement) => ({ ...requirement, term })),
    ),
    others: terms
      .filter(([, condition]) => !partsOf(condition).every(isPlain))
      .map(([term, condition]) => ({ term, isOpaque: isOpaque(condition) })),
  };
}

function partsOf(condition: Condition): readonly Condition[] {
  return condition.type === 'all' ? condition.of : [condition];
}

function isPlain(condition: Condition): condition is Requirement {
  return condition.type === 'requirement' && !isOpaque(condition);
}

function conditionOf(term: Term): Condition {
  if (term.type !== 'jq' && term.type !== 'cel')
    return oneOf(['metadata', term.type, term.key], [term.value]);
  if (term.source.text.length > MAX_CODE_LENGTH) return OPAQUE;
  return term.type === 'jq'
    ? jqCondition(term.key, term.operator, term.values)
    : celCondition(term.source.text);
}
