import type { Finding } from '../core/finding.ts';
import type { Path } from '../core/path.ts';
import { isRecord } from '../core/record.ts';
import type { Kind } from '../kinds/kind.ts';
import { textAt } from '../kubernetes/json.ts';
import type { ApiResource } from '../kubernetes/schema/resource.ts';
import { valueAt } from '../kubernetes/schema/value.ts';

/** A create or an update of a kind that we know, whether it comes from the API server or from a file. */
export interface Write {
  readonly kind: Kind;
  readonly object: object;
  /** As the API server gives it. A file has only the object's own. */
  readonly namespace?: string | undefined;
  /** Present on an update. */
  readonly oldObject?: object | undefined;
  /** The kinds of the CRDs that are applied with it, where `check` has them among its files. */
  readonly crds?: readonly ApiResource[] | undefined;
  /** Whether it goes to the status subresource. */
  readonly toStatus?: boolean;
  /** For `check`, which sees more of a file than the rules do: softens a finding, or drops it, before it is filed. */
  readonly amend?: (finding: Finding) => Finding | undefined;
}

/** Whether the write can store what lies at `path`. An update of an object leaves its status, and the reverse. */
export function reaches({ oldObject, toStatus }: Write, path: Path): boolean {
  return path.top() === 'status' ? toStatus === true || !oldObject : !toStatus;
}

/** A string in an object's metadata, unless it is empty. */
export function metadataText(object: unknown, ...fields: string[]): string | undefined {
  return textAt(object, 'metadata', ...fields) || undefined;
}

export interface Identity {
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
}

/** Whether it is an update such as the removal of a finalizer, which brings in nothing that we judge. */
export function changesOnlyMetadata({ object, oldObject }: Write): boolean {
  return (
    oldObject !== undefined && isSameJson({ ...object, metadata: null }, { ...oldObject, metadata: null })
  );
}

/** Whether it is an update that leaves a top-level field as it was sent, parts that no rule knows included. */
export function keeps({ object, oldObject }: Write, field: string): boolean {
  return oldObject !== undefined && isSameJson(valueAt(object, field), valueAt(oldObject, field));
}

/** Unlike `isDeepStrictEqual`, it has no recursion for a deeply nested object to overflow. */
export function isSameJson(first: unknown, second: unknown): boolean {
  const [left, right] = [[first], [second]];
  while (left.length > 0) {
    const [a, b] = [left.pop(), right.pop()];
    if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) {
      for (const item of a) left.push(item);
      for (const item of b) right.push(item);
    } else if (isRecord(a) && isRecord(b) && Object.keys(a).length === Object.keys(b).length) {
      for (const key in a) {
        left.push(a[key]);
        right.push(valueAt(b, key));
      }
    } else if (a !== b) return false;
  }
  return true;
}
