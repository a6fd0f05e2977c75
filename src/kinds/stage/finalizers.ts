import { defineRule, type Finding } from '../../core/finding.ts';
import type { Path } from '../../core/path.ts';
import { describeViolation, findViolated } from '../../kubernetes/storage/constraints.ts';
import type { Finalizers } from '../../kwok/stage.ts';
import type { StageContext } from './context.ts';
import { stage } from './example.ts';

const badFinalizer = defineRule({
  id: 'stage/finalizer',
  severity: 'deny',
  summary: 'A finalizer to add is empty or malformed.',
  explanation: 'The API server refuses the patch. On most built-in kinds, a finalizer also needs a domain.',
  bad: stage({ steps: [{ finalizers: { add: [{ value: 'cleanup' }] } }] }),
  good: stage({ steps: [{ finalizers: { add: [{ value: 'example.com/cleanup' }] } }] }),
});

export function* checkFinalizers(
  { add = [] }: Finalizers,
  { resource }: StageContext,
  path: Path,
): Iterable<Finding> {
  for (const [index, { value = '' }] of add.entries()) {
    const violated = findViolated(value, 'metadata.finalizers.*', resource);
    if (!violated) continue;
    const message =
      value === ''
        ? 'is required; name a finalizer, such as example.com/cleanup'
        : describeViolation(value, violated);
    yield badFinalizer.at(path.child('add').index(index).child('value'), message);
  }
}
