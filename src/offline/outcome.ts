// What `check`, `audit` and `simulate` find out, one piece at a time, so that no report has to hold it all.
import type { Tally, Verdict } from '../admission/verdict.ts';
import { type Identity, metadataText } from '../admission/write.ts';
import type { Finding } from '../core/finding.ts';
import { type Location, placeOf } from './input/source.ts';

export type Outcome =
  | ReportedFinding
  /** One object of our kinds. It follows its findings, and counts those that were too many to list. */
  | { readonly type: 'checked'; readonly unlisted: { readonly errors: number; readonly warnings: number } }
  /** One document that is not judged. */
  | { readonly type: 'skipped' }
  | Notice;

export interface ReportedFinding {
  readonly type: 'finding';
  readonly level: 'error' | 'warning';
  readonly finding: Finding;
  /** Absent where a document could not be read. */
  readonly object?: Identity | undefined;
  /** Absent for an object in a cluster. */
  readonly location?: Location | undefined;
}

/** A failure is something that could not be checked; a note is only worth knowing. */
export interface Notice {
  readonly type: 'failure' | 'note';
  readonly message: string;
}

export function noticeAt(location: Location, type: Notice['type'], message: string): Notice {
  return { type, message: `${placeOf(location)}: ${message}` };
}

export function identityOf(object: unknown, kind: string): Identity {
  return { kind, namespace: metadataText(object, 'namespace'), name: metadataText(object, 'name') };
}

/** In the order of the file, if there is one to `locate` them in. */
export function reportedFindings(
  { refusals, warnings }: Verdict,
  object: Identity | undefined,
  locate?: (finding: Finding) => Location,
): ReportedFinding[] {
  const at = (level: ReportedFinding['level'], { kept }: Tally): ReportedFinding[] =>
    kept.map((finding) => ({ type: 'finding', level, finding, object, location: locate?.(finding) }));
  return [...at('error', refusals), ...at('warning', warnings)].sort(({ location: a }, { location: b }) =>
    a && b ? a.line - b.line || a.column - b.column : 0,
  );
}

export function checked({ refusals, warnings }: Verdict): Outcome {
  const errors = refusals.total - refusals.kept.length;
  return { type: 'checked', unlisted: { errors, warnings: warnings.total - warnings.kept.length } };
}
