// What a play did, in a few words and with what matters most first.
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../../core/record.ts';
import { counted, printable } from '../../../core/wording.ts';
import {
  at,
  changedKeys,
  type JsonObject,
  listAt,
  recordAt,
  stringify,
  textAt,
} from '../../../kubernetes/json.ts';
import { valueAt } from '../../../kubernetes/schema/value.ts';
import { isSameButForTimes, withoutCounters } from '../../../simulator/fingerprint.ts';
import type { Play } from '../../../simulator/lifecycle.ts';

const RANKS = { phase: 0, deletion: 1, container: 2, condition: 3, metadata: 4, field: 5, time: 6 };

type Change = readonly [rank: keyof typeof RANKS, text: string];

/** These only repeat another field. */
const QUIET = /^(status\.(pod|host)IPs|metadata\.(deletionGracePeriodSeconds|managedFields))$/;

export function describePlay(play: Play | undefined, before: JsonObject, after: JsonObject): string[] {
  const all = [...changes(withoutCounters(before), withoutCounters(after), [])];
  // Times are mentioned only where nothing else changed.
  const shown = all.some(([rank]) => rank !== 'time') ? all.filter(([rank]) => rank !== 'time') : all;
  const texts = [...new Set(shown.sort(([a], [b]) => RANKS[a] - RANKS[b]).map(([, text]) => text))];
  const first = texts.findIndex((text) => text.startsWith('status.'));
  const others = (play?.actions ?? []).flatMap((action) => {
    if (action.op === 'event')
      return `event ${brief(action.reason)}${/^(Normal|Warning)$/.test(action.type) ? '' : ' (dropped for its type)'}`;
    if (action.op !== 'apply') return [];
    return `applies ${brief(at(action.data, 'kind'))} ${brief(at(action.data, 'metadata', 'name') ?? 'with a new name')}`;
  });
  return [...texts.map((text, index) => (index > first ? text.replace(/^status\./, '') : text)), ...others];
}

function* changes(before: unknown, after: unknown, segments: string[]): Iterable<Change> {
  const path = segments.join('.');
  const name = segments.at(-1) ?? '';
  if (QUIET.test(path)) return;
  if (path === 'status.conditions') yield* items(before, after, 'type', condition);
  else if (/^status\.\w*[cC]ontainerStatuses$/.test(path)) yield* items(before, after, 'name', container);
  else if (path === 'metadata.finalizers') yield* finalizers(listAt(before), listAt(after));
  else if (path === 'metadata.deletionTimestamp') yield ['deletion', 'marked for deletion'];
  else if (
    isRecord(after ?? {}) &&
    isRecord(before ?? {}) &&
    (after !== undefined || segments[0] === 'metadata')
  ) {
    for (const key of changedKeys(before, after))
      yield* changes(valueAt(before, key), valueAt(after, key), [...segments, key]);
  } else if (!isDeepStrictEqual(before, after)) {
    const map = /^metadata\.(label|annotation)s\./.exec(path)?.[1];
    const label = map ? `${map} ${printable(name)}` : printable(path, 80);
    if (after === undefined) yield ['field', `${label} removed`];
    else if (isSameButForTimes(before ?? 'Z', after))
      yield ['time', `${label} ${before === undefined ? 'set' : 'renewed'}`];
    else {
      const from = before && typeof before !== 'object' ? `${brief(before)} → ` : '';
      yield [
        path === 'status.phase' ? 'phase' : map ? 'metadata' : 'field',
        `${label} ${from}${brief(after)}`,
      ];
    }
  }
}

/** A list whose items go by a name. */
function* items(
  before: unknown,
  after: unknown,
  key: string,
  describe: (item: unknown, before: unknown) => Change,
): Iterable<Change> {
  const old = new Map(listAt(before).map((item) => [at(item, key), item]));
  for (const item of listAt(after)) {
    const earlier = old.get(at(item, key));
    old.delete(at(item, key));
    if (item === earlier) continue;
    const [rank, text] = describe(item, earlier);
    if (!isSameButForTimes(earlier, item)) yield [rank, `${brief(at(item, key))} ${text}`];
    else if (!isDeepStrictEqual(earlier, item)) yield ['time', `times of the ${rank}s renewed`];
  }
  for (const name of old.keys()) yield ['condition', `${brief(name)} removed`];
}

function condition(item: unknown, before: unknown): Change {
  const [status, reason] = [at(item, 'status'), textAt(item, 'reason')];
  if (status !== at(before, 'status')) return ['condition', brief(status)];
  return [
    'condition',
    reason && reason !== at(before, 'reason') ? `${brief(status)} (${brief(reason)})` : 'updated',
  ];
}

function container(item: unknown, before: unknown): Change {
  const [[state, details] = ['has no state']] = Object.entries(recordAt(item, 'state'));
  const [exitCode, restarts] = [at(details, 'exitCode'), at(item, 'restartCount')];
  const notes = [
    textAt(details, 'reason'),
    exitCode ? `exit ${brief(exitCode)}` : '',
    restarts && restarts !== at(before, 'restartCount') ? `restart ${brief(restarts)}` : '',
    state === 'running' && !at(item, 'ready') ? 'not ready' : '',
  ].filter(Boolean);
  return ['container', printable(`${state}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`)];
}

function* finalizers(before: readonly unknown[], after: readonly unknown[]): Iterable<Change> {
  const [was, is] = [new Set(before), new Set(after)];
  for (const name of is) if (!was.has(name)) yield ['metadata', `finalizer ${brief(name)} added`];
  for (const name of was) if (!is.has(name)) yield ['metadata', `finalizer ${brief(name)} removed`];
}

/** Text is quoted only where it would not stand out as one value. */
function brief(value: unknown): string {
  if (typeof value === 'string' && /^[^\s,"]+$/.test(value)) return printable(value, 48);
  const text = stringify(value);
  if (Array.isArray(value) && text.length > 48) return `(${counted(value.length, 'item')})`;
  return printable(text, 48);
}
