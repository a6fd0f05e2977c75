import { remembered } from '../core/remembered.ts';
import type { Schema } from '../kubernetes/schema/schema.ts';

/** The kind that a Stage acts on. */
export interface Target {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  /** Set for exactly `v1` Pod and Node, which KWOK runs in controllers of their own. */
  readonly typed: 'Pod' | 'Node' | undefined;
}

export function targetOf(resourceRef: { apiGroup?: string; kind?: string } = {}): Target {
  const { apiGroup = 'v1', kind = '' } = resourceRef;
  const slash = apiGroup.indexOf('/');
  const typed = apiGroup === 'v1' && (kind === 'Pod' || kind === 'Node') ? kind : undefined;
  return { group: apiGroup.slice(0, Math.max(slash, 0)), version: apiGroup.slice(slash + 1), kind, typed };
}

const TYPED_VIEWS = new WeakMap<Schema, Schema>();

/** The object as a Stage's code sees it. Pods and Nodes come from a typed client, which leaves out their type. */
export function asSeenByCode(schema: Schema, { typed }: Target): Schema {
  if (!typed || schema.type !== 'object') return schema;
  return remembered(TYPED_VIEWS, schema, () => ({
    ...schema,
    fields: new Map([...schema.fields].filter(([name]) => name !== 'kind' && name !== 'apiVersion')),
  }));
}
