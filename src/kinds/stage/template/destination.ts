// Where the output is sent, and where each of its values lands.
import type { ApiResource } from '../../../kubernetes/schema/resource.ts';
import { type Schema, UNKNOWN } from '../../../kubernetes/schema/schema.ts';
import { quote } from '../../../core/text/printable.ts';
import { specIgnored, statusIgnored } from '../subresource.ts';
import type { Reading } from './reading.ts';

const LABELS: Schema = { type: 'map', items: { type: 'string', format: 'label-value' } };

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

/** Where a value of the output lands. */
export interface OutputPath {
  readonly schema: Schema;
  /** Its key, or that of the list that it is an item of. */
  readonly name: string;
  readonly parent?: OutputPath;
  /** The value may never be stored or even validated. */
  readonly doubtful?: boolean | undefined;
  /** It is the object itself, or its own metadata. */
  readonly isObject?: boolean;
  readonly isMetadata?: boolean | undefined;
  /** It lies in the object's status, or in a custom resource. */
  readonly inStatus?: boolean | undefined;
  readonly isCustom: boolean;
  /** The value is not merged with what is stored, and so has to be complete. */
  readonly isWhole?: boolean | undefined;
}

export function pathOfObject({ schema, resource }: Destination): OutputPath {
  return { schema, name: 'the object', isObject: true, isCustom: resource?.openApi !== undefined };
}

export function childOf(parent: OutputPath, key: string | number, schema = UNKNOWN): OutputPath {
  return {
    schema: parent.isMetadata && key === 'labels' ? LABELS : schema,
    name: typeof key === 'string' ? key : parent.name,
    parent,
    doubtful: parent.doubtful,
    isMetadata: parent.isObject && key === 'metadata',
    inStatus: parent.isObject ? key === 'status' : parent.inStatus,
    isCustom: parent.isCustom,
    isWhole: parent.isWhole === true || typeof key === 'number',
  };
}

/** Whether the API server passes over this top-level field. */
export function isIgnored(field: string, { resource, subresource, type }: Destination): boolean {
  if (!resource?.subresources.includes('status')) return false;
  // A Node keeps the status that it is created with.
  if (field === 'status') return subresource === '' && !(type === 'apply' && resource.kind === 'Node');
  return field === 'spec' && subresource === 'status';
}

/** Whether the status subresource passes over this field of the metadata. Most built-in kinds take it. */
export function isMetadataIgnored(field: string, { resource, subresource, type }: Destination): boolean {
  if (subresource !== 'status' || type === 'apply' || !resource?.subresources.includes('status'))
    return false;
  if (resource.openApi) return ['labels', 'annotations', 'finalizers'].includes(field);
  return resource.kind === 'Deployment' && field === 'labels';
}

export function reportIgnored(field: string, at: number, reading: Reading): void {
  const [rule, sent, fix] =
    field === 'status'
      ? [statusIgnored, 'the main resource', 'subresource: status']
      : [specIgnored, 'status', 'no subresource'];
  reading.report(
    rule,
    at,
    `the API server ignores ${quote(field)} in a patch of ${sent}; write it in a patch with ${fix}`,
  );
}
