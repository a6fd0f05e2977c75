// What KWOK asks of the API server for a Stage's actions, and in whose name.
import { dnsLabel, dnsSubdomain } from '../../../core/names.ts';
import type { Permission } from '../../../kubernetes/permission.ts';
import type { ServedKind } from '../../../kubernetes/schema/resource.ts';
import { type Action, isPatchAction } from '../../../kwok/actions.ts';
import { isAtLeast, type KwokVersion, TYPED_HEED_FROM } from '../../../kwok/releases.ts';
import type { Target } from '../../../kwok/target.ts';
import { serviceAccountOf } from '../impersonation.ts';

/**
 * The user as whom KWOK sends an action, unless that is KWOK itself. Its Pod and Node controllers impersonate only in a
 * patch, and only since 0.8. The name travels in an HTTP header, so a blank one is none.
 */
export function senderOf(action: Action, { typed }: Target, version: KwokVersion): string | undefined {
  if (!isPatchAction(action)) return undefined;
  if (typed && (action.type === 'apply' || !isAtLeast(version, TYPED_HEED_FROM.impersonation)))
    return undefined;
  const username = action.body.impersonation?.username;
  return username?.trim() ? username : undefined;
}

/** Empty for the main resource. KWOK 0.5 patches the status of a Pod or a Node whatever the Stage says. */
export function subresourceOf(action: Action, { typed }: Target, version: KwokVersion): string {
  if (!isPatchAction(action)) return '';
  const isHeeded = !typed || !action.shorthand || isAtLeast(version, TYPED_HEED_FROM.statusSubresource);
  return isHeeded ? (action.body.subresource ?? '') : 'status';
}

/** The permission for a verb on all objects of a kind. */
export function on({ group, resource }: ServedKind, verb: string, subresource = ''): Permission {
  return { verb, group, resource, subresource: subresource || undefined };
}

/** What the API server asks of whoever acts as `username`. To it, a malformed account name is a user's. */
export function impersonating(username: string): Permission {
  const account = serviceAccountOf(username);
  return account && dnsLabel.accepts(account.namespace) && dnsSubdomain.accepts(account.name)
    ? { verb: 'impersonate', group: '', resource: 'serviceaccounts', ...account }
    : { verb: 'impersonate', group: '', resource: 'users', name: username };
}
