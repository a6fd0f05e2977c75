// Whether the author of a write holds the rights that a controller would use on their behalf.
import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../findings/finding.ts';
import type { RequiredPermission } from '../kinds/kind.ts';
import {
  type AccessReview,
  describePermission,
  keyOf,
  type Permission,
  type Subject,
} from '../kubernetes/permission.ts';
import { valueAt } from '../schema/value.ts';
import { messageOf } from '../text/phrases.ts';
import { printable, quote } from '../text/printable.ts';
import type { Policy } from './policy.ts';
import { read } from './read.ts';
import type { Request } from './review.ts';
import type { Write } from './write.ts';

/** Past this many pods or users, only the right to all of them will do. There are at most two such rights. */
export const MAX_NAMED_REVIEWS = 32;

/** For all the reviews of a write. The API server gives us 5 s, and our refusal must reach it. */
const DEADLINE_MS = 3000;

export interface AuthorReview {
  /** One for each missing right; or, with `failure`, one to say that we could not tell. */
  readonly findings: readonly Finding[];
  readonly failure?: unknown;
}

type Ask = (permission: Permission) => Promise<boolean>;

export async function reviewAuthor(
  request: Request,
  write: Write,
  policy: Policy,
  review: AccessReview,
): Promise<AuthorReview> {
  const needs = needsOf(write, request.namespace ?? '').filter(
    ({ rule }) => policy.rules.get(rule.id) !== 'off',
  );
  const [first] = needs;
  if (!first) return { findings: [] };
  const subject = subjectOf(request);
  const deadline = performance.now() + DEADLINE_MS;
  const ask: Ask = async (permission) =>
    subject.user !== '' && review(subject, permission, Math.max(1, Math.round(deadline - performance.now())));
  try {
    return { findings: await findMissing(needs, subject, ask) };
  } catch (failure) {
    const question = `whether ${whoIs(subject)} holds ${describePermission(first.permission)}`;
    const message = `could not learn ${question} (${printable(messageOf(failure), 300)}); retry in a moment`;
    return { findings: [first.rule.at(first.path, message)], failure };
  }
}

/** Each right once. The objects are compared as sent, so a change to a field that we don't know counts too. */
function needsOf({ kind, object, oldObject, toStatus }: Write, namespace: string): RequiredPermission[] {
  const { author } = kind.cluster;
  if (!author || toStatus) return [];
  const { field } = author;
  if (oldObject && isDeepStrictEqual(valueAt(object, field), valueAt(oldObject, field))) return [];
  return distinct(author.needs(read(kind, object).value, namespace), ({ permission }) => permission);
}

async function findMissing(needs: RequiredPermission[], subject: Subject, ask: Ask): Promise<Finding[]> {
  const open = needs.length > 1 ? await withoutWidelyHeld(needs, ask) : needs;
  if (open.length > MAX_NAMED_REVIEWS) {
    const reason = `needed because ${open.length} names are too many to review one by one`;
    return distinct(open, ({ wider }) => wider).map(({ rule, path, wider }) =>
      rule.at(
        path,
        `${whoIs(subject)} lacks ${describePermission(wider)}, ${reason}; ask for that right, or name at most ${MAX_NAMED_REVIEWS}`,
      ),
    );
  }
  return (await notHeld(open, ({ permission }) => permission, ask)).map(
    ({ rule, path, permission, otherwise }) => {
      const fix = `ask for that right${otherwise ? `, or ${otherwise}` : ''}`;
      return rule.at(path, `${whoIs(subject)} lacks ${describePermission(permission)}; ${fix}`);
    },
  );
}

async function withoutWidelyHeld(needs: RequiredPermission[], ask: Ask): Promise<RequiredPermission[]> {
  const widerOf = ({ wider }: RequiredPermission): Permission => wider;
  const lacking = new Set((await notHeld(distinct(needs, widerOf), widerOf, ask)).map(widerOf).map(keyOf));
  return needs.filter(({ wider }) => lacking.has(keyOf(wider)));
}

async function notHeld(
  needs: RequiredPermission[],
  rightOf: (need: RequiredPermission) => Permission,
  ask: Ask,
): Promise<RequiredPermission[]> {
  const held = await Promise.all(needs.map((need) => ask(rightOf(need))));
  return needs.filter((_, index) => !held[index]);
}

/** The first need for each right. */
function distinct(
  needs: Iterable<RequiredPermission>,
  rightOf: (need: RequiredPermission) => Permission,
): RequiredPermission[] {
  const byRight = new Map<string, RequiredPermission>();
  for (const need of needs) {
    const key = keyOf(rightOf(need));
    if (!byRight.has(key)) byRight.set(key, need);
  }
  return [...byRight.values()];
}

function subjectOf({ userInfo }: Request): Subject {
  return {
    user: userInfo?.username ?? '',
    groups: userInfo?.groups ?? [],
    uid: userInfo?.uid ?? undefined,
    extra: userInfo?.extra ?? undefined,
  };
}

function whoIs({ user }: Subject): string {
  return user === '' ? 'a request with no userInfo.username' : `user ${quote(user)}`;
}
