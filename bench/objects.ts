// What the benchmark sends. Each @N@ becomes a new number, so that no cache can answer.
import fs from 'node:fs';
import { findKind } from '../src/kinds/index.ts';
import { parseYaml } from '../src/languages/yaml/parser.ts';
import { toJson } from '../src/languages/yaml/tree.ts';
import { fixture } from '../test/behaviour/rows.ts';
import { review } from '../test/support/review.ts';

export const STAGE_YAML = fs.readFileSync(new URL('stage.yaml', import.meta.url), 'utf8');

/** Stand-ins for KWOK's `pod/general` and `pod/chaos`, a Stage in each file. */
export const GENERAL_FILES = stockFiles('pod-general-');
export const CHAOS_FILES = stockFiles('pod-chaos-');

function stockFiles(prefix: string): string[] {
  const names = fs.readdirSync(fixture('stock')).filter((name) => name.startsWith(prefix));
  return names.map((name) => fixture(`stock/${name}`));
}

export function numbered(text: string, number: number): string {
  return text.replaceAll('@N@', String(number));
}

export function hookOf(pods = 3): object {
  const podContainerNamesList = Array.from({ length: pods }, (_, index) => ({
    podName: `pg-@N@-${index}`,
    containerNames: ['db', 'wal-@N@'],
  }));
  return {
    apiVersion: 'apps.k8s.io/v1alpha1',
    kind: 'ExecutionHook',
    metadata: { name: 'freeze-@N@', namespace: 'default' },
    spec: { actionName: 'fsfreeze', podSelection: { type: 'NamesList', podContainerNamesList } },
  };
}

export function fromYaml(text: string): object {
  return toJson(parseYaml(text).tree);
}

/** `repeats` multiplies its keys and its template. */
export function stageOf(repeats = 1): object {
  const stage = fromYaml(STAGE_YAML);
  const { selector, next } = stage.spec;
  selector.matchExpressions = Array(repeats).fill(selector.matchExpressions).flat();
  next.statusTemplate = next.statusTemplate.repeat(repeats);
  return stage;
}

/** A create, with all that the API server adds to the object and to the request. */
export function reviewOf(object): string {
  const { request, ...envelope } = review({ ...object, metadata: storedMetadata(object) });
  const { group, version } = request.kind;
  const resource = { group, version, resource: findKind(request.kind)?.resource };
  const added = {
    uid: '0df28fbd-5f5f-4e8a-9d2c-@N@',
    name: object.metadata.name,
    resource,
    requestKind: request.kind,
    requestResource: resource,
    oldObject: null,
    dryRun: false,
    options: { kind: 'CreateOptions', apiVersion: 'meta.k8s.io/v1', fieldManager: 'kubectl-create' },
  };
  return JSON.stringify({ ...envelope, request: { ...request, ...added } });
}

function storedMetadata({ apiVersion, metadata, spec }): object {
  const time = '2026-03-01T10:00:00Z';
  const owned = { manager: 'kubectl-create', operation: 'Update', apiVersion, time, fieldsType: 'FieldsV1' };
  return {
    ...metadata,
    uid: '7c1f0a52-93be-4d60-b1a4-@N@',
    generation: 1,
    creationTimestamp: time,
    managedFields: [{ ...owned, fieldsV1: { 'f:spec': fieldsOf(spec) } }],
  };
}

function fieldsOf(value): object {
  if (value.constructor !== Object) return {};
  const fields = Object.entries(value).map(([name, member]) => [`f:${name}`, fieldsOf(member)]);
  return Object.fromEntries([['.', {}], ...fields]);
}
