import type { Outcome } from '../outcome.ts';

/** All that is kept of a run. */
export class Summary {
  checked = 0;
  skipped = 0;
  errors = 0;
  warnings = 0;
  /** Findings that are counted above but were too many to list. */
  unlisted = 0;
  readonly failures: string[] = [];
  readonly notes: string[] = [];

  add(outcome: Outcome): void {
    switch (outcome.is) {
      case 'finding':
        this[outcome.remark.level === 'error' ? 'errors' : 'warnings']++;
        break;
      case 'checked':
        this.checked++;
        this.errors += outcome.unlisted.errors;
        this.warnings += outcome.unlisted.warnings;
        this.unlisted += outcome.unlisted.errors + outcome.unlisted.warnings;
        break;
      case 'skipped':
        this.skipped++;
        break;
      case 'failure':
        this.failures.push(outcome.message);
        break;
      case 'note':
        this.notes.push(outcome.message);
    }
  }
}
