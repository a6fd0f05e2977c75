// The findings that take a whole lifecycle to see. Those of one match or one play are made where they happen.
import { softened } from '../findings/finding.ts';
import { Path } from '../findings/path.ts';
import { series } from '../text/phrases.ts';
import { printable, quote } from '../text/printable.ts';
import type { Lifecycle, Play, Run, State } from './lifecycle.ts';
import { hotLoop, terminating } from './rules.ts';
import type { StageFinding } from './stage.ts';
import type { Storage } from './storage/storage.ts';

const MAX_IN_A_ROW = 20;
const SELECTOR = Path.spec.child('selector');
const FIX = 'give it a delay, or a selector that stops matching';

export function* hotLoops({ states, cycles }: Lifecycle): Iterable<StageFinding> {
  const endless = new Set<State>();
  for (const state of states.toReversed()) {
    const { end = 'loop', transitions } = state;
    if (end === 'loop' && transitions.every(({ to }) => endless.has(to))) endless.add(state);
  }
  const about = ({ stage }: Play, from: State, message: string): StageFinding => {
    const finding = hotLoop.at(SELECTOR, message);
    return { stage, finding: endless.has(from) ? finding : softened(finding) };
  };

  const hot = cycles.filter(({ plays }) => plays.every(hasNoDelay));
  for (const { from, plays } of hot) {
    const names = [...new Set(plays.map(({ stage }) => printable(stage.name)))];
    const what =
      names.length === 1 ? 'it plays again and again' : `${series(names.slice(0, 8), 'and')} play in a cycle`;
    if (plays[0]) yield about(plays[0], from, `${what} with no delay, as fast as KWOK can write; ${FIX}`);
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

/** It points at the Stage that added the finalizer, or else at the last one that played. */
export function* leftTerminating(run: Run, storage: Storage): Iterable<StageFinding> {
  if (run.last.end !== 'terminating') return;
  const steps = run.steps().map(({ transition }) => transition);
  const stages = steps.flatMap(({ play }) => play?.stage ?? []);
  const last = stages.at(-1);
  const finalizers = storage.finalizersOf(run.last.object);
  for (const name of finalizers.slice(0, 10)) {
    const message = `the object is left terminating: no Stage removes the finalizer ${quote(name)}`;
    const added = [...new Set(stages)].flatMap((stage) =>
      stage.actions
        .filter(
          (action) => action.type === 'finalizers' && action.body.add?.some(({ value }) => value === name),
        )
        .map(({ path }) => ({ stage, finding: terminating.at(path.child('add'), message) })),
    );
    const path = last ? Path.spec : Path.root.child('metadata').child('finalizers');
    yield added[0] ?? { stage: last, finding: terminating.at(path, message) };
  }
  // A Pod that came terminating may be waiting for something other than these Stages.
  if (finalizers.length > 0 || steps.every(({ play }) => play)) return;
  const message =
    'the Pod is left terminating: no Stage deletes it; add one that selects on .metadata.deletionTimestamp';
  yield { stage: last, finding: terminating.at(last ? Path.spec : Path.root.child('metadata'), message) };
}
