import * as z from 'zod';
import type { AccessReview } from '../../kubernetes/permission.ts';
import type { Cluster } from '../cluster.ts';
import { ClusterError } from '../errors.ts';
import { Turns } from './turns.ts';

const REVIEWS = { apiVersion: 'authorization.k8s.io/v1', resource: 'subjectaccessreviews' };

/** Across all writes: a burst of hooks that each name many pods must not open a connection for every pod. */
const AT_ONCE = 32;

const answer = z.object({
  status: z.object({
    allowed: z.boolean(),
    denied: z.boolean().optional(),
    evaluationError: z.string().optional(),
  }),
});

/** Every question is a new SubjectAccessReview. */
export function accessReview(cluster: Cluster): AccessReview {
  const turns = new Turns(AT_ONCE);
  return async (subject, resourceAttributes, timeoutMs) => {
    const spec = { ...subject, resourceAttributes };
    const review = { apiVersion: REVIEWS.apiVersion, kind: 'SubjectAccessReview', spec };
    const reply = await turns.take(timeoutMs, (left) => cluster.create(REVIEWS, review, { timeoutMs: left }));
    const status = answer.safeParse(reply).data?.status;
    if (!status) throw new ClusterError(0, 'the answer is no SubjectAccessReview');
    // An authorizer that could not be reached has not said no.
    if (!status.allowed && !status.denied && status.evaluationError) {
      throw new ClusterError(0, `an authorizer failed: ${status.evaluationError}`);
    }
    return status.allowed;
  };
}
