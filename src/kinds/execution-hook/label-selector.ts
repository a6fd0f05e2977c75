import { defineRule, type Finding } from '../../core/finding.ts';
import { labelValue, malformed, qualifiedName } from '../../core/names.ts';
import type { Path } from '../../core/path.ts';
import { checkMatchLabels, checkOperator } from '../common/selectors.ts';
import { hookSelecting } from './example.ts';
import type { LabelSelector } from './schema.ts';

const badSelector = defineRule({
  id: 'execution-hook/label-selector',
  severity: 'deny',
  fixable: true,
  summary: 'A label selector is one that Kubernetes would refuse.',
  explanation: 'The controller could not list pods with it.',
  bad: hookSelecting({ matchExpressions: [{ key: 'app', operator: 'In' }] }),
  good: hookSelecting({ matchExpressions: [{ key: 'app', operator: 'In', values: ['pg'] }] }),
});

const everyPod = defineRule({
  id: 'execution-hook/every-pod',
  severity: 'warn',
  summary: 'A selector reaches every pod.',
  explanation: 'An absent or empty `podSelector` runs the action all over the namespace.',
  bad: hookSelecting({}),
  good: hookSelecting({ matchLabels: { app: 'pg' } }),
});

export function* checkLabelSelector(selector: LabelSelector, path: Path): Iterable<Finding> {
  const { matchLabels = {}, matchExpressions = [] } = selector;
  if (matchExpressions.length === 0 && Object.keys(matchLabels).length === 0) {
    yield everyPod.at(path, 'selects every pod in the namespace; add matchLabels, unless that is meant');
  }
  yield* checkMatchLabels(matchLabels, path.child('matchLabels'), badSelector);
  for (const [index, requirement] of matchExpressions.entries()) {
    const at = path.child('matchExpressions').index(index);
    yield* checkOperator(requirement, at, badSelector);
    const { key = '', values = [] } = requirement;
    if (!qualifiedName.accepts(key)) {
      const message = key ? malformed(key, 'label key', qualifiedName) : 'is required; give a label key';
      yield badSelector.at(at.child('key'), message);
    }
    for (const [position, value] of values.entries()) {
      if (labelValue.accepts(value)) continue;
      yield badSelector.at(at.child('values').index(position), malformed(value, 'label value', labelValue));
    }
  }
}

/** For a selector that is valid. */
export function matches(
  { matchLabels = {}, matchExpressions = [] }: LabelSelector,
  labels: ReadonlyMap<string, string>,
): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels.get(key) === value) &&
    matchExpressions.every(({ key = '', operator, values = [] }) => {
      const value = labels.get(key);
      const isFound = value !== undefined && (values.length === 0 || values.includes(value));
      return isFound === (operator === 'In' || operator === 'Exists');
    })
  );
}
