// Whether the kind has a patch's root and subresource, and takes that root there.
import { defineRule, type Finding } from '../../core/finding.ts';
import { type Fix, remove, setTo } from '../../core/fix.ts';
import { correctionOf, nearest } from '../../core/nearest.ts';
import { printable, quote } from '../../core/wording.ts';
import { resolveKind, type SchemaSources } from '../../kubernetes/resolve.ts';
import { nearestField } from '../../kubernetes/schema/nearest-field.ts';
import type { ApiResource } from '../../kubernetes/schema/resource.ts';
import { type ObjectSchema, schemaAt } from '../../kubernetes/schema/schema.ts';
import { ignores } from '../../kubernetes/storage/subresources.ts';
import { type PatchAction, pathOf } from '../../kwok/actions.ts';
import { targetOf } from '../../kwok/target.ts';
import type { StageContext } from './context.ts';
import { DEPLOYMENTS, stage, stagePatching } from './example.ts';

const CONFIG_MAPS = { resourceRef: { apiGroup: 'v1', kind: 'ConfigMap' } };
const LABELLED = 'labels: {ready: "true"}';

const rootAsPath = defineRule({
  id: 'stage/patch-root',
  severity: 'deny',
  fixable: true,
  summary: "A patch's `root` is not one top-level field of the kind.",
  explanation:
    'The root is one literal key. Only in a `json` patch is it the start of a pointer. For a single name that the ' +
    'kind lacks, this is a warning.',
  bad: stagePatching({ subresource: undefined, root: 'metadata.labels', template: 'ready: "true"' }),
  good: stagePatching({ subresource: undefined, root: 'metadata', template: LABELLED }),
});

const statusWithoutSubresource = defineRule({
  id: 'stage/status-subresource',
  severity: 'deny',
  fixable: true,
  summary: "A Pod's or a Node's status is patched without `subresource: status`.",
  explanation: 'The API server accepts the patch and ignores the change.',
  bad: stagePatching({ subresource: undefined }),
  good: stagePatching({}),
});

export const statusIgnored = defineRule({
  id: 'stage/status-ignored',
  severity: 'warn',
  fixable: true,
  summary: 'A patch writes `status` to the main resource of a kind that has a status subresource.',
  explanation: 'The API server accepts the patch and ignores the change.',
  bad: stagePatching({ template: 'replicas: 1', subresource: undefined }, DEPLOYMENTS),
  good: stagePatching({ template: 'replicas: 1' }, DEPLOYMENTS),
});

export const specIgnored = defineRule({
  id: 'stage/spec-ignored',
  severity: 'warn',
  fixable: true,
  summary: 'A patch sends `spec`, or metadata that the kind does not take there, to the status subresource.',
  explanation:
    "The API server accepts the patch and ignores the change. That goes for a Deployment's labels and a Pod's owners too, and for all of a custom resource's metadata.",
  bad: stagePatching({ root: 'spec', template: 'replicas: 1' }, DEPLOYMENTS),
  good: stagePatching({ root: 'spec', template: 'replicas: 1', subresource: undefined }, DEPLOYMENTS),
});

const noSuchSubresource = defineRule({
  id: 'stage/unknown-subresource',
  severity: 'warn',
  fixable: true,
  summary: 'A patch or an apply names a subresource that the kind lacks.',
  explanation:
    'The API server answers 404. A custom resource has `status` only if its CRD says so; otherwise its status is written through the main resource.',
  bad: stagePatching({ root: 'metadata', template: LABELLED }, CONFIG_MAPS),
  good: stage({ ...CONFIG_MAPS, steps: [{ patch: { root: 'metadata', template: LABELLED } }] }),
});

/** At most one finding, since the others would follow from it. */
export function checkDestination(action: PatchAction, context: StageContext): Finding | undefined {
  const { target, resource, sources } = context;
  const { type, root = '', subresource = '' } = action.body;
  if (action.type === 'apply')
    return subresource ? checkSubresource(action, findApplied(action, sources)) : undefined;
  const top = type === 'json' ? (root.split('/', 1)[0] ?? '') : root;
  const path = pathOf(action, 'subresource');
  if (target.typed && top === 'status' && subresource !== 'status') {
    const problem = `the API server ignores a ${target.typed}'s status unless it is sent to that subresource`;
    const fix = setTo(subresource === '' ? 'status' : correctionOf(subresource, ['status']));
    return statusWithoutSubresource.at(path, `${problem}; set this to status`, { fix });
  }
  const finding = checkSubresource(action, resource) ?? checkRoot(action, top, context);
  if (finding || !resource) return finding;
  if (!ignoresField(resource, subresource, top)) return undefined;
  const problem = `the API server ignores the ${printable(top)} of ${printable(resource.kind)}`;
  if (top === 'status') {
    const message = `${problem} unless it is sent to that subresource; set this to status`;
    return statusIgnored.at(path, message, { fix: setTo('status') });
  }
  const message = `${problem} when it is sent to status; remove this field`;
  return specIgnored.at(path, message, { subject: top, fix: remove() });
}

/** Whether the main resource or `status` ignores a top-level field that a patch means to change. */
export function ignoresField(resource: ApiResource, subresource: string, field: string): boolean {
  if (!resource.subresources.includes('status') || !['', 'status'].includes(subresource)) return false;
  // The first two only name the object, and metadata is judged field by field.
  if (['apiVersion', 'kind', 'metadata'].includes(field)) return false;
  // Another rule reports a field that the kind lacks.
  const exists = field === 'spec' || field === 'status' || schemaAt(resource.schema, field) !== undefined;
  return exists && ignores(resource, subresource, [field]);
}

function checkRoot(action: PatchAction, top: string, { schema, target }: StageContext): Finding | undefined {
  const path = pathOf(action, 'root');
  const { type, root = '' } = action.body;
  if (type === 'json' && root.startsWith('/')) {
    const advice =
      root === '/'
        ? { words: 'remove this field', fix: remove() }
        : { words: `write root: ${printable(root.slice(1))}`, fix: setTo(root.slice(1)) };
    const message = `KWOK puts a "/" before the root, so every path starts with "//"; ${advice.words}`;
    return rootAsPath.at(path, message, { certainty: 'possible', fix: advice.fix });
  }
  if (type !== 'json' && /[./]/.test(top)) {
    const [first = ''] = top.split(/[./]/, 2).filter(Boolean);
    const fix = `write root: ${printable(first) || '""'}, and nest the rest in the template`;
    return rootAsPath.at(path, `${quote(top)} is sent as one literal key; ${fix}`, {
      fix: setTo(top.replace(/^[./]|[./]$/g, '') === first && first ? first : undefined),
    });
  }
  if (top === '' || schema.type !== 'object' || schema.open || schema.fields.has(top)) return undefined;
  // Other subresources, such as scale, take a body of another kind.
  if (action.body.subresource && action.body.subresource !== 'status') return undefined;
  const problem = `${printable(target.kind)} has no top-level field ${quote(top)}, so the patch is dropped`;
  const fix = (): Fix => setTo(correctionOf(root, schema.fields.keys()));
  return rootAsPath.at(path, `${problem}; ${adviceForRoot(top, schema)}`, { certainty: 'possible', fix });
}

function adviceForRoot(root: string, schema: ObjectSchema): string {
  const near = nearestField(root, schema);
  if (!near) return 'patch a field that it has';
  if (near.type !== 'below') return `did you mean ${printable(near.name)}?`;
  return `write root: ${printable(near.holder)}, and nest ${printable(root)} in the template`;
}

function checkSubresource(action: PatchAction, resource: ApiResource | undefined): Finding | undefined {
  const { subresource } = action.body;
  if (!resource || !subresource || resource.subresources.includes(subresource)) return undefined;
  const near = nearest(subresource, resource.subresources);
  const toMain = action.shorthand ? 'write statusSubresource: ""' : 'remove this field';
  const fix = near ? `did you mean ${printable(near)}?` : `${toMain} to patch the main resource`;
  const problem = `${printable(resource.kind)} has no subresource ${quote(subresource)}`;
  return noSuchSubresource.at(pathOf(action, 'subresource'), `${problem}; ${fix}`, {
    subject: [resource.kind, subresource],
    fix: () => subresourceFix(action, resource),
  });
}

/** A kind with no status subresource takes its status through the main resource, if it has one at all. */
function subresourceFix({ body: { subresource = '' }, shorthand }: PatchAction, resource: ApiResource): Fix {
  if (subresource !== 'status') return setTo(correctionOf(subresource, resource.subresources));
  if (!schemaAt(resource.schema, 'status')) return [];
  return shorthand ? setTo('') : remove();
}

/** The kind that an apply writes, if its template has one literal `apiVersion` and one literal `kind`. */
export function findApplied({ body }: PatchAction, sources: SchemaSources): ApiResource | undefined {
  const template = body.template?.trim() ?? '';
  const [apiGroup, kind] = [/^apiVersion:(.*)$/gm, /^kind:(.*)$/gm].map((line) => {
    const [first, second] = template.matchAll(line);
    return second ? undefined : /^["']?([\w./-]+)["']?$/.exec(first?.[1]?.trim() ?? '')?.[1];
  });
  return apiGroup && kind ? resolveKind(targetOf({ apiGroup, kind }), sources) : undefined;
}
