import { isDeepStrictEqual } from 'node:util';
import { defineRule, type Finding } from '../../core/finding.ts';
import { annotationKey, malformed } from '../../core/names.ts';
import type { Path } from '../../core/path.ts';
import { series } from '../../core/wording.ts';
import { EXPRESSIONS, type MatchExpression, SELECTOR, type Selector } from '../../kwok/stage.ts';
import { namesOfSet } from '../common/choices.ts';
import { checkMatchLabels, checkOperator } from '../common/selectors.ts';
import { phaseIn, stage, stageMatching } from './example.ts';

const PENDING = phaseIn('Pending');
const NAMED = { expression: 'self.metadata.name != ""' };

const noSelector = defineRule({
  id: 'stage/no-selector',
  severity: 'warn',
  summary: 'A Stage has no `selector`.',
  explanation: 'KWOK ignores such a Stage. An empty selector, `{}`, is the one that matches everything.',
  bad: stage({ selector: undefined }),
  good: stage({ selector: {} }),
});

const neverMatches = defineRule({
  id: 'stage/match-labels',
  severity: 'deny',
  summary: '`matchLabels` or `matchAnnotations` asks for something that no object can carry.',
  explanation: 'The API server refuses such a label or annotation key, so the Stage never matches.',
  bad: stage({ selector: { matchLabels: { 'my app': 'demo' } } }),
  good: stage({ selector: { matchLabels: { 'my-app': 'demo' } } }),
});

const notOneExpression = defineRule({
  id: 'stage/match-expression',
  severity: 'deny',
  summary: 'A match expression does not have exactly one of `cel`, `jq` and `key`.',
  explanation:
    'With none the Stage does not compile; with several KWOK silently drops all but one. The older `key`, `operator` and `values` may stand beside `jq` if they say the same.',
  bad: stageMatching({ jq: PENDING, cel: NAMED }),
  good: stage({ selector: { matchExpressions: [{ jq: PENDING }, { cel: NAMED }] } }),
});

const badOperator = defineRule({
  id: 'stage/operator',
  severity: 'deny',
  fixable: true,
  summary: 'An operator is unknown, or does not go with its `values`.',
  explanation:
    '`In` and `NotIn` need values, and `Exists` and `DoesNotExist` take none. Otherwise the Stage does not compile, and KWOK goes on with it half built.',
  bad: stageMatching({ jq: { ...PENDING, operator: 'in' } }),
  good: stageMatching({ jq: PENDING }),
});

const strayOperator = defineRule({
  id: 'stage/stray-operator',
  severity: 'warn',
  summary: '`operator` or `values` stands beside `cel` or `jq`, with no `key`.',
  explanation: 'They belong to `key`, and KWOK ignores them without it.',
  bad: stageMatching({ cel: NAMED, operator: 'DoesNotExist' }),
  good: stageMatching({ cel: NAMED }),
});

export function* checkSelector(selector: Selector | undefined): Iterable<Finding> {
  if (!selector) {
    yield noSelector.at(
      SELECTOR,
      'KWOK ignores a Stage with no selector; write selector: {} to match everything',
    );
    return;
  }
  const { matchLabels, matchAnnotations = {}, matchExpressions = [] } = selector;
  if (matchLabels) yield* checkMatchLabels(matchLabels, SELECTOR.child('matchLabels'), neverMatches);
  for (const key of Object.keys(matchAnnotations)) {
    if (annotationKey.accepts(key)) continue;
    yield neverMatches.at(
      SELECTOR.child('matchAnnotations').key(key),
      malformed(key, 'annotation key', annotationKey),
    );
  }
  for (const [index, expression] of matchExpressions.entries()) {
    yield* checkExpression(expression, EXPRESSIONS.index(index));
  }
}

function* checkExpression(expression: MatchExpression, path: Path): Iterable<Finding> {
  const { cel, jq, key } = expression;
  const saysMore = !jq || !repeats(expression, jq);
  const members = namesOfSet({ cel, jq, key: saysMore && key });
  if (members.length === 0) {
    yield notOneExpression.at(path, 'has nothing to match; set one of cel, jq and key');
  } else if (members.length > 1) {
    yield notOneExpression.at(
      path,
      `has ${series(members, 'and')}, and KWOK uses only one; give each an entry of its own`,
      { subject: members },
    );
  } else if (!key && saysMore && (expression.operator || expression.values?.length)) {
    const fix = jq ? 'move them under jq' : 'say it in the expression';
    yield strayOperator.at(path, `operator and values are ignored here, since they belong to key; ${fix}`);
  }
  if (jq) yield* checkOperator(jq, path.child('jq'), badOperator);
  else if (key) yield* checkOperator(expression, path, badOperator);
}

/** KWOK's own serializer writes the older fields beside `jq`. */
function repeats(
  { key, operator, values = [] }: MatchExpression,
  jq: NonNullable<MatchExpression['jq']>,
): boolean {
  return (
    (!key || key === jq.key) &&
    (!operator || operator === jq.operator) &&
    (values.length === 0 || isDeepStrictEqual(new Set(values), new Set(jq.values)))
  );
}
