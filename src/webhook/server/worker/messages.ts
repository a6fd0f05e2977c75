// What the server and its worker process say to each other. Each message gets one reply.
import type { Assessment, Phase } from '../../../admission/assess.ts';
import type { Policy } from '../../../admission/policy.ts';
import type { Answer, Query } from './remote-facts.ts';

/** To assess a review for a phase, or to compare its Stage with a list of others. */
export type Job = ({ readonly phase: Phase } | { readonly stages: Uint8Array }) & {
  /** The body of the review. */
  readonly chunks: readonly Uint8Array[];
  readonly policy: Policy;
};

export type ToWorker =
  | { readonly type: 'job'; readonly job: Job; readonly hasFacts: boolean }
  | { readonly type: 'answers'; readonly answers: readonly Answer[] };

export type FromWorker =
  | { readonly type: 'queries'; readonly queries: readonly Query[] }
  | { readonly type: 'done'; readonly result: Assessment }
  | {
      readonly type: 'rejected';
      readonly statusCode: number;
      readonly message: string;
      readonly detail?: string | undefined;
    };

/**
 * V8 copies a message by recursion, which a deeply nested schema would overflow on either side. It does not descend
 * into an object that it has copied already, so the message's parts are sent ahead of it, the deepest first.
 */
export function pack<Message extends object>(message: Message): { parts: object[]; message: Message } {
  const parts = new Set<object>([message]);
  for (const part of parts) {
    const members: Iterable<unknown> = part instanceof Map ? part.values() : Object.values(part);
    for (const member of members) {
      if (typeof member === 'object' && member !== null && !ArrayBuffer.isView(member)) parts.add(member);
    }
  }
  return { parts: [...parts].reverse(), message };
}
