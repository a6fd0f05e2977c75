// What someone other than KWOK does to the object.
import type { JsonObject } from '../kubernetes/json.ts';
import { Rejection } from '../kubernetes/storage/rejection.ts';
import type { Storage, Written } from '../kubernetes/storage/storage.ts';
import { Unsupported } from '../languages/problem.ts';
import { limitOf, type Limits } from './limits.ts';

/** `at` is in milliseconds from the start. A patch is a merge patch. */
export type UserEvent =
  | { readonly at: number; readonly delete: true }
  | { readonly at: number; readonly patch: JsonObject; readonly subresource?: string | undefined };

/** What is stored after the event, or why that cannot be told. */
export function perform(
  event: UserEvent,
  object: JsonObject,
  { storage, limits, now }: { storage: Storage; limits: Limits; now: number },
): Written | { readonly cause: string } {
  if ('delete' in event) return storage.delete(object, now);
  const { patch: data, subresource = '' } = event;
  try {
    limits.admitPlay();
    return limits.run(() => storage.patch(object, { type: 'merge', subresource, data }, now));
  } catch (error) {
    if (error instanceof Rejection)
      return { cause: `the API server refuses a user's patch: ${error.message}` };
    if (error instanceof Unsupported) return { cause: `a user's patch: ${error.message}` };
    const limit = limitOf(error);
    if (limit) return { cause: `a user's patch: stopped at ${limit}` };
    throw error;
  }
}
