// Holds a run of the simulator to one of real KWOK, whether that was recorded or has just been played.
import { isDeepStrictEqual } from 'node:util';
import { simulated } from '../simulator/simulating.ts';
import { nameOf, stagesOf } from './rows.ts';

export const objectOf = (row) => row.object ?? row.sample;

export async function simulatedRuns(row) {
  const object = objectOf(row);
  const { creationTimestamp } = object.metadata;
  const options = {
    ...(creationTimestamp && { now: Date.parse(creationTimestamp) }),
    deleteWhenSettled: row.delete,
    events: row.events,
  };
  return (await simulated([row.crd, ...stagesOf(row)], [object], options)).runs;
}

/** The parts of an object that a Stage can write, without Go's zero values, and with placeholders for what varies. */
function comparable({ metadata = {}, ...rest }) {
  const { labels, annotations, finalizers, spec, status, data } = { ...metadata, ...rest };
  return trimmed({ labels, annotations, finalizers, spec, status, data });
}

const PLACEHOLDERS = {
  '<time>': /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g,
  '<ip>': /\b(10\.\d+\.\d+|127\.0\.1)\.\d+\b/g,
  '<version>': /(?<![\w.])v?0\.\d+\.\d+/g,
  '<uid>': /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/g,
};

function trimmed(value) {
  if (typeof value === 'string' && value)
    return Object.entries(PLACEHOLDERS).reduce((text, [name, pattern]) => text.replace(pattern, name), value);
  // KWOK has a `NodePort` only if it serves the kubelet's API, which it does not for a recording.
  if (value?.kubeletEndpoint) return undefined;
  if (typeof value !== 'object' || value === null) return value || undefined;
  if (Array.isArray(value)) return value.length > 0 ? value.map(trimmed) : undefined;
  const entries = Object.entries(value)
    .map(([key, member]) => [key, trimmed(member)])
    .filter(([, member]) => member !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** How a run ended, as a row records it. A loop has no last state. */
export function outcomeOf({ countsRepeats }, { plays, end, final }) {
  const names = plays.map(({ stage }) => stage);
  const played = names.filter((name, index) => countsRepeats || name !== names[index - 1]);
  return { played, end, ...(end !== 'loop' && end !== 'deleted' && { final: comparable(final) ?? {} }) };
}

/** The same for `trials.jsonl`, which names only a row's own Stages, in the row's order. */
export function trialOutcomeOf(row, { end, plays }) {
  // The recordings do not wait ten minutes for a heartbeat.
  const awaitsHeartbeat = end === 'loop' && plays.at(-1).stage === 'node-heartbeat-with-lease';
  const played = row.stages.map(nameOf).filter((name) => plays.some(({ stage }) => stage === name));
  return { end: awaitsHeartbeat ? 'settled' : end, played };
}

/** Two runs that loop agree as far as the shorter goes. What `wanted` leaves out is not compared. */
export function agrees(wanted, found): boolean {
  const { end, played = found.played, final } = wanted;
  const length = end === 'loop' ? Math.min(played.length, found.played.length) : undefined;
  return (
    end === found.end &&
    isDeepStrictEqual(played.slice(0, length), found.played.slice(0, length)) &&
    (!final || !found.final || isDeepStrictEqual(comparable(final), comparable(found.final)))
  );
}
