// The fields of kwok.x-k8s.io/v1alpha1 as of KWOK 0.8. The CRD is KWOK's, so nothing here is described.
import type { z } from 'zod';
import {
  flag,
  integer,
  list,
  object,
  openObject,
  text,
  textMap,
  typeAndMetadata,
} from '../kubernetes/schema/zod.ts';

const expression = object({ expression: text });
const valueFrom = object({ cel: expression, jq: expression, expressionFrom: text });

const requirement = { key: text, operator: text, values: list(text) };
const matchExpression = object({ cel: expression, jq: object(requirement), ...requirement });
const selector = object({
  matchLabels: textMap,
  matchAnnotations: textMap,
  matchExpressions: list(matchExpression),
});

const delay = object({
  durationMilliseconds: integer,
  durationFrom: valueFrom,
  jitterDurationMilliseconds: integer,
  jitterDurationFrom: valueFrom,
});

const impersonation = object({ username: text });
const event = object({ type: text, reason: text, message: text });
const finalizerList = list(object({ value: text }));
const finalizers = object({ add: finalizerList, remove: finalizerList, empty: flag });
const apply = object({ subresource: text, template: text, type: text, impersonation });
const patch = object({ subresource: text, root: text, template: text, type: text, impersonation });

const step = object({ event, finalizers, delete: flag, patch, apply });
const next = object({
  event,
  finalizers,
  delete: flag,
  patches: list(patch),
  statusTemplate: text,
  statusSubresource: text,
  statusPatchAs: impersonation,
});

const spec = object({
  resourceRef: object({ apiGroup: text, kind: text }),
  selector,
  weight: integer,
  weightFrom: valueFrom,
  delay,
  next,
  steps: list(step),
  immediateNextStage: flag,
  // Drafts that KWOK never released, listed so that they can be refused.
  impersonationConfig: openObject({}),
  isStatusSubresource: flag,
});

export const schema = object({ ...typeAndMetadata, spec, status: openObject({}) });

export type Stage = z.infer<typeof schema>;
export type Spec = z.infer<typeof spec>;
export type Selector = z.infer<typeof selector>;
export type MatchExpression = z.infer<typeof matchExpression>;
export type ValueFrom = z.infer<typeof valueFrom>;
export type Delay = z.infer<typeof delay>;
export type Next = z.infer<typeof next>;
export type Step = z.infer<typeof step>;
export type Patch = z.infer<typeof patch>;
export type StageEvent = z.infer<typeof event>;
export type Finalizers = z.infer<typeof finalizers>;
export type Impersonation = z.infer<typeof impersonation>;
