import { certainIf, defineRule, type Finding } from '../../core/finding.ts';
import { printable } from '../../core/wording.ts';
import { BUILT_IN_GROUPS } from '../../kubernetes/schema/built-in-groups.ts';
import { type PatchAction, pathOf } from '../../kwok/actions.ts';
import { APPLY_TYPES, PATCH_TYPES } from '../../kwok/stage.ts';
import { wrongChoice } from '../common/choices.ts';
import type { StageContext } from './context.ts';
import { stagePatching } from './example.ts';
import { checkDestination } from './subresource.ts';

const WIDGETS = { resourceRef: { apiGroup: 'example.com/v1', kind: 'Widget' } };
const MACHINES = { resourceRef: { apiGroup: 'kubevirt.io/v1', kind: 'VirtualMachineInstance' } };

const unknownType = defineRule({
  id: 'stage/patch-type',
  severity: 'deny',
  fixable: true,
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

const strategicElsewhere = defineRule({
  id: 'stage/strategic',
  severity: 'warn',
  summary: 'A `strategic` patch is aimed outside the built-in API groups.',
  explanation: 'Custom resources answer it with 415. Only an aggregated API server may take it.',
  bad: stagePatching({ type: 'strategic' }, WIDGETS),
  good: stagePatching({ type: 'merge' }, WIDGETS),
});

const strategicOnCustom = defineRule({
  id: 'stage/strategic-on-custom',
  severity: 'deny',
  needs: 'cluster',
  summary: 'A `strategic` patch is aimed at a kind that is known to come from a CRD.',
  explanation:
    'The API server answers 415, every time. This takes the place of the warning `stage/strategic`, also where ' +
    '`check` finds the CRD among its files.',
  bad: stagePatching({ type: 'strategic', subresource: undefined }, MACHINES),
  good: stagePatching({ type: 'merge', subresource: undefined }, MACHINES),
});

const TYPES: Record<'patch' | 'apply', readonly string[]> = { patch: PATCH_TYPES, apply: APPLY_TYPES };

export function* checkPatchAction(action: PatchAction, context: StageContext): Iterable<Finding> {
  const { type, template = '' } = action.body;
  const types = TYPES[action.type];
  if (type && !types.includes(type)) yield wrongChoice(unknownType, pathOf(action, 'type'), type, types);
  if (template.trim() === '') {
    // An empty statusTemplate is a way to leave it out, and a blank one is most likely meant so.
    const certainty = certainIf(!action.shorthand);
    const message = `is empty, so KWOK sends null; write what to ${action.type}`;
    yield noTemplate.at(pathOf(action, 'template'), message, { certainty });
  }
  const misdirected = checkDestination(action, context);
  if (misdirected) yield misdirected;
  if (action.type === 'patch' && type === 'strategic') yield* checkStrategic(action, context);
}

function checkStrategic(action: PatchAction, { target, resource }: StageContext): Finding[] {
  const path = pathOf(action, 'type');
  if (resource?.openApi) {
    const message = `${printable(resource.kind)} is a custom resource, which refuses a strategic patch; write merge`;
    return [strategicOnCustom.at(path, message)];
  }
  if (BUILT_IN_GROUPS.has(target.group)) return [];
  return [strategicElsewhere.at(path, 'custom resources refuse a strategic patch; write merge')];
}
