// The fields of kwok.x-k8s.io/v1alpha1 as of KWOK 0.8. The CRD is KWOK's; the descriptions are for editors.
import type { z } from 'zod';
import { Path } from '../core/path.ts';
import {
  flag,
  integer,
  list,
  object,
  oneOf,
  openObject,
  refused,
  SELECTOR_OPERATORS,
  text,
  textMap,
  typeAndMetadata,
} from '../kubernetes/schema/zod.ts';

export const RESOURCE_REF = Path.spec.child('resourceRef');
export const API_GROUP = RESOURCE_REF.child('apiGroup');
export const KIND = RESOURCE_REF.child('kind');
export const SELECTOR = Path.spec.child('selector');
export const EXPRESSIONS = SELECTOR.child('matchExpressions');
export const WEIGHT_FROM = Path.spec.child('weightFrom');
export const DELAY = Path.spec.child('delay');

export const EVENT_TYPES = ['Normal', 'Warning'];
export const PATCH_TYPES = ['json', 'merge', 'strategic'] as const;
export const APPLY_TYPES = ['apply', 'merge', 'strategic'];

const valueFrom = object({
  cel: object({ expression: text.describe('CEL, in which self is the object.') }).describe(
    'Works the value out in CEL. Needs KWOK 0.7.',
  ),
  jq: object({ expression: text.describe('A jq query, whose input is the object.') }).describe(
    'Works the value out in jq. Needs KWOK 0.7.',
  ),
  expressionFrom: text.describe('A jq query: the older form of jq.expression, which every release reads.'),
});

const requirement = {
  key: text.describe('A jq query, such as .status.phase. If it fails or gives null, it has no result.'),
  operator: oneOf(SELECTOR_OPERATORS).describe('How the results of key are tested.'),
  values: list(text).describe('What In and NotIn compare with. A number in the object needs "| tostring".'),
};

const matchExpression = object({
  cel: object({
    expression: text.describe(
      'CEL that gives a bool, in which self is the object. An error fails the whole match.',
    ),
  }).describe('A test in CEL, which runs after all the other tests. Needs KWOK 0.7.'),
  jq: object(requirement).describe('A test in jq. Before KWOK 0.7, write its fields one level up.'),
  ...requirement,
});

const selector = object({
  matchLabels: textMap.describe('Labels that the object must have, all of them.'),
  matchAnnotations: textMap.describe('Annotations that the object must have, all of them.'),
  matchExpressions: list(matchExpression).describe('Tests that the object must pass, all of them.'),
}).describe('Which objects the Stage plays on. {} matches all of the kind; with no selector, none matches.');

const delay = object({
  durationMilliseconds: integer.describe('The wait; with jitter, the shortest wait.'),
  durationFrom: valueFrom.describe('Takes the wait from the object, as a string such as "5s" or a time.'),
  jitterDurationMilliseconds: integer.describe('The longest wait. It is an upper bound, not an addition.'),
  jitterDurationFrom: valueFrom.describe('Takes the longest wait from the object, as durationFrom does.'),
}).describe('How long KWOK waits between the match and the play.');

const impersonation = object({
  username: text.describe('The user to act as. KWOK needs the permission to impersonate them.'),
}).describe('Sends the write as another user.');

const event = object({
  type: oneOf(EVENT_TYPES).describe('KWOK drops an event of any other type.'),
  reason: text.describe('One word for programs, such as Started.'),
  message: text.describe('A sentence for people. It is not a template.'),
}).describe('Records an Event about the object.');

const finalizerList = list(object({ value: text.describe('A finalizer, such as example.com/cleanup.') }));
const finalizers = object({
  add: finalizerList.describe('Finalizers to add. An object that is being deleted takes no new one.'),
  remove: finalizerList.describe('Finalizers to take off.'),
  empty: flag.describe('Takes off every finalizer, those of other controllers too.'),
}).describe("Changes the object's finalizers.");

const deletion = flag.describe('Deletes the object, with no grace period. Its finalizers still hold it.');

const apply = object({
  subresource: text.describe('The subresource to write, such as status. The other object must then exist.'),
  template: text.describe('A Go template that prints the other object as YAML, with apiVersion and kind.'),
  type: oneOf(APPLY_TYPES).describe('How an existing object is updated. The default is a server-side apply.'),
  impersonation,
}).describe('Creates another object, or updates it if it exists.');

const patch = object({
  subresource: text.describe('Where the patch is sent. Most kinds take their status only at status.'),
  root: text.describe("The field that the template's output goes under, such as status."),
  template: text.describe(
    'A Go template that prints the patch as YAML. Its dot is the object as it was matched.',
  ),
  type: oneOf(PATCH_TYPES).describe(
    'The default is strategic for Pods and Nodes, and merge for other kinds.',
  ),
  impersonation,
}).describe('Patches the object.');

const step = object({ event, finalizers, delete: deletion, patch, apply });
const next = object({
  event,
  finalizers,
  delete: deletion,
  patches: list(patch).describe('Patches, sent in order. They hide statusTemplate. Needs KWOK 0.6.'),
  statusTemplate: text.describe('A Go template that prints, as YAML, the fields to set under status.'),
  statusSubresource: text.describe(
    'Where statusTemplate is sent: status by default, or "" for the object itself.',
  ),
  statusPatchAs: impersonation.describe('Sends statusTemplate as another user.'),
}).describe('What a play does, in the form that every release reads. It is ignored if there are steps.');

const spec = object({
  resourceRef: object({
    apiGroup: text.describe("The kind's whole apiVersion, such as v1 or apps/v1."),
    kind: text.describe('The kind, such as Pod. Required.'),
  }).describe('The kind of object that the Stage plays on. Required.'),
  selector,
  weight: integer.describe(
    'Its share of the draw when several Stages match. 0, the default, loses to any more.',
  ),
  weightFrom: valueFrom.describe(
    'Takes the weight from the object, and falls back on weight. Needs KWOK 0.6.',
  ),
  delay,
  next,
  steps: list(step).describe(
    'What a play does, in order. Each sees the object as it was matched. Needs KWOK 0.8.',
  ),
  immediateNextStage: flag.describe('Matches again right after a patch, without waiting to see it stored.'),
  // Drafts that KWOK never released.
  impersonationConfig: refused(openObject({})),
  isStatusSubresource: refused(flag),
}).describe('Which objects to change, when, and how.');

export const schema = object({
  ...typeAndMetadata,
  spec,
  status: openObject({}).describe('Not for a file: applying one does not write it.'),
}).describe('A Stage is one step in the lifecycle that KWOK plays on the objects of a kind.');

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
