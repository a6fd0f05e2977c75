// Builds AdmissionReviews, and plays the API server against the core with no server between.
import { randomUUID } from 'node:crypto';
import { admit as admitReview } from '../../src/admission/admit.ts';
import { assess } from '../../src/admission/assess.ts';
import { defaultsPatch } from '../../src/admission/defaults.ts';
import { judge } from '../../src/admission/judge.ts';
import { type Policy, STANDARD_POLICY } from '../../src/admission/policy.ts';
import { parsePolicy } from '../../src/admission/policy-file.ts';
import { encodePatch, judged, patched } from '../../src/admission/response.ts';
import { readReview, writeOf } from '../../src/admission/review.ts';
import { summarize } from '../../src/admission/summary.ts';
import { knownIds } from '../../src/offline/catalogue/index.ts';

export const policyFrom = (text: string) => parsePolicy(text, knownIds());

export interface WriteOptions {
  /** Makes it an update. */
  oldObject?: object;
  subResource?: string;
  policy?: Partial<Policy>;
}

export function review(object, { oldObject, subResource }: WriteOptions = {}) {
  const [version, group = ''] = object.apiVersion.split('/').reverse();
  const request = {
    uid: randomUUID(),
    kind: { group, version, kind: object.kind },
    operation: oldObject ? 'UPDATE' : 'CREATE',
    namespace: typeof object.metadata?.namespace === 'string' ? object.metadata.namespace : undefined,
    userInfo: { username: 'admin', groups: ['system:masters'] },
    ...{ subResource, object, oldObject },
  };
  return { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request };
}

/** The handler in this process, with no comparison of Stages. `context` may have an `allowance` too. */
export function admit(phase: 'mutate' | 'validate', request, context) {
  const lookupOf = (facts) => facts && { facts, learnMore: async () => false };
  const assessHere = (facts) => assess(phase, request, { ...context, lookup: lookupOf(facts) });
  return admitReview(
    { assess: assessHere, compare: async () => ({ request }), timeLeft: () => Infinity },
    context,
  );
}

/** The handler's two phases without a cluster, for tests that want the verdict itself and no promise. */
export function decide(phase: 'mutate' | 'validate', object: object, options: WriteOptions = {}) {
  const read = readReview(JSON.parse(JSON.stringify(review(object, options))));
  if ('problem' in read) throw new Error(read.problem);
  const [write, policy] = [writeOf(read.request)!, { ...STANDARD_POLICY, ...options.policy }];
  if (phase === 'mutate' && !write.kind.judgedWhenMutating) {
    return { response: patched(read.request, encodePatch(defaultsPatch(write, policy))) };
  }
  const verdict = judge(write, policy);
  return { response: judged(read.request, summarize(verdict)), verdict };
}

/** Each finding as `deny|waive|warn <field> <rule id>`. */
export function findingsOf(object: object, options: WriteOptions = {}): string[] {
  const { refusals, waived, warnings } = decide('validate', object, options).verdict!;
  return Object.entries({ deny: refusals, waive: waived, warn: warnings }).flatMap(([outcome, { kept }]) =>
    kept.map(({ path, rule }) => `${outcome} ${path} ${rule.id}`),
  );
}

export function operationsIn({ patch }: { patch?: string }): { op: string; path: string; value: unknown }[] {
  return patch ? JSON.parse(Buffer.from(patch, 'base64').toString()) : [];
}

/** The defaults, by JSON Pointer. */
export function defaultsOf(object: object, options: WriteOptions = {}) {
  const operations = operationsIn(decide('mutate', object, options).response);
  return Object.fromEntries(operations.map(({ path, value }) => [path, value]));
}

/** Applies a response's patch as strictly as the API server does: a missing parent is an error. */
export function applyPatch(object: object, response: { patch?: string }) {
  const result = JSON.parse(JSON.stringify(object));
  for (const { op, path, value } of operationsIn(response)) {
    const keys = path.split('/').slice(1);
    const parent = keys.slice(0, -1).reduce((inner, key) => inner?.[key], result);
    if (op !== 'add' || parent?.constructor !== Object) throw new Error(`cannot ${op} ${path}`);
    parent[keys.at(-1)!] = value;
  }
  return result;
}
