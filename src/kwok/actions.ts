// A Stage says what it does in `steps`, or in the older `next`. This puts both into one form, as KWOK does.
import { Path } from '../core/path.ts';
import { FIELD_ADDED_IN, isAtLeast, type KwokVersion, LATEST_KWOK, TYPED_HEED_FROM } from './releases.ts';
import type { Finalizers, Next, Patch, Spec, StageEvent, Step } from './stage.ts';
import { type Target, targetOf } from './target.ts';

/** Something sent to the API server from a template. An apply is a patch with no root. */
interface PatchBody {
  readonly type: 'patch' | 'apply';
  readonly body: Patch;
  /** Written as `statusTemplate` and its siblings, in which case `path` is that of `next`. */
  readonly shorthand?: boolean;
}

type ActionBody =
  | PatchBody
  | { readonly type: 'event'; readonly body: StageEvent }
  | { readonly type: 'finalizers'; readonly body: Finalizers }
  | { readonly type: 'delete'; readonly body: true };

export type Action = ActionBody & {
  readonly path: Path;
  /** What makes KWOK pass over this action, if anything does. */
  readonly ignoredFor: 'steps' | 'patches' | 'delete' | undefined;
};

export type PatchAction = Action & PatchBody;

export const NEXT = Path.spec.child('next');
const STEPS = Path.spec.child('steps');

const SHORTHAND_FIELDS: Partial<Record<keyof Patch, string>> = {
  template: 'statusTemplate',
  subresource: 'statusSubresource',
  impersonation: 'statusPatchAs',
};

/** Where the user wrote, or would write, one field of a patch or an apply. */
export function pathOf({ path, shorthand }: PatchAction, field: keyof Patch): Path {
  return path.child(shorthand ? (SHORTHAND_FIELDS[field] ?? 'statusTemplate') : field);
}

/** The field that a finding about the whole action points at. */
export function fieldOf(action: Action): Path {
  return isPatchAction(action) && action.shorthand ? pathOf(action, 'template') : action.path;
}

export function isPatchAction(action: Action): action is PatchAction {
  return action.type === 'patch' || action.type === 'apply';
}

/**
 * Every action that is written down, those that run in the order in which they do. An older KWOK drops
 * what it lacks, and so reads the older form beside it.
 */
export function actionsOf({ resourceRef, next, steps = [] }: Spec, version = LATEST_KWOK): Action[] {
  const known = isAtLeast(version, FIELD_ADDED_IN.steps) || !next ? steps : [];
  const heeded = next && targetOf(resourceRef).typed ? asHeededOnPodsAndNodes(next, version) : next;
  return [
    ...fromSteps(known),
    ...(heeded ? fromNext(heeded, known.length > 0 ? 'steps' : undefined, version) : []),
  ];
}

/** The controllers of Pods and Nodes took up some fields later than that of the other kinds. */
function asHeededOnPodsAndNodes(next: Next, version: KwokVersion): Next {
  if (isAtLeast(version, TYPED_HEED_FROM.impersonation)) return next;
  return {
    ...next,
    statusSubresource: isAtLeast(version, TYPED_HEED_FROM.statusSubresource)
      ? next.statusSubresource
      : 'status',
    statusPatchAs: undefined,
    patches: next.patches?.map((patch) => ({ ...patch, impersonation: undefined })),
  };
}

function* fromSteps(steps: Step[]): Iterable<Action> {
  let ignoredFor: 'delete' | undefined;
  for (const [index, step] of steps.entries()) {
    const path = STEPS.index(index);
    if (step.event)
      yield { type: 'event', body: step.event, path: path.child('event'), ignoredFor: undefined };
    if (changesAny(step.finalizers)) {
      yield { type: 'finalizers', body: step.finalizers, path: path.child('finalizers'), ignoredFor };
    }
    if (step.delete && !ignoredFor) {
      yield { type: 'delete', body: true, path: path.child('delete'), ignoredFor };
      ignoredFor = 'delete';
    }
    if (step.patch) yield { type: 'patch', body: step.patch, path: path.child('patch'), ignoredFor };
    if (step.apply) yield { type: 'apply', body: step.apply, path: path.child('apply'), ignoredFor };
  }
}

function* fromNext(next: Next, ignoredFor: 'steps' | undefined, version: KwokVersion): Iterable<Action> {
  const { event, finalizers, statusTemplate: template } = next;
  const patches = isAtLeast(version, FIELD_ADDED_IN.patches) || !template ? (next.patches ?? []) : [];
  // Before 0.8, the delete ran in place of the patches.
  const skippedFor = ignoredFor ?? (next.delete && !isAtLeast(version, '0.8') ? 'delete' : undefined);
  if (event) yield { type: 'event', body: event, path: NEXT.child('event'), ignoredFor };
  if (changesAny(finalizers))
    yield { type: 'finalizers', body: finalizers, path: NEXT.child('finalizers'), ignoredFor };
  for (const [index, body] of patches.entries()) {
    yield { type: 'patch', body, path: NEXT.child('patches').index(index), ignoredFor: skippedFor };
  }
  if (template) {
    const { statusSubresource: subresource = 'status', statusPatchAs: impersonation } = next;
    yield {
      type: 'patch',
      body: { subresource, root: 'status', template, impersonation },
      shorthand: true,
      path: NEXT,
      ignoredFor: ignoredFor ?? (patches.length > 0 ? 'patches' : skippedFor),
    };
  }
  if (next.delete) yield { type: 'delete', body: true, path: NEXT.child('delete'), ignoredFor };
}

function changesAny(finalizers: Finalizers | undefined): finalizers is Finalizers {
  return [finalizers?.add?.length, finalizers?.remove?.length, finalizers?.empty].some(Boolean);
}

/** The type that KWOK uses when none is given. */
export function implicitType(action: PatchBody['type'], { typed }: Target): string {
  if (action === 'apply') return 'apply';
  return typed ? 'strategic' : 'merge';
}
