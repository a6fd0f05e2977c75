import pLimit from 'p-limit';
import * as z from 'zod';
import type { Account } from '../../kubernetes/facts.ts';
import type { AccessReview, Subject } from '../../kubernetes/permission.ts';
import { apiVersionOf } from '../../kubernetes/schema/resource.ts';
import type { Cluster } from '../cluster.ts';
import { ClusterError } from '../errors.ts';
import { collectionOf, collectionPath } from '../paths.ts';

export const REVIEWS = {
  group: 'authorization.k8s.io',
  version: 'v1',
  kind: 'SubjectAccessReview',
  resource: 'subjectaccessreviews',
};

const API_VERSION = apiVersionOf(REVIEWS);
const PATH = collectionPath(collectionOf(REVIEWS));

/** Across all writes: a burst of hooks that each name many pods must not open a connection for every pod. */
const AT_ONCE = 32;

const answer = z.object({
  status: z.object({
    allowed: z.boolean(),
    denied: z.boolean().optional(),
    evaluationError: z.string().optional(),
  }),
});

/** Every call is a new SubjectAccessReview: no answer is kept. */
export function accessReview(cluster: Cluster): AccessReview {
  const limit = pLimit(AT_ONCE);
  return async (subject, resourceAttributes, timeoutMs) => {
    const spec = { ...subject, resourceAttributes };
    const review = { apiVersion: API_VERSION, kind: REVIEWS.kind, spec };
    const deadline = performance.now() + timeoutMs;
    const reply = await limit(() => {
      const left = Math.round(deadline - performance.now());
      if (left <= 0) throw new ClusterError(0, 'timed out behind other calls to the API server');
      return cluster.request({ method: 'POST', path: PATH, body: review, timeoutMs: left });
    });
    const status = answer.safeParse(reply).data?.status;
    if (!status) throw new ClusterError(0, 'the answer is no SubjectAccessReview');
    // An authorizer that could not be reached has not said no.
    if (!status.allowed && !status.denied && status.evaluationError) {
      throw new ClusterError(0, `an authorizer failed: ${status.evaluationError}`);
    }
    return status.allowed;
  };
}

/** A ServiceAccount, as the API server authenticates it. */
export function subjectOf({ namespace, name }: Account): Subject {
  return {
    user: `system:serviceaccount:${namespace}:${name}`,
    groups: ['system:serviceaccounts', `system:serviceaccounts:${namespace}`, 'system:authenticated'],
  };
}
