import { type Finding, softened } from '../../findings/finding.ts';
import { defineRule } from '../../findings/rule.ts';
import { type PatchAction, pathOf } from '../../kwok/actions.ts';
import type { Target } from '../../kwok/target.ts';
import { BUILT_IN_GROUPS } from '../../schema/built-in-groups.ts';
import { printable, quote } from '../../text/printable.ts';
import { notOneOf } from '../common/choices.ts';
import { stagePatching } from './example.ts';

const WIDGETS = { resourceRef: { apiGroup: 'example.com/v1', kind: 'Widget' } };

const unknownType = defineRule({
  id: 'stage/patch-type',
  severity: 'deny',
  summary: "A patch's or an apply's `type` is unknown.",
  explanation: 'A patch is `json`, `merge` or `strategic`. An apply is `apply`, `merge` or `strategic`.',
  bad: stagePatching({ type: 'apply' }),
  good: stagePatching({ type: 'merge' }),
});

const noTemplate = defineRule({
  id: 'stage/no-template',
  severity: 'deny',
  summary: 'A patch or an apply has no template.',
  explanation: 'KWOK sends `null`. Under `root: status`, that wipes the status.',
  bad: stagePatching({ template: undefined }),
  good: stagePatching({}),
});

const rootAsPath = defineRule({
  id: 'stage/patch-root',
  severity: 'deny',
  summary: "A patch's `root` has a dot or a slash, and its type is not `json`.",
  explanation: 'The root is one literal key. Only in a `json` patch is it the start of a pointer.',
  bad: stagePatching({ subresource: undefined, root: 'metadata.labels', template: 'ready: "true"' }),
  good: stagePatching({ subresource: undefined, root: 'metadata', template: 'labels: {ready: "true"}' }),
});

const statusWithoutSubresource = defineRule({
  id: 'stage/status-subresource',
  severity: 'deny',
  summary: "A Pod's or a Node's status is patched without `subresource: status`.",
  explanation: 'The API server accepts the patch and ignores the change.',
  bad: stagePatching({ subresource: undefined }),
  good: stagePatching({}),
});

const strategicElsewhere = defineRule({
  id: 'stage/strategic',
  severity: 'warn',
  summary: 'A `strategic` patch is aimed outside the built-in API groups.',
  explanation: 'Custom resources answer it with 415. Only an aggregated API server may take it.',
  bad: stagePatching({ type: 'strategic' }, WIDGETS),
  good: stagePatching({ type: 'merge' }, WIDGETS),
});

const TYPES = { patch: ['json', 'merge', 'strategic'], apply: ['apply', 'merge', 'strategic'] };

export function* checkPatchAction(action: PatchAction, target: Target): Iterable<Finding> {
  const { type, template = '' } = action.body;
  if (type && !TYPES[action.type].includes(type)) {
    yield unknownType.at(pathOf(action, 'type'), notOneOf(type, TYPES[action.type]));
  }
  if (template.trim() === '') {
    const finding = noTemplate.at(
      pathOf(action, 'template'),
      `is empty, so KWOK sends null; write what to ${action.type}`,
    );
    // An empty statusTemplate is a way to leave it out, and a blank one is most likely meant so.
    yield action.shorthand ? softened(finding) : finding;
  }
  if (action.type === 'patch') yield* checkAim(action, target);
}

function* checkAim(action: PatchAction, target: Target): Iterable<Finding> {
  const { type, root = '', subresource } = action.body;
  if (type !== 'json' && /[./]/.test(root)) {
    const [first = ''] = root.split(/[./]/, 2).filter(Boolean);
    const fix = `write root: ${printable(first) || '""'}, and nest the rest in the template`;
    yield rootAsPath.at(pathOf(action, 'root'), `${quote(root)} is sent as one literal key; ${fix}`);
  }
  if (target.typed && isStatusPatch(action) && subresource !== 'status') {
    const message = `the API server ignores a ${target.typed}'s status unless it is sent to that subresource`;
    yield statusWithoutSubresource.at(pathOf(action, 'subresource'), `${message}; set this to status`);
  }
  if (type === 'strategic' && !BUILT_IN_GROUPS.has(target.group)) {
    yield strategicElsewhere.at(
      pathOf(action, 'type'),
      'custom resources refuse a strategic patch; write merge',
    );
  }
}

export function isStatusPatch({ body: { type, root = '' } }: PatchAction): boolean {
  return root === 'status' || (type === 'json' && root.startsWith('status/'));
}
