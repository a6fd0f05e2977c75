// Whether the author of a write holds the permissions that a controller would use on their behalf.
import { spend } from '../core/budget.ts';
import { declaredRules, type Finding } from '../core/finding.ts';
import { Path, type Segment } from '../core/path.ts';
import { remembered } from '../core/remembered.ts';
import { messageOf, printable, quote } from '../core/wording.ts';
import type { RequiredPermission } from '../kinds/kind.ts';
import type { ClusterFacts } from '../kubernetes/facts.ts';
import {
  type AccessReview,
  describePermission,
  EVERYTHING,
  keyOf,
  type Permission,
} from '../kubernetes/permission.ts';
import type { Policy } from './policy.ts';
import { type Request, subjectOf } from './review.ts';
import { summarizeFindings, type Summary } from './summary.ts';
import { keeps, type Write } from './write.ts';

/** Past this many pods or users, only the permission for all of them will do. */
export const MAX_NAMED_REVIEWS = 32;

/** For one write, the reviews of wider permissions included. */
const MAX_REVIEWS = 34;

/** For all the access reviews of a write, unless its caller has less time left. */
const DEADLINE_MS = 3000;

/** A required permission as plain data, since the worker may list it for the server to ask about. */
interface Member extends Omit<RequiredPermission, 'rule' | 'path'> {
  readonly ruleId: string;
  readonly segments: readonly Segment[];
}

/** The permissions that one wider permission includes. A write has at most three such groups. */
export interface PermissionGroup {
  /** Each once, and no more than can be reviewed one by one. */
  readonly members: [Member, ...Member[]];
  /** Of all members, whether kept or not. */
  readonly names: Set<string>;
}

export interface Authorization {
  /** A finding for each missing permission; or, with `error`, one to say that we could not tell. */
  readonly summary: Summary;
  readonly error?: unknown;
}

type Holds = (permission: Permission) => Promise<boolean>;

export function requiredPermissions(
  write: Write,
  value: unknown,
  policy: Policy,
  facts: ClusterFacts,
): PermissionGroup[] {
  const { kind, namespace = '', toStatus } = write;
  const { author } = kind.cluster;
  if (!author || toStatus || keeps(write, author.field)) return [];
  const groups: PermissionGroup[] = [];
  for (const required of author.needs(value, namespace, { facts, settings: policy })) {
    spend(2);
    if (policy.rules.get(required.rule.id) !== 'off') addTo(groups, required);
  }
  return groups;
}

function addTo(groups: PermissionGroup[], required: RequiredPermission): void {
  const { permission, wider } = required;
  const { namespace, name: bareName = keyOf(permission) } = permission;
  const name = namespace === wider.namespace ? bareName : `${namespace ?? ''}/${bareName}`;
  const group = groups.find(
    ({ members: [first] }) => first.wider === wider || keyOf(first.wider) === keyOf(wider),
  );
  if (!group) groups.push({ members: [memberOf(required)], names: new Set([name]) });
  else if (!group.names.has(name) && group.names.add(name).size <= MAX_NAMED_REVIEWS)
    group.members.push(memberOf(required));
}

function memberOf({ rule, path, ...rest }: RequiredPermission): Member {
  return { ...rest, ruleId: rule.id, segments: path.segments() };
}

function findingAt({ ruleId, segments }: Member, message: string): Finding {
  const rule = declaredRules().get(ruleId);
  if (!rule) throw new Error(`there is no rule ${ruleId}`);
  return rule.at(Path.root.along(segments), message);
}

/** Asks the cluster's authorizer, and never rejects. The policy applies to what is missing; ratcheting does not. */
export async function authorize(
  request: Request,
  groups: readonly PermissionGroup[],
  policy: Policy,
  review: AccessReview,
  timeLeft: number,
): Promise<Authorization> {
  const subject = subjectOf(request);
  const who = subject.user === '' ? 'a request with no userInfo.username' : `user ${quote(subject.user)}`;
  const deadline = performance.now() + Math.min(DEADLINE_MS, timeLeft);
  const holds: Holds = async (permission) =>
    subject.user !== '' && review(subject, permission, Math.max(1, Math.round(deadline - performance.now())));
  try {
    return { summary: summarizeFindings(await findMissing(groups, who, holds), policy) };
  } catch (error) {
    const reason = printable(messageOf(error), 300);
    const unanswered = largestOfEachRule(groups).map((first) => {
      const question = `whether ${who} holds ${describePermission(first.permission)}`;
      return findingAt(first, `could not learn ${question} (${reason}); retry in a moment`);
    });
    return { summary: summarizeFindings(unanswered, policy), error };
  }
}

async function findMissing(groups: readonly PermissionGroup[], who: string, ask: Holds): Promise<Finding[]> {
  const answers = new Map<string, Promise<boolean>>();
  const holds: Holds = (permission) => remembered(answers, keyOf(permission), () => ask(permission));
  const open = countNames(groups) > 1 ? await notHeldWidely(groups, holds) : groups;
  const [count, limit] = [countNames(open), Math.min(MAX_NAMED_REVIEWS, MAX_REVIEWS - answers.size)];
  if (count > limit) {
    const reason = `needed because ${count} names are too many to review one by one`;
    const fix = `ask for that permission, or name ${count - limit} fewer`;
    return largestOfEachRule(open).map((first) =>
      findingAt(first, `${who} lacks ${describePermission(first.wider)}, ${reason}; ${fix}`),
    );
  }
  const named = open.flatMap(({ members }) => members);
  const missing = await notHeld(named, ({ permission }) => holds(permission));
  return missing.map((member) => findingAt(member, `${who} lacks ${describeMissing(member)}`));
}

/** One review of a wider permission usually settles its group, and one for a cluster admin settles them all. */
async function notHeldWidely(groups: readonly PermissionGroup[], holds: Holds): Promise<PermissionGroup[]> {
  const hasWidest = groups.some(({ members }) => keyOf(members[0].wider) === keyOf(EVERYTHING));
  if (hasWidest && (await holds(EVERYTHING))) return [];
  return notHeld(groups, ({ members }) => holds(members[0].wider));
}

/** The first member of each such group. A policy may lower one rule, which must not excuse another's permissions. */
function largestOfEachRule(groups: readonly PermissionGroup[]): Member[] {
  const firsts = groups.toSorted((a, b) => b.names.size - a.names.size).map(({ members }) => members[0]);
  return firsts.filter((first) => first === firsts.find(({ ruleId }) => ruleId === first.ruleId));
}

function describeMissing({ permission, because, otherwise }: Member): string {
  const reason = because ? `, needed because ${because}` : '';
  const how = permission.namespace ? '' : ' through a ClusterRoleBinding';
  const fix = `ask for that permission${how}${otherwise ? `, or ${otherwise}` : ''}`;
  return `${describePermission(permission)}${reason}; ${fix}`;
}

function countNames(groups: readonly PermissionGroup[]): number {
  return groups.reduce((count, { names }) => count + names.size, 0);
}

async function notHeld<Item>(
  items: readonly Item[],
  isHeld: (item: Item) => Promise<boolean>,
): Promise<Item[]> {
  const held = await Promise.all(items.map(isHeld));
  return items.filter((_, index) => !held[index]);
}
