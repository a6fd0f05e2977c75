// What `check` and `audit` find out, one piece at a time, so that no report has to hold it all.
import type { Verdict } from '../admission/verdict.ts';
import type { Write } from '../admission/write.ts';
import type { Finding } from '../findings/finding.ts';
import { valueAt } from '../schema/value.ts';

/** The webhook's engine, with or without the rules that ask a cluster. */
export type Judge = (write: Write) => Verdict | Promise<Verdict>;

export type Outcome =
  | { readonly is: 'finding'; readonly remark: Remark }
  /** One object of our kinds. It follows its findings, of which it counts those too many to list. */
  | { readonly is: 'checked'; readonly unlisted: { readonly errors: number; readonly warnings: number } }
  /** One document of another kind. */
  | { readonly is: 'skipped' }
  /** A failure is something that could not be checked; a note is only worth knowing. */
  | { readonly is: 'failure' | 'note'; readonly message: string };

/** A finding as it is reported. */
export interface Remark {
  readonly level: 'error' | 'warning';
  readonly finding: Finding;
  /** Absent where a document could not be read. */
  readonly object?: Identity | undefined;
  /** Absent for an object in a cluster. */
  readonly location?: Location | undefined;
}

export interface Identity {
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
}

export interface Location {
  readonly file: string;
  /** Both start at 1. Columns count UTF-16 units, as editors and SARIF do. */
  readonly line: number;
  readonly column: number;
  /** The line, up to the column and from it on. */
  readonly before: string;
  readonly after: string;
}

export function identityOf(object: unknown, kind: string): Identity {
  const metadata = valueAt(object, 'metadata');
  return { kind, namespace: textAt(metadata, 'namespace'), name: textAt(metadata, 'name') };
}

export function textAt(object: unknown, field: string): string | undefined {
  const value = valueAt(object, field);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function remarksOf({ refusals, warnings }: Verdict, object: Identity | undefined): Remark[] {
  return [
    ...refusals.kept.map((finding): Remark => ({ level: 'error', finding, object })),
    ...warnings.kept.map((finding): Remark => ({ level: 'warning', finding, object })),
  ];
}

export function checked({ refusals, warnings }: Verdict): Outcome {
  const errors = refusals.total - refusals.kept.length;
  return { is: 'checked', unlisted: { errors, warnings: warnings.total - warnings.kept.length } };
}
