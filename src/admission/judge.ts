// The core that the webhook, `check` and `audit` share: read, default, run the rules, ratchet, apply the policy.
import { Budget, BudgetExceeded, spend, withBudget } from '../core/budget.ts';
import type { Finding } from '../core/finding.ts';
import type { ClusterFacts, FactsLookup, FactSource } from '../kubernetes/facts.ts';
import { applyDefaults } from './defaults.ts';
import { pastLimit, REVIEW_ALLOWANCE } from './limits.ts';
import type { Policy } from './policy.ts';
import { Ratchet } from './ratcheting.ts';
import { type ParsedObject, read } from './read.ts';
import { Verdict } from './verdict.ts';
import { reaches, type Write } from './write.ts';

/** Facts are learnt one round at a time: discovery, a schema, KWOK's account, its permissions. The rest are spare. */
export const MAX_ROUNDS = 6;

/** The budget's steps for making and filing a finding, without wording it. */
const STEPS_PER_FINDING = 8;

/** Judges within one review's budget; past it, the verdict says so. */
export function judge(write: Write, policy: Policy): Verdict {
  try {
    return new Judgment(write, policy, new Budget(REVIEW_ALLOWANCE)).verdict();
  } catch (error) {
    return overBudget(error, write, policy);
  }
}

/** `judge` with the cluster's rules too, waiting for the facts that they ask for. It checks no author's permissions. */
export async function judgeInCluster(write: Write, policy: Policy, source: FactSource): Promise<Verdict> {
  try {
    return await new Judgment(write, policy, new Budget(REVIEW_ALLOWANCE)).verdictIn(source.lookUp());
  } catch (error) {
    return overBudget(error, write, policy);
  }
}

function overBudget(error: unknown, write: Write, policy: Policy): Verdict {
  if (error instanceof BudgetExceeded) return pastLimit(write, policy, error.message);
  throw error;
}

/** One write's objects, each parsed once however often the rules run. Past its budget it throws `BudgetExceeded`. */
export class Judgment {
  private readonly current: ParsedObject;
  private stored: ParsedObject | undefined;

  /** A caller that has parsed the write's object passes it as `parsed`. The defaults are then written into it. */
  constructor(
    private readonly write: Write,
    private readonly policy: Policy,
    private readonly budget: Budget,
    parsed?: ParsedObject,
  ) {
    this.current = withBudget(budget, () => this.defaulted(parsed ?? read(write.kind, write.object)));
  }

  verdict(facts?: ClusterFacts): Verdict {
    const verdict = new Verdict(this.policy, this.write);
    let ratchet: Ratchet | undefined;
    // Most updates have nothing to refuse, and so never pay for judging the stored object.
    const isStored = (finding: Finding): boolean =>
      (ratchet ??= this.ratchet(verdict, facts))?.excuses(finding) ?? false;
    return this.round(() => {
      for (const found of this.findings(this.current, facts)) {
        const finding = this.write.amend ? this.write.amend(found) : found;
        if (finding && reaches(this.write, finding.path)) verdict.add(finding, isStored);
      }
      return verdict;
    });
  }

  async verdictIn(lookup: FactsLookup): Promise<Verdict> {
    // The cluster's own rules are cheap and ask for most of the facts. Running them first spares the others a rerun.
    await untilSettled(lookup, () =>
      this.round(() => {
        for (const finding of this.clusterFindings(this.current, lookup.facts)) charge(finding);
      }),
    );
    return untilSettled(lookup, () => this.verdict(lookup.facts));
  }

  /** Each round restarts from the budget left after parsing, so that cached facts do not change the verdict. */
  private round<Result>(work: () => Result): Result {
    return withBudget(this.budget.copy(), work);
  }

  /** A file or a stored object may not have been through /mutate, and is judged as if it had. */
  private defaulted(parsed: ParsedObject): ParsedObject {
    applyDefaults(this.write.kind, parsed.value, this.policy);
    return parsed;
  }

  private parseStored(): ParsedObject | undefined {
    const { kind, oldObject } = this.write;
    return (this.stored ??= oldObject && this.defaulted(read(kind, oldObject)));
  }

  private ratchet(verdict: Verdict, facts: ClusterFacts | undefined): Ratchet | undefined {
    const stored = this.parseStored();
    if (!stored) return undefined;
    const ratchet = new Ratchet(stored.value, this.current.value);
    for (const finding of this.findings(stored, facts)) {
      if (verdict.levelOf(finding) === 'deny') ratchet.remember(finding);
    }
    return ratchet;
  }

  /** A generator, since an object may have very many findings. */
  private *findings(parsed: ParsedObject, facts: ClusterFacts | undefined): Iterable<Finding> {
    const { kind, crds } = this.write;
    for (const finding of parsed.typeFindings()) yield charge(finding);
    for (const finding of kind.check(parsed.value, this.policy, { facts, crds })) {
      if (!parsed.isBlanked(charge(finding).path)) yield finding;
    }
    for (const finding of parsed === this.current ? this.updateFindings() : []) yield charge(finding);
    for (const finding of facts ? this.clusterFindings(parsed, facts) : []) {
      if (!parsed.isBlanked(charge(finding).path)) yield finding;
    }
  }

  private updateFindings(): Iterable<Finding> {
    const { kind, toStatus } = this.write;
    const stored = kind.checkUpdate && !toStatus ? this.parseStored() : undefined;
    return (stored && kind.checkUpdate?.(this.current.value, stored.value)) ?? [];
  }

  private clusterFindings(parsed: ParsedObject, facts: ClusterFacts): Iterable<Finding> {
    const old = (): unknown => (parsed === this.current ? this.parseStored()?.value : undefined);
    return this.write.kind.cluster.check?.(parsed.value, { facts, settings: this.policy, old }) ?? [];
  }
}

function charge(finding: Finding): Finding {
  spend(STEPS_PER_FINDING);
  return finding;
}

/** Repeats `work` until the facts that it asked for have all been fetched. */
export async function untilSettled<Result>(lookup: FactsLookup, work: () => Result): Promise<Result> {
  let result = work();
  for (let round = 1; round < MAX_ROUNDS && (await lookup.learnMore()); round++) result = work();
  return result;
}
