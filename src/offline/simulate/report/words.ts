// How the text report and the diagram put chances, delays and ends.
import { printable } from '../../../core/wording.ts';
import { listAt } from '../../../kubernetes/json.ts';
import type { State, Transition } from '../../../simulator/lifecycle.ts';

/** Never rounded to 0% or 100%, unless it is. */
export function percentage(chance: number): string {
  if (chance > 0.999 && chance < 1 - 1e-9) return '>99.9%';
  return chance < 1e-4 ? '<0.01%' : `${Number((chance * 100).toPrecision(chance < 0.01 ? 1 : 3))}%`;
}

/** As Go writes one, less its zeros: `200ms`, `1.5s`, `1h30m`. */
export function duration(milliseconds: number): string {
  if (milliseconds > 0 && milliseconds < 1000) return `${Number(milliseconds.toPrecision(3))}ms`;
  const whole = Math.round(milliseconds);
  const parts = {
    h: Math.floor(whole / 3_600_000),
    m: Math.floor(whole / 60_000) % 60,
    s: (whole % 60_000) / 1000,
  };
  const used = Object.entries(parts).filter(([, amount]) => amount > 0);
  return used.map(([unit, amount]) => `${amount}${unit}`).join('') || '0s';
}

/** The time since the state before. A play that was waiting already then has less than its delay left. */
export function waitText({ wait, play }: Transition): string {
  const jitter = play ? play.delay.max - play.delay.min : 0;
  if (jitter > 0) return `+${duration(wait)} to ${duration(wait + jitter)}`;
  return wait > 0 ? `+${duration(wait)}` : '0s';
}

/** What follows the name of an end, if anything does. */
export function endDetail({ end, cause, backTo, cutAfter = 0, object }: State): string | undefined {
  if (end === 'stopped') return cause ?? 'by --plays';
  if (end === 'loop') {
    const next = backTo?.transitions.map(({ play }) => printable(play?.stage.name ?? '')).slice(0, 3);
    return next
      ? `back to ${next.join(' or ')}`
      : `still changing after ${cutAfter.toLocaleString('en')} plays`;
  }
  if (end !== 'terminating') return cause && printable(cause, 300);
  const finalizers = ['metadata', 'spec'].flatMap((part) => listAt(object, part, 'finalizers'));
  return finalizers.length > 0 ? `held by ${printable(finalizers.join(', '), 200)}` : 'no Stage deletes it';
}
