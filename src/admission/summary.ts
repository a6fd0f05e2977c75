// A verdict as plain data, worded as far as a reply can show it. Unlike a verdict, it can go to another process.
import { describe, type Finding } from '../core/finding.ts';
import { printable } from '../core/wording.ts';
import type { Policy } from './policy.ts';
import { type Tally, Verdict } from './verdict.ts';

/** About a screenful. */
const MAX_LINES = 50;

/** A backstop: rules shorten the values that they quote. */
const MAX_MESSAGE = 1000;

export interface Line {
  readonly field: string;
  readonly message: string;
}

export interface Listing {
  /** Of the first findings. */
  readonly lines: readonly Line[];
  /** One rule id for each finding that the verdict kept. */
  readonly rules: readonly string[];
  readonly total: number;
}

export type Summary = Readonly<Record<'refused' | 'waived' | 'warned', Listing>>;

export function summarize({ refusals, waived, warnings }: Verdict): Summary {
  return { refused: listingOf(refusals), waived: listingOf(waived), warned: listingOf(warnings) };
}

/** For findings that are no part of a write's own verdict, and so have no exemption and no ratcheting. */
export function summarizeFindings(findings: Iterable<Finding>, policy: Policy): Summary {
  const verdict = new Verdict(policy);
  verdict.addAll(findings);
  return summarize(verdict);
}

/** The findings of both, with those of `first` ahead. */
export function combine(first: Summary, second: Summary): Summary {
  const both = (outcome: keyof Summary): Listing => ({
    lines: [...first[outcome].lines, ...second[outcome].lines].slice(0, MAX_LINES),
    rules: [...first[outcome].rules, ...second[outcome].rules],
    total: first[outcome].total + second[outcome].total,
  });
  return { refused: both('refused'), waived: both('waived'), warned: both('warned') };
}

function listingOf({ kept, total }: Tally): Listing {
  return { lines: kept.slice(0, MAX_LINES).map(lineOf), rules: kept.map(({ rule }) => rule.id), total };
}

/** The API server drops a warning that holds a control character. */
function lineOf(finding: Finding): Line {
  return { field: finding.path.toString(), message: printable(describe(finding), MAX_MESSAGE) };
}
