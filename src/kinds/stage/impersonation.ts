import { defineRule, type Finding } from '../../core/finding.ts';
import type { Path } from '../../core/path.ts';
import { quote } from '../../core/wording.ts';
import type { Impersonation } from '../../kwok/stage.ts';
import { stagePatching } from './example.ts';

const badUsername = defineRule({
  id: 'stage/username',
  severity: 'deny',
  summary: 'An impersonated username is empty, or is half the name of a service account.',
  explanation: 'The patch would be sent as KWOK itself, or as a user that no role is bound to.',
  bad: stagePatching({ impersonation: { username: 'system:serviceaccount:kubelet' } }),
  good: stagePatching({ impersonation: { username: 'system:serviceaccount:kube-system:kubelet' } }),
});

const SERVICE_ACCOUNT = 'system:serviceaccount:';

export function checkImpersonation({ username = '' }: Impersonation, path: Path): Finding[] {
  const at = path.child('username');
  if (username.trim() === '') return [badUsername.at(at, 'is required; name the user to act as')];
  if (!username.startsWith(SERVICE_ACCOUNT) || serviceAccountOf(username)) return [];
  return [
    badUsername.at(at, `${quote(username)} names no service account; write ${SERVICE_ACCOUNT}NAMESPACE:NAME`),
  ];
}

export function serviceAccountOf(username: string): { namespace: string; name: string } | undefined {
  if (!username.startsWith(SERVICE_ACCOUNT)) return undefined;
  const [namespace, name, more] = username.slice(SERVICE_ACCOUNT.length).split(':', 3);
  return namespace && name && more === undefined ? { namespace, name } : undefined;
}
