import { isDeepStrictEqual } from 'node:util';
import { defineRule, type Finding } from '../../core/finding.ts';
import { dnsLabel, dnsSubdomain } from '../../core/names.ts';
import { quote } from '../../core/wording.ts';
import { execIn } from '../common/exec.ts';
import type { ClusterContext, ClusterRules, RequiredPermission } from '../kind.ts';
import { BY_LABEL, hook } from './example.ts';
import { ACTION_NAME, type ExecutionHook, NAMED_PODS, SELECTION, SELECTOR } from './schema.ts';

const mayNotExec = defineRule({
  id: 'execution-hook/author-rights',
  severity: 'deny',
  needs: 'cluster',
  summary: "A hook's author may not exec into the pods that it selects.",
  explanation:
    'The controller would run the command for them. It takes `create` on `pods/exec` for each named pod, or for all pods with a selector; the examples are for an author who holds it for `pg-0` alone. It is asked on create and on every change of `spec`, and refused with 403.',
  bad: hook({ podSelection: BY_LABEL }),
  good: hook(),
});

export const noSuchAction = defineRule({
  id: 'execution-hook/unknown-action',
  severity: 'warn',
  needs: 'cluster',
  summary: "`actionName` names no HookAction in the hook's namespace.",
  explanation: 'The hook does nothing until that HookAction exists.',
  bad: hook({ actionName: 'fsfreez' }),
  good: hook(),
});

export const cluster: ClusterRules<ExecutionHook> = { author: { field: 'spec', needs }, check };

function* needs({ spec }: ExecutionHook, namespace: string): Iterable<RequiredPermission> {
  const { type, podContainerNamesList: pods = [], podContainerSelector } = spec?.podSelection ?? {};
  const [rule, wider] = [mayNotExec, execIn(namespace)];
  // Ratcheting or a policy may admit an invalid selection, and nobody can say how far that one reaches.
  const onlyNames = !podContainerSelector && (!type || type === 'NamesList') && pods.length > 0;
  if (!onlyNames || pods.some(({ podName }) => !podName)) {
    const path = podContainerSelector ? SELECTOR : SELECTION;
    yield { rule, wider, permission: wider, path, otherwise: 'list by name pods that you may exec into' };
    return;
  }
  for (const [index, { podName }] of pods.entries()) {
    const path = NAMED_PODS.index(index).child('podName');
    yield { rule, wider, permission: execIn(namespace, podName), path, otherwise: 'leave this pod out' };
  }
}

function* check(
  { metadata, spec }: ExecutionHook,
  { facts, old }: ClusterContext<ExecutionHook>,
): Iterable<Finding> {
  const [namespace, name] = [metadata?.namespace ?? '', spec?.actionName ?? ''];
  if (!dnsLabel.accepts(namespace) || !dnsSubdomain.accepts(name)) return;
  // The lookup may be a call, which a write of labels or of status must not cost.
  if (isDeepStrictEqual(spec, old()?.spec) || facts.hasHookAction(namespace, name) !== false) return;
  yield noSuchAction.at(
    ACTION_NAME,
    `there is no HookAction ${quote(name)} in namespace ${quote(namespace)}; create it, or name one that exists`,
  );
}
