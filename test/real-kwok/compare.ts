// Plays one row on KWOK and in the simulator, and says where they, or the row's recording, differ.
import { agrees, objectOf, outcomeOf, simulatedRuns, trialOutcomeOf } from '../behaviour/outcomes.ts';
import { stagesOf } from '../behaviour/rows.ts';
import { MAX_PLAYS, type Observed, UNTIL } from './observer.ts';
import type { Oracle } from './oracle.ts';

interface Comparison {
  /** The fields of the row that are recorded: the object as it was stored, and what came of it. */
  recording: { object?: object; expect: { end: string; played: string[] } };
  differences: string[];
}

/** A busy machine can pause KWOK for long enough to look finished, so a difference counts only after a slower play. */
export async function compare(oracle: Oracle, row, copies = 1): Promise<Comparison> {
  const options = { crd: row.crd, events: row.events, deleteWhenSettled: row.delete, copies };
  const attempt = async (quiet?: number) => {
    const observed = await oracle.play(stagesOf(row), objectOf(row), { ...options, quiet });
    const stored = observed[0].states[0]?.object ?? observed[0].final;
    const object = { ...stored, metadata: { ...stored.metadata, managedFields: undefined } };
    const runs = await simulatedRuns({ ...row, object });
    const { outcome, differences } = judge(row, observed, runs.map(asFarAsAwaited));
    return { recording: { ...(row.object && { object }), expect: outcome }, differences };
  };
  const first = await attempt();
  return first.differences.length > 0 ? attempt(4_500) : first;
}

/** The oracle does not wait for a play with a long delay, such as a heartbeat's. */
function asFarAsAwaited(run) {
  const late = run.plays.findIndex(({ delay }) => delay.min > UNTIL);
  return late < 0 ? run : { ...run, plays: run.plays.slice(0, late), end: 'settled', isCut: true };
}

function judge(row, observed: Observed[], runs) {
  // To the simulator a crash is one more failure.
  const real = observed.map((run) => (run.end === 'crashed' ? { ...run, end: 'failed' } : run));
  const simulated = runs.map((run) => ({ ...outcomeOf(row, run), ...(run.isCut && { final: undefined }) }));
  const recordable = real.map((run) => (row.sample ? trialOutcomeOf(row, run) : outcomeOf(row, run)));
  const differences = [];
  const stray = real.find(
    (run) => !simulated.some((outcome) => agrees(certainPartOf(row, run, runs), outcome)),
  );
  if (stray) {
    const outcome = outcomeOf(row, stray);
    differences.push(`KWOK:      ${describe(outcome, simulated[0])} ${lastError(stray)}`);
    for (const [index, one] of simulated.entries())
      differences.push(`simulator: ${describe(one, outcome)} ${runs[index].cause ?? ''}`);
  }
  // Where there is a draw, KWOK need not take the branch that was recorded.
  const recorded = row.expect?.end && runs.length === 1 ? row.expect : undefined;
  if (recorded && !agrees(recorded, recordable[0]))
    differences.push(
      `KWOK:      ${describe(recordable[0], recorded)} ${lastError(real[0])}`,
      `recorded:  ${describe(recorded, recordable[0])}`,
    );
  return { outcome: recordable[0], differences };
}

/** What the simulator must have too. */
function certainPartOf(row, run: Observed, simulatedRuns) {
  const { end, played, final } = outcomeOf(row, run);
  // Where in a loop the deletion falls is a matter of timing.
  if (row.delete && run.plays.length >= MAX_PLAYS) return { end };
  // Of the paths that draws can take to one state, the simulator reports only the likeliest.
  const known = simulatedRuns.flatMap(({ plays }) => plays.map(({ stage }) => stage));
  const isOneOfMany = simulatedRuns.length > 1 && played.every((stage) => known.includes(stage));
  return isOneOfMany ? { end, final } : { end, played, final };
}

const lastError = ({ errors }: Observed) => errors.at(-1)?.split('\n')[0] ?? '';

/** Of the last state, it shows only the fields that the other outcome does not share. */
function describe({ end, played = [], final }, other): string {
  const shared = new Set(fieldsOf(other.final));
  const own = other.final ? fieldsOf(final).filter((field) => !shared.has(field)) : [];
  return [`${end} after [${played.join(', ')}]`, ...own.slice(0, 8)].join('; ');
}

function fieldsOf(value, path = ''): string[] {
  if (!value) return [];
  if (typeof value !== 'object') return [`${path} = ${JSON.stringify(value)}`];
  return Object.entries(value).flatMap(([key, member]) => fieldsOf(member, `${path}.${key}`));
}
