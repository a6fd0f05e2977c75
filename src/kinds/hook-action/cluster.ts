import { defineRule } from '../../core/finding.ts';
import { Path } from '../../core/path.ts';
import { execIn } from '../common/exec.ts';
import type { RequiredPermission } from '../kind.ts';
import { hookActionWith } from './example.ts';
import type { HookAction } from './schema.ts';

const mayNotExec = defineRule({
  id: 'hook-action/author-rights',
  severity: 'deny',
  needs: 'cluster',
  summary: "A HookAction's author may not exec into every pod of its namespace.",
  explanation:
    'The command decides what existing hooks run, in whichever pods they select. It takes `create` on `pods/exec` for all pods; the examples are for an author who holds that in `sandbox` alone. It is asked on create and on every change of `action`, and refused with 403.',
  bad: hookActionWith(),
  good: hookActionWith({ metadata: { name: 'fsfreeze', namespace: 'sandbox' } }),
});

export function needs(_: HookAction, namespace: string): RequiredPermission[] {
  const permission = execIn(namespace);
  const path = Path.root.child('action').child('exec').child('command');
  const otherwise = 'have someone who holds it set the command, which hooks may run in any pod there';
  return [{ permission, wider: permission, rule: mayNotExec, path, otherwise }];
}
