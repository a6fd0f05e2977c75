import type { Path } from '../findings/path.ts';
import type { Rule } from '../findings/rule.ts';
import { printable, quote } from '../text/printable.ts';

/** A permission, in RBAC's terms. With no name or no namespace, it is for all of them. */
export interface Right {
  readonly verb: string;
  readonly group: string;
  readonly resource: string;
  readonly subresource?: string | undefined;
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
}

/** A right that an object's author must hold, because a controller will use it on their behalf. */
export interface Need {
  readonly right: Right;
  /** A right that includes this one and others like it, so that one review can settle them all. */
  readonly wider: Right;
  readonly rule: Rule;
  readonly path: Path;
  /** What the author can do, other than be granted the right. */
  readonly otherwise?: string;
}

/** Whoever sent a request, as the API server authenticated them. */
export interface Subject {
  readonly user: string;
  readonly groups: readonly string[];
  readonly uid?: string | undefined;
  readonly extra?: Readonly<Record<string, readonly string[]>> | undefined;
}

/** Asks the cluster's authorizer. It rejects if there is no answer in time. */
export type AccessReview = (subject: Subject, right: Right, timeoutMs: number) => Promise<boolean>;

/** Equal for equal rights. */
export function keyOf({ verb, group, resource, subresource, namespace, name }: Right): string {
  return JSON.stringify([verb, group, resource, subresource, namespace, name]);
}

/** `create on pods/exec "pg-0" in namespace "db"`, `patch on deployments.apps/status`. */
export function describeRight({ verb, group, resource, subresource, namespace, name }: Right): string {
  const what = `${resource}${group ? `.${group}` : ''}${subresource ? `/${subresource}` : ''}`;
  const which = name ? ` ${quote(name)}` : '';
  return `${verb} on ${printable(what, 100)}${which}${namespace ? ` in namespace ${quote(namespace)}` : ''}`;
}
