// What the formats of a report share.
import type { Identity } from '../../admission/write.ts';
import { printableName } from '../../core/names.ts';
import { printable } from '../../core/wording.ts';
import { stringify } from '../../kubernetes/json.ts';
import type { Outcome, ReportedFinding } from '../outcome.ts';

/** A report is its opening, each finding as it comes, and its closing. */
export interface Format {
  readonly opening: string;
  finding(reported: ReportedFinding, isFirst: boolean): string;
  closing(summary: Summary): string;
}

/** The counts and notices of a report. Findings are not kept. */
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
    switch (outcome.type) {
      case 'finding':
        this[outcome.level === 'error' ? 'errors' : 'warnings']++;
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

/** `Stage pod-ready`, `ExecutionHook db/freeze`. */
export function nameOf({ kind, namespace, name = '' }: Identity): string {
  const parts = namespace === undefined ? [name] : [namespace, name];
  return `${printable(kind)} ${parts.map(printableName).join('/')}`;
}

/** The field and the message. Without a file to point into, a finding in code gives its place in that code. */
export function sentenceOf({ finding, location }: Pick<ReportedFinding, 'finding' | 'location'>): string {
  const place = location ? undefined : finding.position;
  return [finding.path.toString(), place && `${place.line}:${place.column}`, finding.message]
    .filter(Boolean)
    .join(': ');
}

/** JSON that is safe on a terminal. `JSON.stringify` leaves C1 controls and the marks that reorder text raw. */
export function jsonText(value: object): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return stringify(value).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (raw) => raw.replace(/[^]/g, escape));
}

/** One item of a JSON list, on a line of its own. */
export function jsonItem(item: object, isFirst: boolean): string {
  return `${isFirst ? '' : ','}\n${jsonText(item)}`;
}
