import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { counted, printable, series } from '../../core/wording.ts';
import type { Entry } from '../inventory.ts';
import {
  apply,
  FIELD_MANAGER,
  type InstallContext,
  liveObject,
  type LiveObject,
  refOf,
} from '../live/objects.ts';
import type { Manifest } from '../manifest.ts';
import { changedFields, mergePatch } from './difference.ts';
import type { Reason, Recorder } from './events.ts';
import { ourPart, overruled, toApply, toPatch } from './ownership.ts';
import type { Wanted } from './plan.ts';

/** This many repairs mean a fight with another controller. The operator then rests between repairs. */
const FIGHT = { repairs: 10, withinMs: 30_000, restMs: 1000 };

const MOST_FIELDS_NAMED = 5;

/**
 * Writes one object, and remembers what the API server made of it. That answer is what the object is
 * compared with from then on, so neither a default nor a mutating webhook's change ever looks like an edit.
 */
export class ObjectReconciler {
  private last: { asked: Wanted; answer: LiveObject } | undefined;
  private repairTimes: number[] = [];
  private restUntil = -Infinity;

  constructor(
    private readonly context: InstallContext,
    private readonly entry: Entry,
    private readonly recorder: Recorder,
  ) {}

  /** Waits only in a fight. */
  async rest(): Promise<void> {
    const wait = this.restUntil - performance.now();
    if (wait > 0) await sleep(wait, undefined, { signal: this.context.signal });
  }

  isInPlace(live: LiveObject, { object }: Wanted): boolean {
    return isDeepStrictEqual(this.last?.asked.object, object) && !this.wasEdited(live);
  }

  /** Fails with 409 if the object is no longer as `live` has it. */
  async restore(live: LiveObject | undefined, wanted: Wanted): Promise<LiveObject> {
    // Someone may create the object just before the apply does, so a new object is cleared too.
    const before = live ?? (await this.create(wanted));
    const wasEdited = live !== undefined && this.wasEdited(live);
    const cleared = await this.clear(before, wanted.object);
    this.tell(describeChange(wanted.object, before, cleared), wasEdited, wanted, cleared);
    // Counted now, since a quick opponent writes again before the apply.
    if (wasEdited || (!live && this.last)) this.countRepair(cleared);
    const answer = await apply(this.context, this.entry, toApply(wanted.object, cleared));
    this.tell(describeChange(wanted.object, cleared, answer), wasEdited, wanted, answer);
    this.last = { asked: wanted, answer };
    return answer;
  }

  private wasEdited(live: LiveObject): boolean {
    if (!this.last) return false;
    const { asked, answer } = this.last;
    return !isDeepStrictEqual(ourPart(answer, asked.object, live), ourPart(live, asked.object, live));
  }

  private async create({ object, caveat }: Wanted): Promise<LiveObject> {
    const made = await apply(this.context, this.entry, object);
    const message = this.last ? 'created again, as it had been deleted' : 'created, as it was missing';
    this.record('Created', caveat ? `${message}; ${caveat}` : message, made);
    return made;
  }

  /**
   * Even a forced apply leaves what others added, and fails where that excludes a field of ours, as a `url`
   * does a `service`. So one patch first drops all that we did not ask for; the defaults come straight back.
   */
  private async clear(live: LiveObject, object: Manifest): Promise<LiveObject> {
    const [found, asked] = [ourPart(live, object, live), ourPart(object, object, live)];
    if (isDeepStrictEqual(found, asked)) return live;
    const patch = toPatch(mergePatch(found, asked), live);
    const { cluster, signal } = this.context;
    const options = { fieldManager: FIELD_MANAGER, signal };
    return liveObject.parse(await cluster.patch(refOf(this.context, this.entry), 'merge', patch, options));
  }

  private tell(change: string | undefined, wasEdited: boolean, { caveat }: Wanted, live: LiveObject): void {
    if (change === undefined) return;
    const otherwise = this.last?.asked.caveat
      ? 'it need not fail open any more'
      : 'this release and its flags ask for it';
    if (wasEdited) this.record('Repaired', `undid an edit of ${change}`, live);
    else this.record('Updated', `changed ${change}, as ${caveat ?? otherwise}`, live);
  }

  private countRepair(live: LiveObject): void {
    const now = performance.now();
    this.repairTimes = [...this.repairTimes.filter((time) => now - time < FIGHT.withinMs), now];
    if (this.repairTimes.length < FIGHT.repairs) return;
    if (now - this.restUntil > FIGHT.withinMs) {
      this.record(
        'Contested',
        'something keeps changing it, so it is now repaired once a second; stop that, or pause the operator',
        live,
      );
    }
    this.restUntil = now + FIGHT.restMs;
  }

  private record(reason: Reason, message: string, { metadata }: LiveObject): void {
    this.recorder.record({ entry: this.entry, uid: metadata.uid, reason, message });
  }
}

/** Which fields a write changed, and who had set them. Nothing if it changed none. */
function describeChange(asked: Manifest, from: LiveObject, to: LiveObject): string | undefined {
  const fields = changedFields(ourPart(from, asked, from), ourPart(to, asked, from));
  if (fields.length === 0) return undefined;
  const more = fields.length - MOST_FIELDS_NAMED;
  const named = [...fields.slice(0, MOST_FIELDS_NAMED), ...(more > 0 ? [counted(more, 'more field')] : [])];
  const managers = overruled(from, to).map((manager) => printable(manager));
  return series(named, 'and') + (managers.length > 0 ? ` (set by ${series(managers, 'and')})` : '');
}
