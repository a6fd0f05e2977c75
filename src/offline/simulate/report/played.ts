// What the reports are made from.
import type { Run } from '../../../simulator/lifecycle.ts';
import type { Sample } from '../../../simulator/samples/sample.ts';
import type { Result } from '../../../simulator/simulation.ts';
import type { Unmet } from '../expectations.ts';
import type { Given } from '../inputs.ts';

/** What became of one object. */
export interface Played extends Result, Pick<Given, 'live'> {
  readonly heading: string;
  readonly sample?: Sample | undefined;
  readonly runs: readonly (Run & { readonly unmet: readonly Unmet[] })[];
  /** With `--explain`. */
  readonly isExplained: boolean;
}

export interface NeverPlayed {
  readonly stage: string;
  readonly why: string;
  /** Its kind, if no object was of that kind. */
  readonly otherKind?: string | undefined;
}

export interface Totals {
  readonly stages: number;
  readonly objects: number;
  readonly runs: number;
  readonly unknown: number;
  /** Runs that ended otherwise than `--expect` says. */
  readonly unexpected: number;
  readonly unplayed: readonly NeverPlayed[];
}
