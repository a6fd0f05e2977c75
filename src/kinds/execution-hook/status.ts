import { defineRule, type Finding } from '../../core/finding.ts';
import { setTo } from '../../core/fix.ts';
import { correctionOf } from '../../core/nearest.ts';
import type { Path } from '../../core/path.ts';
import { notOneOf, quote } from '../../core/wording.ts';
import { hookReporting } from './example.ts';
import { checkName, duplicate, repeatFinder } from './names.ts';
import { ERROR_TYPES, type HookStatus } from './schema.ts';

const badErrorType = defineRule({
  id: 'execution-hook/error-type',
  severity: 'deny',
  fixable: true,
  summary: "A status entry's `errorType` is absent or unknown.",
  explanation: 'Those who wait for a hook know only `Timeout` and `Error`.',
  bad: hookReporting({ podName: 'pg-0', containerName: 'db', error: { errorType: 'Failed' } }),
  good: hookReporting({ podName: 'pg-0', containerName: 'db', error: { errorType: 'Error' } }),
});

export function* checkStatuses(statuses: HookStatus[], path: Path): Iterable<Finding> {
  const firstIndexOf = repeatFinder();
  for (const [index, { podName, containerName, error }] of statuses.entries()) {
    const at = path.index(index);
    yield* checkName(podName, 'pod', at.child('podName'));
    yield* checkName(containerName, 'container', at.child('containerName'));

    const container = podName && containerName ? `${podName}/${containerName}` : '';
    const first = firstIndexOf(container, index);
    if (first !== undefined) {
      const message = `${quote(container)} already has an entry at [${first}]; update that one`;
      yield duplicate.at(at, message, { subject: container });
    }

    const errorType = error?.errorType ?? '';
    if (error && !ERROR_TYPES.includes(errorType)) {
      yield badErrorType.at(at.child('error').child('errorType'), notOneOf(errorType, ERROR_TYPES), {
        fix: setTo(correctionOf(errorType, ERROR_TYPES)),
      });
    }
  }
}
