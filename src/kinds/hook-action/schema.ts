import type { z } from 'zod';
import {
  integer,
  list,
  object,
  openObject,
  refused,
  text,
  typeAndMetadata,
} from '../../kubernetes/schema/zod.ts';

// Listed so that they reach the webhook and are explained; a CRD would silently prune them otherwise.
const unsupported = refused(openObject({})).describe('Not supported, and refused: use exec.');

const action = object({
  exec: object({
    command: list(text).describe(
      'The program and its arguments. No shell runs it: for shell syntax, write [sh, -c, "..."]. Required.',
    ),
  }).describe('A command to run in each selected container. Required.'),
  httpGet: unsupported,
  tcpSocket: unsupported,
}).describe('What a hook does in each container. Required.');

export const schema = object({
  ...typeAndMetadata,
  action,
  timeoutSeconds: integer.describe(
    'When retries of a failed action stop. If absent or 0, it is retried until the hook is deleted.',
  ),
}).describe(
  'A HookAction is a command that ExecutionHooks in its namespace ask to have run in containers. stagedoor only validates it: a controller of your own must run it.',
);

export type HookAction = z.infer<typeof schema>;
export type Action = z.infer<typeof action>;
