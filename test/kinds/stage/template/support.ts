import { expect } from 'vitest';
import { STANDARD_POLICY } from '../../../../src/admission/policy.ts';
import { describe } from '../../../../src/core/finding.ts';
import { Path } from '../../../../src/core/path.ts';
import { contextOf } from '../../../../src/kinds/stage/context.ts';
import { checkTemplate } from '../../../../src/kinds/stage/template/index.ts';
import { readCrd } from '../../../../src/kubernetes/schema/from-crd.ts';

const text = { type: 'string' };
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const list = (items) => ({ type: 'array', items });

const BACKUP_SCHEMA = object({
  spec: object({
    size: { type: 'integer' },
    paused: { type: 'boolean' },
    targets: list(object({ url: text })),
  }),
  status: object({
    phase: { ...text, enum: ['New', 'Done'] },
    status: text,
    bytes: { type: 'integer' },
    ratio: { type: 'number' },
    finishedAt: { ...text, format: 'date-time' },
    details: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    conditions: list(
      object(
        { type: text, status: text, reason: text, severity: { ...text, default: 'Info' } },
        { required: ['type', 'status', 'reason', 'severity'] },
      ),
    ),
  }),
});

const BACKUPS = readCrd({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Backup', plural: 'backups' },
    versions: [
      { name: 'v1', served: true, subresources: { status: {} }, schema: { openAPIV3Schema: BACKUP_SCHEMA } },
    ],
  },
});

export const NODE = { kind: 'Node' };
export const SERVICE = { kind: 'Service' };
export const CLAIM = { kind: 'PersistentVolumeClaim' };
export const JOB = { apiGroup: 'batch/v1', kind: 'Job' };
export const DEPLOYMENT = { apiGroup: 'apps/v1', kind: 'Deployment' };
export const BACKUP = { apiGroup: 'example.com/v1', kind: 'Backup' };
/** A kind with no schema. */
export const WIDGET = { apiGroup: 'example.com/v1', kind: 'Widget' };

export const METADATA = { root: 'metadata', subresource: '' };
export const SPEC = { root: 'spec', subresource: '' };
export const WHOLE = { root: '', subresource: '' };
export const JSON_PATCH = { type: 'json' };
export const APPLY = { ...WHOLE, action: 'apply' };

/** Checks `text` as the status patch of a Pod, unless `options` says otherwise. */
export function check(
  text,
  { apiGroup = 'v1', kind = 'Pod', forked = [], kwokVersion = '0.8', ...options } = {},
) {
  const patch = { action: 'patch', type: '', root: 'status', subresource: 'status', ...options };
  const settings = { ...STANDARD_POLICY, kwokVersion, templateFunctions: new Set(forked) };
  const context = contextOf({ resourceRef: { apiGroup, kind } }, settings, { crds: BACKUPS });
  return checkTemplate({ language: 'template', path: Path.root, text, ...patch }, context);
}

/** Each finding as `deny|warn line:column: message [rule]`. */
export function findings(text, options?) {
  return check(text, options).map(
    (one) => `${one.certainty === 'possible' ? 'warn' : one.rule.severity} ${describe(one)}`,
  );
}

/** Matches a finding by its level, its rule with no `stage/`, and some of its words. */
export function finding(verdict: string, words = '') {
  const [level, rule] = verdict.split(' ');
  const literal = words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return expect.stringMatching(new RegExp(`^${level} .*${literal}.* \\[stage/${rule}\\]$`));
}
