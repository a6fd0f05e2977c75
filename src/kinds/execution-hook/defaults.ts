import { type Default, defineDefault } from '../default.ts';
import type { Settings } from '../kind.ts';
import {
  type ExecutionHook,
  type HookStatus,
  type PodSelection,
  SELECTION,
  SELECTOR,
  STATUSES,
} from './schema.ts';
import { typeOf } from './selection.ts';

const MAX_ERROR_BYTES = 1024;

const selectionType = defineDefault({
  id: 'execution-hook/selection-type',
  on: true,
  summary: '`podSelection.type`, after the member that is set; corrected when an update switches member.',
});

const emptyPodSelector = defineDefault({
  id: 'execution-hook/pod-selector',
  on: true,
  summary: '`podSelector: {}`, which selects every pod in the namespace, as an absent selector does.',
});

const shortError = defineDefault({
  id: 'execution-hook/error-length',
  on: true,
  summary:
    "A status error's `message` and `reason`, cut to 1,024 bytes; a refusal would lose the whole status.",
});

export function* defaults(hook: ExecutionHook, _: Settings, old?: ExecutionHook): Iterable<Default> {
  if (hook.spec?.podSelection) yield* selectionDefaults(hook.spec.podSelection, old?.spec?.podSelection);
  if (hook.status?.hookStatuses) yield* errorDefaults(hook.status.hookStatuses);
}

function* selectionDefaults(selection: PodSelection, old: PodSelection | undefined): Iterable<Default> {
  const actual = typeOf(selection);
  // We wrote the stored type, so the user's manifest does not hold it and `kubectl apply` leaves it behind.
  const leftBehind = old !== undefined && selection.type === old.type && actual !== typeOf(old);
  if (actual && selection.type !== actual && (!selection.type || leftBehind)) {
    yield selectionType(SELECTION.child('type'), actual);
  }
  if (actual === 'Selector' && !selection.podContainerSelector?.podSelector) {
    yield emptyPodSelector(SELECTOR.child('podSelector'), {});
  }
}

function* errorDefaults(statuses: HookStatus[]): Iterable<Default> {
  for (const [index, { error }] of statuses.entries()) {
    for (const field of ['message', 'reason'] as const) {
      const text = error?.[field];
      if (text === undefined || Buffer.byteLength(text) <= MAX_ERROR_BYTES) continue;
      yield shortError(STATUSES.index(index).child('error').child(field), cut(text));
    }
  }
}

/** The encoder stops before a character that does not fit whole. */
function cut(text: string): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(MAX_ERROR_BYTES)).read);
}
