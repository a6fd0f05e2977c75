import { isDeepStrictEqual } from 'node:util';
import { defineRule, type Finding } from '../../core/finding.ts';
import { Path } from '../../core/path.ts';
import { quote } from '../../core/wording.ts';
import { wrongChoice } from '../common/choices.ts';
import { hook, hookReporting } from './example.ts';
import { checkName, duplicate, repeatFinder } from './names.ts';
import { ERROR_TYPES, type ExecutionHook, STATUSES } from './schema.ts';

const badErrorType = defineRule({
  id: 'execution-hook/error-type',
  severity: 'deny',
  fixable: true,
  summary: "A status entry's `errorType` is absent or unknown.",
  explanation: 'Those who wait for a hook know only `Timeout` and `Error`.',
  bad: hookReporting({ podName: 'pg-0', containerName: 'db', error: { errorType: 'Failed' } }),
  good: hookReporting({ podName: 'pg-0', containerName: 'db', error: { errorType: 'Error' } }),
});

const strayStatus = defineRule({
  id: 'execution-hook/status-pod',
  severity: 'warn',
  summary: "A status entry is for a pod that the hook's list does not name.",
  explanation: '`kubectl get eh` then shows the result of a run that the hook did not ask for.',
  bad: hookReporting({ podName: 'pg-1', containerName: 'db' }),
  good: hookReporting({ podName: 'pg-0', containerName: 'db' }),
});

const changedAfterRun = defineRule({
  id: 'execution-hook/changed-after-run',
  severity: 'warn',
  needs: 'update',
  summary: "A hook's `spec` changes after a status was written.",
  explanation:
    'The status stays, so `kubectl get eh` shows the old result for the new request. The examples are for a hook named `freeze` that has run `fsfreeze`.',
  bad: hook({ actionName: 'thaw' }),
  good: { ...hook({ actionName: 'thaw' }), metadata: { name: 'thaw', namespace: 'default' } },
});

export function hasRun({ status }: ExecutionHook): boolean {
  return Boolean(status?.hookStatuses?.length);
}

export function* checkUpdate({ spec }: ExecutionHook, old: ExecutionHook): Iterable<Finding> {
  if (!hasRun(old) || isDeepStrictEqual(spec, old.spec)) return;
  const problem = 'changes after the hook has run, so its status shows the old result for the new request';
  yield changedAfterRun.at(Path.spec, `${problem}; create a new hook instead`);
}

export function* checkStatuses({ spec, status }: ExecutionHook): Iterable<Finding> {
  if (!status?.hookStatuses) return;
  const named = new Set(spec?.podSelection?.podContainerNamesList?.map(({ podName }) => podName));
  const firstIndexOf = repeatFinder();
  for (const [index, { podName, containerName, error }] of status.hookStatuses.entries()) {
    const at = STATUSES.index(index);
    const [badPodName] = checkName(podName, 'pod', at.child('podName'));
    if (badPodName) yield badPodName;
    else if (named.size > 0 && !named.has(podName)) {
      const message = `podContainerNamesList does not name ${quote(podName ?? '')}; remove this entry, or correct its pod`;
      yield strayStatus.at(at.child('podName'), message);
    }
    yield* checkName(containerName, 'container', at.child('containerName'));

    const container = podName && containerName ? `${podName}/${containerName}` : '';
    const first = firstIndexOf(container, index);
    if (first !== undefined) {
      const message = `${quote(container)} already has an entry at [${first}]; update that one`;
      yield duplicate.at(at, message, { subject: container });
    }

    const errorType = error?.errorType ?? '';
    if (error && !ERROR_TYPES.includes(errorType))
      yield wrongChoice(badErrorType, at.child('error').child('errorType'), errorType, ERROR_TYPES);
  }
}
