import * as z from 'zod';
import type { AccessReview } from '../../kinds/right.ts';
import type { Cluster } from '../cluster.ts';
import { ClusterError } from '../errors.ts';

const REVIEWS = { apiVersion: 'authorization.k8s.io/v1', resource: 'subjectaccessreviews' };

const answer = z.object({
  status: z.object({
    allowed: z.boolean(),
    denied: z.boolean().optional(),
    evaluationError: z.string().optional(),
  }),
});

/** Every question is a new SubjectAccessReview. */
export function accessReview(cluster: Cluster): AccessReview {
  return async (subject, resourceAttributes, timeoutMs) => {
    const spec = { ...subject, resourceAttributes };
    const review = { apiVersion: REVIEWS.apiVersion, kind: 'SubjectAccessReview', spec };
    const status = answer.safeParse(await cluster.create(REVIEWS, review, { timeoutMs })).data?.status;
    if (!status) throw new ClusterError(0, 'the answer is no SubjectAccessReview');
    // An authorizer that could not be reached has not said no.
    if (!status.allowed && !status.denied && status.evaluationError) {
      throw new ClusterError(0, `an authorizer failed: ${status.evaluationError}`);
    }
    return status.allowed;
  };
}
