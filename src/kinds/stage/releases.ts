// What a Stage uses that an older KWOK lacks, or that no release has.
import { certainIf, defineRule, type Finding } from '../../core/finding.ts';
import { type Fix, moveTo, remove } from '../../core/fix.ts';
import { Path } from '../../core/path.ts';
import { actionsOf, isPatchAction, NEXT, pathOf } from '../../kwok/actions.ts';
import {
  FIELD_ADDED_IN,
  isAtLeast,
  type KwokVersion,
  LATEST_KWOK,
  TYPED_HEED_FROM,
} from '../../kwok/releases.ts';
import { DELAY, EXPRESSIONS, type Spec, type ValueFrom, WEIGHT_FROM } from '../../kwok/stage.ts';
import { targetOf } from '../../kwok/target.ts';
import { stage } from './example.ts';

export const notInRelease = defineRule({
  id: 'stage/kwok-version',
  severity: 'deny',
  needs: 'older-kwok',
  summary: 'A Stage uses a field or a function that its release of KWOK lacks.',
  explanation:
    'An older KWOK drops a field that it does not know, and cannot compile a call of such a function. Where the ' +
    'Stage still runs without the field, this is a warning. The examples are for KWOK 0.7.',
  bad: stage({ steps: [{ delete: true }] }),
  good: stage({ next: { delete: true } }),
});

const draftField = defineRule({
  id: 'stage/draft-field',
  severity: 'deny',
  fixable: true,
  summary: '`spec.impersonationConfig` or `spec.isStatusSubresource` is set.',
  explanation: 'Both come from drafts of KWOK, and no release reads them.',
  bad: stage({ impersonationConfig: { username: 'kubelet' }, next: { statusTemplate: 'phase: Running' } }),
  good: stage({ next: { statusTemplate: 'phase: Running', statusPatchAs: { username: 'kubelet' } } }),
});

const DRAFTS = [
  { field: 'impersonationConfig', successor: 'next.statusPatchAs' },
  { field: 'isStatusSubresource', successor: 'next.statusSubresource' },
] as const;

export function checkDrafts(spec: Spec): Finding[] {
  return DRAFTS.filter(({ field }) => spec[field] !== undefined).map(({ field, successor }) =>
    draftField.at(Path.spec.child(field), `KWOK never reads this draft field; use ${successor}`, {
      fix: draftFix(spec, field),
    }),
  );
}

/** The successors hold for `statusTemplate` alone, which is sent to `status` unless it says otherwise. */
function draftFix({ next, steps, isStatusSubresource }: Spec, field: (typeof DRAFTS)[number]['field']): Fix {
  if (!next?.statusTemplate || next.patches?.length || steps?.length) return [];
  if (field === 'impersonationConfig') return moveTo(NEXT.child('statusPatchAs'));
  return isStatusSubresource && (next.statusSubresource ?? 'status') === 'status' ? remove() : [];
}

/** `what` is missing from `version`. */
export function lacking(what: string, added: KwokVersion, version: KwokVersion): string {
  return `${what} came with KWOK ${added}, and ${version} lacks it`;
}

interface Use {
  readonly field: keyof typeof FIELD_ADDED_IN;
  /** Of the field's parent. */
  readonly path: Path;
  /** Whether the Stage still runs without the field. */
  readonly survives: boolean;
  readonly instead: string;
}

export function* checkRelease(spec: Spec, version: KwokVersion): Iterable<Finding> {
  if (version === LATEST_KWOK) return;
  for (const { field, path, survives, instead } of usesIn(spec, version)) {
    const added = FIELD_ADDED_IN[field];
    if (isAtLeast(version, added)) continue;
    const message = `${lacking(field, added, version)}, so it is dropped; use ${instead}, or upgrade KWOK`;
    yield notInRelease.at(path.child(field), message, { certainty: certainIf(!survives) });
  }
  yield* checkImpersonationIsHeeded(spec, version);
}

function* checkImpersonationIsHeeded(spec: Spec, version: KwokVersion): Iterable<Finding> {
  const { typed } = targetOf(spec.resourceRef);
  const added = TYPED_HEED_FROM.impersonation;
  if (!typed || isAtLeast(version, added)) return;
  const problem = lacking(`impersonation on a ${typed}`, added, version);
  const message = `${problem}, so KWOK writes under its own account; remove this field, or upgrade KWOK`;
  for (const action of actionsOf({ next: spec.next }).filter(isPatchAction)) {
    if (action.body.impersonation?.username)
      yield notInRelease.at(pathOf(action, 'impersonation'), message, { certainty: 'possible' });
  }
}

function* usesIn({ selector, weightFrom, delay, next, steps }: Spec, version: KwokVersion): Iterable<Use> {
  for (const [index, { cel, jq, key }] of selector?.matchExpressions?.entries() ?? []) {
    const use = {
      path: EXPRESSIONS.index(index),
      survives: Boolean(key),
      instead: 'key, operator and values',
    };
    if (cel) yield { ...use, field: 'cel' };
    if (jq) yield { ...use, field: 'jq' };
  }
  if (weightFrom) yield { field: 'weightFrom', path: Path.spec, survives: true, instead: 'weight' };
  if (isAtLeast(version, FIELD_ADDED_IN.weightFrom)) yield* languagesIn(weightFrom, WEIGHT_FROM);
  for (const field of ['durationFrom', 'jitterDurationFrom'] as const) {
    yield* languagesIn(delay?.[field], DELAY.child(field));
  }
  if (next?.patches?.length) {
    const survives = [next.statusTemplate, next.event, next.finalizers, next.delete].some(Boolean);
    yield { field: 'patches', path: NEXT, survives, instead: 'statusTemplate' };
  }
  if (steps?.length) yield { field: 'steps', path: Path.spec, survives: next !== undefined, instead: 'next' };
}

function* languagesIn(from: ValueFrom | undefined, path: Path): Iterable<Use> {
  for (const field of ['cel', 'jq'] as const) {
    if (from?.[field]) yield { field, path, survives: true, instead: 'expressionFrom' };
  }
}
