// The core that the webhook, `check` and `audit` share: read, default, run the rules, ratchet, apply the policy.
import { Budget, BudgetExceeded, spend, withBudget } from '../core/budget.ts';
import type { Finding } from '../core/finding.ts';
import type { ClusterFacts, FactsLookup, FactSource } from '../kubernetes/facts.ts';
import { applyDefaults } from './defaults.ts';
import { pastLimit, REVIEW_ALLOWANCE } from './limits.ts';
import type { Policy } from './policy.ts';
import { Ratchet } from './ratcheting.ts';
import { read, type Reading } from './read.ts';
import { Verdict } from './verdict.ts';
import { reaches, type Write } from './write.ts';

/** One fact leads to the next: discovery, KWOK's account, its permissions. This leaves a round to spare. */
const MAX_ROUNDS = 5;

/** The budget's steps for making and filing a finding, without wording it. */
const STEPS_PER_FINDING = 8;

/** Judges within one review's budget; past it, the verdict says so. With `facts`, the cluster's rules run too. */
export function judge(write: Write, policy: Policy, facts?: ClusterFacts): Verdict {
  try {
    return new Judgment(write, policy, new Budget(REVIEW_ALLOWANCE)).verdict(facts);
  } catch (error) {
    return overBudget(error, write, policy);
  }
}

/** `judge`, waiting for the facts that the rules ask for. It checks no author's permissions. */
export async function judgeInCluster(write: Write, policy: Policy, source: FactSource): Promise<Verdict> {
  try {
    return await new Judgment(write, policy, new Budget(REVIEW_ALLOWANCE)).verdictIn(source);
  } catch (error) {
    return overBudget(error, write, policy);
  }
}

function overBudget(error: unknown, write: Write, policy: Policy): Verdict {
  if (error instanceof BudgetExceeded) return pastLimit(write, policy, error.message);
  throw error;
}

/** One write's objects, each read once however often the rules run. Past its budget it throws `BudgetExceeded`. */
export class Judgment {
  readonly #current: Reading;
  #stored: Reading | undefined;

  /** A `reading` of the write's object is taken over, and gets the defaults. */
  constructor(
    private readonly write: Write,
    private readonly policy: Policy,
    private readonly budget: Budget,
    reading?: Reading,
  ) {
    this.#current = withBudget(budget, () => this.#defaulted(reading ?? read(write.kind, write.object)));
  }

  verdict(facts?: ClusterFacts): Verdict {
    const { write } = this;
    const verdict = new Verdict(this.policy, write);
    let ratchet: Ratchet | undefined;
    // Most updates have nothing to refuse, and so never pay for judging the stored object.
    const isStored = (finding: Finding): boolean =>
      (ratchet ??= this.#ratchet(verdict, facts))?.excuses(finding) ?? false;
    return this.#round(() => {
      for (const finding of this.#findings(this.#current, facts)) {
        if (reaches(write, finding.path)) verdict.add(finding, isStored);
      }
      return verdict;
    });
  }

  async verdictIn(source: FactSource): Promise<Verdict> {
    const lookup = source.lookUp();
    // The cluster's own rules are cheap and want most of the facts, so the others seldom run twice.
    await untilSettled(lookup, () =>
      this.#round(() => {
        for (const finding of this.#clusterFindings(this.#current, lookup.facts)) charge(finding);
      }),
    );
    const settle = (): Promise<Verdict> => untilSettled(lookup, () => this.verdict(lookup.facts));
    const verdict = await settle();
    return verdict.refusals.total > 0 && (await lookup.recheck?.()) ? settle() : verdict;
  }

  /** Each round has all that reading left, so that the verdict does not depend on which facts were cached. */
  #round<Result>(work: () => Result): Result {
    return withBudget(this.budget.copy(), work);
  }

  /** A file or a stored object may not have been through /mutate, and is judged as if it had. */
  #defaulted(reading: Reading): Reading {
    applyDefaults(this.write.kind, reading.value, this.policy);
    return reading;
  }

  #storedReading(): Reading | undefined {
    const { kind, oldObject } = this.write;
    return (this.#stored ??= oldObject && this.#defaulted(read(kind, oldObject)));
  }

  #ratchet(verdict: Verdict, facts: ClusterFacts | undefined): Ratchet | undefined {
    const stored = this.#storedReading();
    if (!stored) return undefined;
    const ratchet = new Ratchet(stored.value, this.#current.value);
    for (const finding of this.#findings(stored, facts)) {
      if (verdict.levelOf(finding) === 'deny') ratchet.remember(finding);
    }
    return ratchet;
  }

  /** They come one at a time, since there may be very many. */
  *#findings(reading: Reading, facts: ClusterFacts | undefined): Iterable<Finding> {
    const { kind, crds } = this.write;
    for (const finding of reading.typeFindings()) yield charge(finding);
    for (const finding of kind.check(reading.value, this.policy, { facts, crds })) {
      if (!reading.isBlanked(charge(finding).path)) yield finding;
    }
    for (const finding of facts ? this.#clusterFindings(reading, facts) : []) {
      if (!reading.isBlanked(charge(finding).path)) yield finding;
    }
  }

  #clusterFindings(reading: Reading, facts: ClusterFacts): Iterable<Finding> {
    const old = (): unknown => (reading === this.#current ? this.#storedReading()?.value : undefined);
    return this.write.kind.cluster.check?.(reading.value, { facts, settings: this.policy, old }) ?? [];
  }
}

function charge(finding: Finding): Finding {
  spend(STEPS_PER_FINDING);
  return finding;
}

/** Repeats `work` for as long as it misses facts that then arrive. */
async function untilSettled<Result>(lookup: FactsLookup, work: () => Result): Promise<Result> {
  let result = work();
  for (let round = 1; round < MAX_ROUNDS && (await lookup.learnMore()); round++) result = work();
  return result;
}
