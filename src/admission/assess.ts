// The part of a review that only computes. It runs in the server or in its worker, and gives plain data.
import { type Allowance, Budget, BudgetExceeded, withBudget } from '../core/budget.ts';
import { declaredRules, type Rule } from '../core/finding.ts';
import { Path } from '../core/path.ts';
import { stage } from '../kinds/stage/index.ts';
import type { FactsLookup } from '../kubernetes/facts.ts';
import { notCompared } from '../simulator/compare/rules.ts';
import { type PermissionGroup, requiredPermissions } from './authorization.ts';
import { defaultsPatch } from './defaults.ts';
import { Judgment, untilSettled } from './judge.ts';
import { pastLimit, REVIEW_ALLOWANCE } from './limits.ts';
import type { Policy } from './policy.ts';
import { read } from './read.ts';
import { encodePatch } from './response.ts';
import { type Request, withoutObjects, writeOf } from './review.ts';
import { summarize, type Summary } from './summary.ts';
import type { Verdict } from './verdict.ts';
import { changesOnlyMetadata, keeps, type Write } from './write.ts';

export type Phase = 'mutate' | 'validate';

export interface AssessOptions {
  readonly policy: Policy;
  /** Set with `--cluster`. */
  readonly lookup?: FactsLookup | undefined;
  /** Less than a review's whole allowance, for a caller that will try again with all of it. */
  readonly allowance?: Allowance;
}

export interface Assessment {
  /** Without its objects. */
  readonly request: Request;
  /** The defaults, as the response holds them. */
  readonly patch?: string | undefined;
  readonly summary?: Summary;
  /** What the author must hold. */
  readonly required?: readonly PermissionGroup[];
  /** Set for a Stage that is new or has a new `spec`, and so is to be compared with the cluster's others. */
  readonly comparison?: { readonly warnsIfSkipped: boolean } | undefined;
  readonly isPastLimit?: boolean;
  /** Set where a refusal through our own failure could stop a cluster: a Node, or a change of metadata alone. */
  readonly failsOpen?: boolean;
  /** A bug of ours. */
  readonly error?: unknown;
}

export async function assess(phase: Phase, request: Request, options: AssessOptions): Promise<Assessment> {
  const { policy, allowance = REVIEW_ALLOWANCE } = options;
  const [write, bare] = [writeOf(request), withoutObjects(request)];
  if (!write) return { request: bare };
  const budget = new Budget(allowance);
  const failsOpen = (): boolean => write.kind.failsOpen === true || changesOnlyMetadata(write);
  try {
    // Most kinds are judged only in /validate, since another mutator may run after us.
    if (phase === 'mutate' && !write.kind.judgedWhenMutating)
      return { request: bare, patch: withBudget(budget, () => encodePatch(defaultsPatch(write, policy))) };
    const { summary, required, comparison } = await validate(write, options, budget);
    return { request: bare, summary, required, comparison, failsOpen: failsOpen() };
  } catch (error) {
    if (!(error instanceof BudgetExceeded)) return { request: bare, error, failsOpen: failsOpen() };
    const summary = summarize(pastLimit(write, policy, error.message));
    return { request: bare, summary, isPastLimit: true, failsOpen: failsOpen() };
  }
}

type Validated = Pick<Assessment, 'summary' | 'required' | 'comparison'>;

async function validate(write: Write, { policy, lookup }: AssessOptions, budget: Budget): Promise<Validated> {
  const parsed = withBudget(budget, () => read(write.kind, write.object));
  // Permissions are listed before the defaults are applied, since the object may be stored without them.
  const listRequired = ({ facts }: FactsLookup): PermissionGroup[] =>
    withBudget(budget.copy(), () => requiredPermissions(write, parsed.value, policy, facts));
  const required = lookup ? await untilSettled(lookup, () => listRequired(lookup)) : [];
  const judgment = new Judgment(write, policy, budget, parsed);
  const verdict = lookup ? await judgment.verdictIn(lookup) : judgment.verdict();
  // Messages are worded only now, and only those that may be shown.
  return {
    summary: withBudget(budget, () => summarize(verdict)),
    required,
    comparison: lookup && comparisonOf(write, verdict),
  };
}

function comparisonOf(write: Write, verdict: Verdict): Assessment['comparison'] {
  if (write.kind !== stage || write.toStatus || keeps(write, 'spec')) return undefined;
  const isShown = (rule: Rule): boolean =>
    verdict.levelOf(rule.at(Path.spec, '', { certainty: 'possible' })) !== 'off';
  const isWanted = (rule: Rule): boolean =>
    rule.id.startsWith('simulate/') && rule !== notCompared && isShown(rule);
  return [...declaredRules().values()].some(isWanted) ? { warnsIfSkipped: isShown(notCompared) } : undefined;
}
