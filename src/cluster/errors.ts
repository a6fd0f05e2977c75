import * as z from 'zod';
import { printable } from '../core/wording.ts';

/** The API server's messages name the user, the verb and the object, so they need room. */
const LONGEST_MESSAGE = 1000;

/** A call that failed. Its message is one printable line, and the server's own if there is one. */
export class ClusterError extends Error {
  constructor(
    /** The HTTP status, or 0 when no answer came. */
    readonly status: number,
    message: string,
  ) {
    super(printable(message, LONGEST_MESSAGE));
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ClusterError {
  return error instanceof ClusterError && statuses.includes(error.status);
}

function unless(status: number): (error: unknown) => undefined {
  return (error) => {
    if (!hasStatus(error, status)) throw error;
  };
}

/** For a `catch` on a call about something that need not exist. */
export const unlessMissing = unless(404);

/** For a `catch` on a call that not every caller is allowed to make. */
export const unlessForbidden = unless(403);

const withMessage = z.object({ message: z.string().min(1) });

/** The error for a reply that is no success. A proxy on the way may answer with any text. */
export function refusal(status: number, body: unknown): ClusterError {
  const text = typeof body === 'string' && body.trim() !== '' ? `: ${printable(body.trim(), 200)}` : '';
  const message = withMessage.safeParse(body).data?.message ?? `the API server answered ${status}${text}`;
  if (status !== 401) return new ClusterError(status, message);
  return new ClusterError(
    status,
    `the API server does not accept stagedoor's credentials (${message}); log in again`,
  );
}
