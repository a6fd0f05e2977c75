// A Stage's selector as data, whichever of its five forms it is written in.
import { Path } from '../../core/path.ts';
import { remembered } from '../../core/remembered.ts';
import type { MatchExpression } from '../../kwok/stage.ts';
import type { Stage } from '../stage.ts';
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

export interface Requirements {
  /** The whole selector. */
  readonly condition: Condition;
  /** What every object that it selects must meet, each with the place of its term in the Stage. */
  readonly plain: readonly (Requirement & { readonly term: Path })[];
  /** The terms that ask more than `plain` says: they offer a choice, or are opaque. */
  readonly others: readonly { readonly term: Path; readonly isOpaque: boolean }[];
}

const SELECTOR = Path.spec.child('selector');
const MAPS = [
  ['matchLabels', 'labels'],
  ['matchAnnotations', 'annotations'],
] as const;

const known = new WeakMap<Stage, Requirements>();

export function requirementsOf(stage: Stage): Requirements {
  return remembered(known, stage, () => read(stage));
}

function read(stage: Stage): Requirements {
  const terms = [...termsOf(stage)];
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

function* termsOf({ spec: { selector } }: Stage): Iterable<[Path, Condition]> {
  for (const [field, map] of MAPS) {
    for (const [key, value] of Object.entries(selector?.[field] ?? {}))
      yield [SELECTOR.child(field).key(key), oneOf(['metadata', map, key], [value])];
  }
  for (const [index, term] of selector?.matchExpressions?.entries() ?? [])
    yield [SELECTOR.child('matchExpressions').index(index), conditionOf(term)];
}

/** A term that has both is jq. */
function conditionOf(term: MatchExpression): Condition {
  const { key = '', operator = '', values = [] } = term.jq ?? term;
  const cel = term.jq || term.key ? undefined : term.cel?.expression;
  if ((cel ?? key).length > MAX_CODE_LENGTH) return OPAQUE;
  return cel === undefined ? jqCondition(key, operator, values) : celCondition(cel);
}
