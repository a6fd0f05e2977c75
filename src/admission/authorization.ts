// Whether the author of a write holds the permissions that a controller would use on their behalf.
import { spend } from '../core/budget.ts';
import type { Finding } from '../core/finding.ts';
import { messageOf, printable, quote } from '../core/wording.ts';
import type { RequiredPermission } from '../kinds/kind.ts';
import { type AccessReview, describePermission, keyOf, type Permission } from '../kubernetes/permission.ts';
import { valueAt } from '../kubernetes/schema/value.ts';
import type { Policy } from './policy.ts';
import { forbidden, judged, type Response, unavailable } from './response.ts';
import { type Request, subjectOf } from './review.ts';
import type { Verdict } from './verdict.ts';
import { isSameJson, type Write } from './write.ts';

/** Past this many pods or users, only the permission for all of them will do. */
export const MAX_NAMED_REVIEWS = 32;

/** For all the access reviews of a write. The API server gives us 5 s, and our refusal must reach it. */
const DEADLINE_MS = 3000;

/** The permissions that one wider permission includes. A write has at most two such groups. */
export interface PermissionGroup {
  /** Each once, and no more than can be reviewed one by one. */
  readonly members: [RequiredPermission, ...RequiredPermission[]];
  /** Of all members, whether kept or not. */
  readonly names: Set<string>;
}

export interface Authorization {
  /** One for each missing permission; or, with `error`, one to say that we could not tell. */
  readonly findings: readonly Finding[];
  readonly error?: unknown;
}

type Holds = (permission: Permission) => Promise<boolean>;

/** An update is compared as it was sent, so a change to a field that we don't know counts too. */
export function requiredPermissions(write: Write, value: unknown, policy: Policy): PermissionGroup[] {
  const { kind, object, oldObject, namespace = '', toStatus } = write;
  const { author } = kind.cluster;
  if (!author || toStatus) return [];
  if (oldObject && isSameJson(valueAt(object, author.field), valueAt(oldObject, author.field))) return [];
  const groups: PermissionGroup[] = [];
  for (const required of author.needs(value, namespace)) {
    spend(2);
    if (policy.rules.get(required.rule.id) !== 'off') addTo(groups, required);
  }
  return groups;
}

function addTo(groups: PermissionGroup[], required: RequiredPermission): void {
  const { permission, wider } = required;
  const { namespace, name: bareName = '' } = permission;
  const name = namespace === wider.namespace ? bareName : `${namespace ?? ''}/${bareName}`;
  const group = groups.find(
    ({ members: [first] }) => first.wider === wider || keyOf(first.wider) === keyOf(wider),
  );
  if (!group) groups.push({ members: [required], names: new Set([name]) });
  else if (!group.names.has(name) && group.names.add(name).size <= MAX_NAMED_REVIEWS)
    group.members.push(required);
}

/** Asks the cluster's authorizer, and never rejects. */
export async function authorize(
  request: Request,
  groups: PermissionGroup[],
  review: AccessReview,
): Promise<Authorization> {
  const first = groups[0]?.members[0];
  if (!first) return { findings: [] };
  const subject = subjectOf(request);
  const who = subject.user === '' ? 'a request with no userInfo.username' : `user ${quote(subject.user)}`;
  const deadline = performance.now() + DEADLINE_MS;
  const holds: Holds = async (permission) =>
    subject.user !== '' && review(subject, permission, Math.max(1, Math.round(deadline - performance.now())));
  try {
    return { findings: await findMissing(groups, who, holds) };
  } catch (error) {
    const question = `whether ${who} holds ${describePermission(first.permission)}`;
    const message = `could not learn ${question} (${printable(messageOf(error), 300)}); retry in a moment`;
    return { findings: [first.rule.at(first.path, message)], error };
  }
}

async function findMissing(groups: PermissionGroup[], who: string, holds: Holds): Promise<Finding[]> {
  // With several names, one review of the wider permission usually settles them all.
  const open =
    countNames(groups) > 1 ? await notHeld(groups, ({ members }) => holds(members[0].wider)) : groups;
  const count = countNames(open);
  if (count > MAX_NAMED_REVIEWS) {
    const reason = `needed because ${count} names are too many to review one by one`;
    const fix = `ask for that permission, or name at most ${MAX_NAMED_REVIEWS}`;
    return open.map(({ members: [{ rule, path, wider }] }) =>
      rule.at(path, `${who} lacks ${describePermission(wider)}, ${reason}; ${fix}`),
    );
  }
  const named = open.flatMap(({ members }) => members);
  const missing = await notHeld(named, ({ permission }) => holds(permission));
  return missing.map(({ rule, path, permission, otherwise }) => {
    const fix = `ask for that permission${otherwise ? `, or ${otherwise}` : ''}`;
    return rule.at(path, `${who} lacks ${describePermission(permission)}; ${fix}`);
  });
}

function countNames(groups: PermissionGroup[]): number {
  return groups.reduce((count, { names }) => count + names.size, 0);
}

async function notHeld<Item>(items: Item[], isHeld: (item: Item) => Promise<boolean>): Promise<Item[]> {
  const held = await Promise.all(items.map(isHeld));
  return items.filter((_, index) => !held[index]);
}

/** Adds the missing permissions to a verdict, and answers. The policy applies to them; ratcheting does not. */
export function applyAuthorization(
  request: Request,
  verdict: Verdict,
  { findings, error }: Authorization,
): Response {
  const refusals = findings.filter((finding) => verdict.refuses(finding));
  for (const finding of findings) if (!refusals.includes(finding)) verdict.add(finding);
  const response = judged(request, verdict);
  // No retry would get an invalid object in, so its findings are a better answer than a failed access review.
  if (refusals.length === 0 || (error !== undefined && !response.allowed)) return response;
  for (const finding of refusals) verdict.add(finding);
  const refusal =
    error === undefined ? forbidden(request, refusals, response) : unavailable(request, refusals);
  return { ...response, ...refusal };
}
