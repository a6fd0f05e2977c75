import type { Finding } from '../findings/finding.ts';

/** More than anyone reads; the rest are only counted, so that memory does not grow with the faults. */
const MAX_KEPT = 1000;

export class Tally {
  /** The first findings, in the order in which the rules gave them. */
  readonly kept: Finding[] = [];
  total = 0;

  add(finding: Finding): void {
    if (this.total++ < MAX_KEPT) this.kept.push(finding);
  }
}

export class Verdict {
  /** The write is admitted if there are none. */
  readonly refusals = new Tally();
  /** Refusals that `--warn-only` turned into warnings. */
  readonly waived = new Tally();
  readonly warnings = new Tally();
}
