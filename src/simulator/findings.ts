// The findings that take a whole lifecycle to see. Those of one match or one play are made where they happen.
import { asPossible } from '../core/finding.ts';
import { Path } from '../core/path.ts';
import { printable, quote, series } from '../core/wording.ts';
import type { Storage } from '../kubernetes/storage/storage.ts';
import type { Action } from '../kwok/actions.ts';
import { SELECTOR } from '../kwok/stage.ts';
import type { Lifecycle, Play, Run, State } from './lifecycle.ts';
import { hotLoop, terminating } from './rules.ts';
import type { Stage, StageFinding } from './stage.ts';

const MAX_IN_A_ROW = 20;
const FIX = 'give it a delay, or a selector that stops matching';

export function* hotLoops({ states, cycles }: Lifecycle): Iterable<StageFinding> {
  const endless = new Set<State>();
  for (const state of states.toReversed()) {
    const { end = 'loop', loops, transitions } = state;
    if (loops || (end === 'loop' && transitions.every(({ to }) => endless.has(to)))) endless.add(state);
  }
  const about = ({ stage }: Play, from: State, message: string, subject?: string[]): StageFinding => {
    const finding = hotLoop.at(SELECTOR, message, { subject });
    return { stage, finding: endless.has(from) ? finding : asPossible(finding) };
  };

  const hot = cycles.filter(({ plays }) => plays.every(hasNoDelay));
  for (const { from, plays } of hot) {
    const names = [...new Set(plays.map(({ stage }) => printable(stage.name)))];
    const what =
      names.length === 1 ? 'it plays again and again' : `${series(names.slice(0, 8), 'and')} play in a cycle`;
    if (plays[0])
      yield about(plays[0], from, `${what} with no delay, as fast as KWOK can write; ${FIX}`, names);
  }
  if (hot.length > 0) return;

  const streaks = new Map<State, number>();
  for (const from of states) {
    for (const { play, to } of from.transitions) {
      const streak = play && hasNoDelay(play) ? (streaks.get(from) ?? 0) + 1 : 0;
      if (play && streak > MAX_IN_A_ROW) {
        yield about(play, from, `over ${MAX_IN_A_ROW} plays follow one another with no delay; ${FIX}`);
        return;
      }
      streaks.set(to, Math.max(streak, streaks.get(to) ?? 0));
    }
  }
}

function hasNoDelay({ delay }: Play): boolean {
  return delay.max === 0;
}

/** It points at the Stage that added the finalizer, or else at one that deletes, or else at the last that played. */
export function* leftTerminating(
  run: Run,
  storage: Storage,
  stages: readonly Stage[],
): Iterable<StageFinding> {
  if (run.last.end !== 'terminating') return;
  const transitions = run.steps().map(({ transition }) => transition);
  const played = [...new Set(transitions.flatMap(({ play }) => play?.stage ?? []))];
  const about = (message: string, finalizer?: string): StageFinding[] => {
    const adds = (action: Action): boolean =>
      action.type === 'finalizers' && (action.body.add ?? []).some(({ value }) => value === finalizer);
    const places = [
      ...played.flatMap((stage) =>
        stage.actions.filter(adds).map(({ path }) => ({ stage, path: path.child('add') })),
      ),
      ...stages.flatMap((stage) =>
        stage.actions.filter(({ type }) => type === 'delete').map(({ path }) => ({ stage, path })),
      ),
      ...[...played.toReversed(), ...stages].map((stage) => ({ stage, path: Path.spec })),
    ];
    return places
      .slice(0, 1)
      .map(({ stage, path }) => ({ stage, finding: terminating.at(path, message, { subject: finalizer }) }));
  };
  const finalizers = storage.finalizersOf(run.last.object);
  for (const name of finalizers.slice(0, 10))
    yield* about(`the object is left terminating: no Stage removes the finalizer ${quote(name)}`, name);
  // A Pod that came terminating may be waiting for something other than these Stages.
  if (finalizers.length === 0 && transitions.some(({ event }) => event && 'delete' in event))
    yield* about('the Pod is left terminating: with no kubelet, a Stage must match it then and delete it');
}
