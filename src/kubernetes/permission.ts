import { printable, quote } from '../core/wording.ts';

/** A permission, in RBAC's terms. With no name or no namespace, it is for all of them. */
export interface Permission {
  readonly verb: string;
  readonly group: string;
  readonly resource: string;
  readonly subresource?: string | undefined;
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
}

/** What a cluster admin holds. It includes every other permission. */
export const EVERYTHING: Permission = { verb: '*', group: '*', resource: '*' };

/** Whoever sent a request, as the API server authenticated them. */
export interface Subject {
  readonly user: string;
  readonly groups: readonly string[];
  readonly uid?: string | undefined;
  readonly extra?: Readonly<Record<string, readonly string[]>> | undefined;
}

/** Asks the cluster's authorizer. It rejects if there is no answer in time. */
export type AccessReview = (subject: Subject, permission: Permission, timeoutMs: number) => Promise<boolean>;

/** Equal for equal permissions. */
export function keyOf({ verb, group, resource, subresource, namespace, name }: Permission): string {
  return JSON.stringify([verb, group, resource, subresource, namespace, name]);
}

/** `create on pods/exec "pg-0" in namespace "db"`, `patch on deployments.apps/status`. */
export function describePermission(permission: Permission): string {
  const { verb, group, resource, subresource, namespace, name } = permission;
  const what = `${resource}${group ? `.${group}` : ''}${subresource ? `/${subresource}` : ''}`;
  const which = name ? ` ${quote(name)}` : '';
  return `${verb} on ${printable(what, 100)}${which}${namespace ? ` in namespace ${quote(namespace)}` : ''}`;
}
