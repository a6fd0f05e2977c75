import type { z } from 'zod';
import { Path } from '../../core/path.ts';
import {
  flag,
  list,
  object,
  oneOf,
  SELECTOR_OPERATORS,
  text,
  textMap,
  timestamp,
  typeAndMetadata,
} from '../../kubernetes/schema/zod.ts';

export const ACTION_NAME = Path.spec.child('actionName');
export const SELECTION = Path.spec.child('podSelection');
export const NAMED_PODS = SELECTION.child('podContainerNamesList');
export const SELECTOR = SELECTION.child('podContainerSelector');
export const STATUSES = Path.status.child('hookStatuses');

export const SELECTION_TYPES = ['NamesList', 'Selector'];
export const ERROR_TYPES = ['Timeout', 'Error'];

const labelSelector = object({
  matchLabels: textMap.describe('Labels that a pod must have, all of them.'),
  matchExpressions: list(
    object({
      key: text.describe('A label key.'),
      operator: oneOf(SELECTOR_OPERATORS).describe('In, NotIn, Exists or DoesNotExist.'),
      values: list(text).describe('At least one for In and NotIn, and none otherwise.'),
    }),
  ).describe('Requirements that a pod must meet, all of them.'),
}).describe('Selects pods by label. The default, {}, selects every pod in the namespace.');

const podSelection = object({
  type: oneOf(SELECTION_TYPES).describe(
    'NamesList or Selector, after the member that is set. It is filled in for you.',
  ),
  podContainerNamesList: list(
    object({
      podName: text.describe("The name of a pod in the hook's namespace. Required."),
      containerNames: list(text).describe('Containers of that pod. If absent, all of them.'),
    }),
  ).describe('Pods and their containers, by name.'),
  podContainerSelector: object({
    podSelector: labelSelector,
    containerList: list(text).describe('Containers of the selected pods. If absent, all of them.'),
  }).describe('Pods by label, and their containers by name.'),
}).describe(
  'Where the action runs: exactly one of podContainerNamesList and podContainerSelector. Required.',
);

const hookStatus = object({
  podName: text.describe('The pod in which the action ran. Required.'),
  containerName: text.describe('The container in which the action ran. Required.'),
  timestamp: timestamp.describe('When the action started.'),
  succeed: flag.describe('Whether the action succeeded. Absent until that is known.'),
  error: object({
    errorType: oneOf(ERROR_TYPES).describe('Timeout or Error. Required.'),
    message: text.describe('What went wrong, for people. Cut to 1,024 bytes.'),
    reason: text.describe('What went wrong, for programs. Cut to 1,024 bytes.'),
    timestamp: timestamp.describe('When it went wrong.'),
  }).describe('The last error, if there was one.'),
});

export const schema = object({
  ...typeAndMetadata,
  spec: object({
    actionName: text.describe('The name of a HookAction in the same namespace. Required.'),
    podSelection,
  }).describe('What to run, and where.'),
  status: object({
    hookStatuses: list(hookStatus).describe('One entry for each container.'),
  }).describe('How the action went, as its controller reports it.'),
}).describe(
  'An ExecutionHook asks for a HookAction to be run in the containers that it selects. stagedoor only validates it: a controller of your own must run it, and write its status.',
);

export type ExecutionHook = z.infer<typeof schema>;
export type PodSelection = z.infer<typeof podSelection>;
export type LabelSelector = z.infer<typeof labelSelector>;
export type HookStatus = z.infer<typeof hookStatus>;
