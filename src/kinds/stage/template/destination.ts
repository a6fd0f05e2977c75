import type { ApiResource } from '../../../schema/resource.ts';
import { type Schema, UNKNOWN } from '../../../schema/schema.ts';
import { specIgnored, statusIgnored } from '../subresource.ts';
import type { Reading } from './reading.ts';

/** Where the output is sent, and how. */
export interface Destination {
  readonly resource: ApiResource | undefined;
  /** Of the whole object. */
  readonly schema: Schema;
  readonly subresource: string;
  /** The type of the patch, or `apply`. */
  readonly type: string;
}

export function destinationOf(
  resource: ApiResource | undefined,
  schema: Schema,
  subresource: string,
  type: string,
): Destination {
  // Another subresource may take another kind, as `scale` does.
  return {
    resource,
    schema: subresource === '' || subresource === 'status' ? schema : UNKNOWN,
    subresource,
    type,
  };
}

/** Whether the API server passes over this top-level field. */
export function isIgnored(field: string, { resource, subresource, type }: Destination): boolean {
  if (!resource?.subresources.includes('status')) return false;
  // A Node keeps the status that it is created with.
  if (field === 'status') return subresource === '' && !(type === 'apply' && resource.kind === 'Node');
  return field === 'spec' && subresource === 'status';
}

export function reportIgnored(field: string, at: number, reading: Reading): void {
  const [rule, sent, fix] =
    field === 'status'
      ? [statusIgnored, 'the main resource', 'subresource: status']
      : [specIgnored, 'status', 'no subresource'];
  reading.report(
    rule,
    at,
    `the API server ignores a ${field} that is sent to ${sent}; write it in a patch with ${fix}`,
  );
}
