// Where the output is sent, and where each of its values lands.
import type { Certainty } from '../../../core/finding.ts';
import type { Span } from '../../../core/span.ts';
import { quote } from '../../../core/wording.ts';
import type { JsonObject } from '../../../kubernetes/json.ts';
import { type ApiResource, builtInName } from '../../../kubernetes/schema/resource.ts';
import { type Schema, UNKNOWN } from '../../../kubernetes/schema/schema.ts';
import { memberOf } from '../../../kubernetes/storage/constraints.ts';
import { definitionAt } from '../../../kubernetes/storage/crd-validation.ts';
import { ignores, WRITABLE_METADATA } from '../../../kubernetes/storage/subresources.ts';
import { ignoresField, specIgnored, statusIgnored } from '../subresource.ts';
import type { OutputCheck } from './output-check.ts';

/** The resource that gets the output, and the kind of request that carries it. */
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
  return { resource, schema: ['', 'status'].includes(subresource) ? schema : UNKNOWN, subresource, type };
}

/** Where a value of the output lands. */
export interface OutputPath {
  readonly schema: Schema;
  /** Its key, or that of the list that it is an item of. */
  readonly name: string;
  readonly parent?: OutputPath;
  /** A mistake here is only `possible` if the value may never be stored, or even validated. */
  readonly certainty?: Certainty | undefined;
  /** Its place in the object, such as `status.podIPs.*.ip`. */
  readonly field: string;
  readonly resource: ApiResource | undefined;
  /** What a CRD says of it. */
  readonly definition?: JsonObject | undefined;
  /** The value is not merged with what is stored, and so has to be complete. */
  readonly isWhole?: boolean | undefined;
}

export function pathOfObject({ schema, resource }: Destination): OutputPath {
  return { schema, name: 'the object', field: '', resource, definition: resource?.openApi };
}

export function childOf(parent: OutputPath, key: string | number, schema = UNKNOWN): OutputPath {
  return {
    schema,
    name: typeof key === 'string' ? key : parent.name,
    parent,
    certainty: parent.certainty,
    field: memberOf(parent.field, parent.schema, key),
    resource: parent.resource,
    definition: parent.definition && definitionAt(parent.definition, key),
    isWhole: parent.isWhole === true || typeof key === 'number',
  };
}

/** Whether the API server ignores this top-level field. */
export function isIgnored(field: string, { resource, subresource, type }: Destination): boolean {
  if (!resource) return false;
  // An apply may create its object, and a Node keeps the status that it is created with.
  if (type === 'apply' && field === 'status' && builtInName(resource) === 'Node') return false;
  return ignoresField(resource, subresource, field);
}

/** Whether the API server ignores this field of the metadata. */
export function isMetadataIgnored(field: string, { resource, subresource, type }: Destination): boolean {
  if (subresource !== 'status' || type === 'apply' || !resource?.subresources.includes('status'))
    return false;
  const isKnown = resource.openApi !== undefined || builtInName(resource) !== '';
  return isKnown && WRITABLE_METADATA.includes(field) && ignores(resource, subresource, ['metadata', field]);
}

export function reportIgnored(field: string, span: Span, check: OutputCheck): void {
  const [rule, sent, advice] =
    field === 'status'
      ? [statusIgnored, 'the main resource', 'subresource: status']
      : [specIgnored, 'status', 'no subresource'];
  const message = `the API server ignores ${quote(field)} in a patch of ${sent}; write it in a patch with ${advice}`;
  check.report(rule, { span, subject: field, message });
}
