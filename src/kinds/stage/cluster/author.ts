import { defineRule } from '../../../core/finding.ts';
import type { Path } from '../../../core/path.ts';
import { actionsOf, isPatchAction, NEXT, pathOf } from '../../../kwok/actions.ts';
import type { Impersonation, Stage } from '../../../kwok/stage.ts';
import type { AuthorContext, RequiredPermission } from '../../kind.ts';
import { stagePatching } from '../example.ts';
import { borrowedPermissions } from './borrowed.ts';
import { impersonating } from './requests.ts';

const mayNotImpersonate = defineRule({
  id: 'stage/author-rights',
  severity: 'deny',
  needs: 'cluster',
  summary: 'A Stage impersonates someone whom its author may not impersonate.',
  explanation:
    'KWOK would act as that user for them. It takes `impersonate` on the user or service account; the examples are for an author who holds it for `kubelet` alone. It is asked on create and on every change of `spec`, and refused with 403.',
  bad: stagePatching({ impersonation: { username: 'admin' } }),
  good: stagePatching({ impersonation: { username: 'kubelet' } }),
});

/** Actions that KWOK 0.8 passes over count too: another version may run them. */
export function* needs(
  { spec = {} }: Stage,
  _namespace: string,
  context: AuthorContext,
): Iterable<RequiredPermission> {
  for (const action of actionsOf(spec).filter(isPatchAction)) {
    if (!action.shorthand) yield* needsFor(action.body.impersonation, pathOf(action, 'impersonation'));
  }
  yield* needsFor(spec.next?.statusPatchAs, NEXT.child('statusPatchAs'));
  yield* borrowedPermissions(spec, context);
}

function* needsFor({ username = '' }: Impersonation = {}, at: Path): Iterable<RequiredPermission> {
  // The name travels in an HTTP header, which may lose the spaces around it.
  for (const name of [username, username.trim()].filter(Boolean)) {
    const permission = impersonating(name);
    const wider = { ...permission, namespace: undefined, name: undefined };
    const otherwise = 'name someone whom you may impersonate';
    yield { permission, wider, rule: mayNotImpersonate, path: at.child('username'), otherwise };
  }
}
