// The share of runs that an expectation asks for, and whether the share that was found meets it.
import type { Answer, Share, Shares } from './shares.ts';

/** From 0 to 1, with both ends included. */
interface Chance {
  readonly low: number;
  readonly high: number;
  /** For a message: `5%`, `all`. */
  readonly text: string;
}

export const EVERY_RUN: Chance = { low: 1, high: 1, text: 'all' };
const NO_RUN: Chance = { low: 0, high: 0, text: 'none' };

export const CHANCE_FIX = 'write a percentage or a range of them, such as 5% or 90%-100%';

const SHARE = /^(\d+(?:\.(\d+))?) ?%$/;
const RANGE = /^(\d+(?:\.\d+)?) ?%? ?[-–] ?(\d+(?:\.\d+)?) ?%$/;

/** More than the relative error of a sum of chances, and less than any digit that people write. */
const ROUNDING = 1e-11;

/** The fix, if the text is no chance. */
export function parseChance(written: string): Chance | string {
  const text = written.trim();
  const [, share, decimals = ''] = SHARE.exec(text) ?? [];
  const [, from = share, to = share] = RANGE.exec(text) ?? [];
  const [low, high] = [Number(from) / 100, Number(to) / 100];
  if (!(low <= high && high <= 1)) return CHANCE_FIX;
  if (high === 0) return NO_RUN;
  if (low === 1) return EVERY_RUN;
  if (low === 0 && high === 1) return 'any share is in this range, so it cannot fail; narrow it';
  if (share === undefined) return { low: low * (1 - ROUNDING), high: high * (1 + ROUNDING), text };
  // A half rounds up.
  const half = 0.005 / 10 ** decimals.length;
  return { low: (low - half) * (1 - ROUNDING), high: (high + half) * (1 - ROUNDING), text };
}

export function chanceOf(shares: Shares, ...answers: Answer[]): number {
  return answers.reduce((sum, answer) => sum + (shares.get(answer)?.chance ?? 0), 0);
}

/**
 * The runs of which there are too many, however the open ones turn out. For "all" and "none" a single run is too many,
 * even one so unlikely that it rounds away.
 */
export function shareAgainst(shares: Shares, wanted: Chance): Share | undefined {
  if (wanted === EVERY_RUN || chanceOf(shares, true, 'open') < wanted.low) return shares.get(false);
  return wanted === NO_RUN || chanceOf(shares, true) > wanted.high ? shares.get(true) : undefined;
}

/** Whether the share is as wanted, however the open runs turn out. */
export function isMetAnyway(shares: Shares, wanted: Chance): boolean {
  if (wanted === EVERY_RUN || wanted === NO_RUN) return false;
  return chanceOf(shares, true) >= wanted.low && chanceOf(shares, true, 'open') <= wanted.high;
}

/** Such as "71% of runs", with three digits or as many more as show that it is not what was wanted. */
export function amountOf(shares: Shares, { low, high }: Chance): string {
  if (shares.size === 1) return shares.has(true) ? 'every run' : 'no run';
  const percent = (share: number): string => {
    const rounded = [3, 6, 9, 12].map((digits) => Number((share * 100).toPrecision(digits)));
    const telling = rounded.find((shown) => shown / 100 < low || shown / 100 > high);
    return telling === undefined ? `very nearly ${rounded[0] ?? 0}%` : `${telling}%`;
  };
  const [least, most] = [chanceOf(shares, true), chanceOf(shares, true, 'open')];
  if (!shares.has('open')) return `${percent(least)} of runs`;
  return least > high ? `at least ${percent(least)} of runs` : `at most ${percent(most)} of runs`;
}
