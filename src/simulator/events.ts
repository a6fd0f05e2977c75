// What someone other than KWOK does to the object.
import type { JsonObject } from '../kubernetes/json.ts';

/** `at` is in milliseconds from the start. A patch is a merge patch. */
export type UserEvent =
  | { readonly at: number; readonly delete: true }
  | { readonly at: number; readonly patch: JsonObject; readonly subresource?: string | undefined };
