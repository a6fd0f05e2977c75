// A made-up object to play on, and how it is changed to fit a selector.
import { LimitReached } from '../../core/budget.ts';
import { remembered } from '../../core/remembered.ts';
import { printable } from '../../core/wording.ts';
import { type JsonObject, recordAt, stringify, withFields } from '../../kubernetes/json.ts';
import { fill } from '../../kubernetes/storage/defaults.ts';
import { Rejection } from '../../kubernetes/storage/rejection.ts';
import type { Storage } from '../../kubernetes/storage/storage.ts';
import {
  alternativesOf,
  type FieldPath,
  holds,
  joined,
  MAX_PATH_LENGTH,
  MAX_REQUIREMENTS,
  passes,
  type Requirement,
  valuesAt,
} from '../requirements/condition.ts';
import { requirementsOf } from '../requirements/index.ts';
import type { Stage } from '../stage.ts';
import { meet } from './values.ts';

export interface Sample {
  readonly object: JsonObject;
  /** With all that was assumed, as in `a plain Pod with bad-image=true`. */
  readonly description: string;
  /** The description of the built-in sample that it was made from. */
  readonly origin: string;
  readonly assumed: readonly Assumption[];
  /** The Stages that it was made to fit. A built-in sample has none. */
  readonly stages: readonly Stage[];
  readonly storage: Storage;
  /** Nothing is known of its kind, so it may lack fields that every real object has. */
  readonly isEmpty?: boolean;
}

export interface Assumption {
  /** A selector asks for it; a Stage's code reads it; or it is a `status` that no Stage leads to. */
  readonly reason: 'selected' | 'read' | 'status';
  readonly path: FieldPath;
  /** Undefined for a field that was taken away. */
  readonly value: unknown;
  /** As in `bad-image=true` or `spec.type=LoadBalancer`. */
  readonly text: string;
}

const SETTABLE_METADATA = [
  'name',
  'generateName',
  'namespace',
  'labels',
  'annotations',
  'ownerReferences',
  'finalizers',
];

/** Whether whoever creates an object decides this field. */
export function isSettable([top, field]: FieldPath): boolean {
  if (top === 'metadata') return SETTABLE_METADATA.some((name) => name === field);
  return typeof top === 'string' && !['status', 'kind', 'apiVersion'].includes(top);
}

export function isLabelOrAnnotation([top, map, key]: FieldPath): boolean {
  return top === 'metadata' && (map === 'labels' || map === 'annotations') && key !== undefined;
}

/**
 * The sample, changed to meet what the Stages' selectors ask outside `status`; with no assumption added if it does
 * already. Nothing if they contradict each other, or if the API server would not store the result.
 */
export function fit(sample: Sample, stages: readonly Stage[]): Sample | undefined {
  const conditions = stages.map((stage) => requirementsOf(stage).condition);
  for (const requirements of alternativesOf(joined('all', conditions))) {
    const settable = requirements.filter(({ path }) => isSettable(path));
    const fitted = assume(sample, settable, 'selected');
    if (fitted) return { ...fitted, stages: [...new Set([...sample.stages, ...stages])] };
  }
  return undefined;
}

/** The sample, changed to meet all the requirements, if it can be. */
export function assume(
  sample: Sample,
  requirements: readonly Requirement[],
  reason: Assumption['reason'],
): Sample | undefined {
  if (
    requirements.length > MAX_REQUIREMENTS ||
    requirements.some(({ path }) => path.length > MAX_PATH_LENGTH)
  )
    return undefined;
  const { storage, origin } = sample;
  let { object, assumed } = sample;
  let stored = withDefaults(object, storage);
  // The deepest come first, since to set a label also meets the requirement that there be labels.
  for (const requirement of requirements.toSorted((a, b) => b.path.length - a.path.length)) {
    if (!stored || holds(requirement, stored)) continue;
    object = recordAt(meet(object, requirement, storage.resource.schema));
    stored = withDefaults(object, storage);
    assumed = [
      ...assumed.filter((earlier) => isKept(earlier, object)),
      assumption(requirement, object, reason),
    ];
  }
  if (!stored || !holds(joined('all', requirements), stored)) return undefined;
  if (object === sample.object) return sample;
  // A built-in sample can break a rule of its CRD, such as a pattern, and that must not rule out every copy.
  const refusal = refusalOf(object, storage);
  if (refusal !== undefined && refusal !== refusalOf(sample.object, storage)) return undefined;
  return { ...sample, object, assumed, description: describe(origin, assumed) };
}

/** A sample is fitted to many Stages, and each starts from what it would be stored as. */
const storedForms = new WeakMap<JsonObject, JsonObject | undefined>();

/** As it would be stored, but with the zero values that a built-in kind leaves out. Nothing if a field is lost. */
export function withDefaults(object: JsonObject, storage: Storage): JsonObject | undefined {
  return remembered(storedForms, object, () => {
    try {
      const { object: stored, dropped = [] } = storage.create(object, UID, 0);
      return dropped.length === 0 ? fill(stored, object) : undefined;
    } catch (error) {
      if (error instanceof Rejection || error instanceof LimitReached) return undefined;
      throw error;
    }
  });
}

const UID = '00000000-0000-4000-8000-000000000000';

function refusalOf(object: JsonObject, storage: Storage): string | undefined {
  try {
    // An assumed status says no more than the selector did, so it is not held to the rules of a whole one.
    storage.validate(storage.create(withFields(object, { status: undefined }), UID, 0).object, {});
    return undefined;
  } catch (error) {
    if (error instanceof Rejection || error instanceof LimitReached) return error.message;
    throw error;
  }
}

function isKept({ path, value }: Assumption, object: JsonObject): boolean {
  return value === undefined || typeof value === 'object' || valuesAt(object, path).includes(value);
}

function assumption(requirement: Requirement, object: JsonObject, reason: Assumption['reason']): Assumption {
  const { path, negated, ofLength } = requirement;
  const value = valuesAt(object, path).find((found) => passes(requirement, found) !== negated);
  const name = nameOf(path);
  if (value === undefined) return { reason, path, value, text: `no ${name}` };
  if (ofLength) return { reason, path, value, text: `${name} of length ${Object.keys(value ?? '').length}` };
  return {
    reason,
    path,
    value,
    text: typeof value === 'object' ? name : `${name}=${stringify(value).replace(/^"(.+)"$/, '$1')}`,
  };
}

/** A label by its key, and any other field as in `status.conditions[Ready].status`. */
function nameOf(path: FieldPath): string {
  const steps = path.map((step) => {
    if (typeof step !== 'object') return typeof step === 'string' ? `.${step}` : `[${step}]`;
    const [asked = []] = alternativesOf(step.where);
    return `[${asked.flatMap(({ values, negated }) => (negated ? [] : values)).join(', ')}]`;
  });
  if (!isLabelOrAnnotation(path)) return steps.join('').slice(1);
  return `${path[1] === 'labels' ? '' : 'the annotation '}${steps.slice(2).join('').slice(1)}`;
}

function describe(origin: string, assumed: readonly Assumption[]): string {
  const parts = (
    [
      ['selected', ' with '],
      ['read', ', given '],
      ['status', ', assuming '],
    ] as const
  ).map(([wanted, opening]) => {
    const texts = assumed.filter(({ reason }) => reason === wanted).map(({ text }) => text);
    return texts.length > 0 ? `${opening}${printable(texts.join(', '), 200)}` : '';
  });
  return `${origin}${parts.join('')}`;
}
