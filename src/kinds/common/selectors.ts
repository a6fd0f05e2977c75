// What a Kubernetes label selector and a Stage's selector have in common. Each reports under its own rule.
import type { Finding, Rule } from '../../core/finding.ts';
import { labelValue, malformed, qualifiedName } from '../../core/names.ts';
import type { Path } from '../../core/path.ts';
import { SELECTOR_OPERATORS } from '../../kubernetes/schema/zod.ts';
import { wrongChoice } from './choices.ts';

export function* checkMatchLabels(labels: Record<string, string>, path: Path, rule: Rule): Iterable<Finding> {
  for (const [key, value] of Object.entries(labels)) {
    if (!qualifiedName.accepts(key)) yield rule.at(path.key(key), malformed(key, 'label key', qualifiedName));
    if (!labelValue.accepts(value)) yield rule.at(path.key(key), malformed(value, 'label value', labelValue));
  }
}

export function* checkOperator(
  { operator = '', values = [] }: { operator?: string; values?: string[] },
  path: Path,
  rule: Rule,
): Iterable<Finding> {
  if (!SELECTOR_OPERATORS.includes(operator)) {
    yield wrongChoice(rule, path.child('operator'), operator, SELECTOR_OPERATORS);
  } else if (operator === 'In' || operator === 'NotIn') {
    if (values.length > 0) return;
    const instead = operator === 'In' ? 'Exists' : 'DoesNotExist';
    yield rule.at(path.child('values'), `${operator} needs at least one value; list some, or use ${instead}`);
  } else if (values.length > 0) {
    const instead = operator === 'Exists' ? 'In' : 'NotIn';
    yield rule.at(path.child('values'), `${operator} takes no values; remove them, or use ${instead}`, {
      subject: operator,
    });
  }
}
