// Follows one object under KWOK, acts as its user, and decides when its lifecycle is over.
import type { Cluster } from './cluster.ts';
import { HELD } from './controller.ts';

/** What someone else does, `at` so many milliseconds after the start. */
export type UserEvent = { at: number } & ({ delete: true } | { patch: object; subresource?: string });

export interface Schedule {
  events?: UserEvent[];
  /** Deletes the object once it rests, fails or loops. */
  deleteWhenSettled?: boolean;
  /** A play that is due after so many milliseconds is not awaited. */
  until?: number;
  /** How many milliseconds without a sign from KWOK mean that it has finished. */
  quiet?: number;
}

export interface Observed {
  end: 'settled' | 'deleted' | 'terminating' | 'failed' | 'loop' | 'crashed';
  plays: { stage: string; at: number }[];
  /** The errors that KWOK logged about the object, or why it crashed. */
  errors: string[];
  /** Each version of the object, from the one that KWOK first matches. */
  states: { at: number; object: object }[];
  /** For an object that is gone, what it was last. */
  final: object;
}

export const UNTIL = 30_000;
const QUIET = 1_500;

/** So many plays are a loop. It is below the 25 Events that client-go records for one object. */
export const MAX_PLAYS = 16;

export class Observer {
  private readonly plays: Observed['plays'] = [];
  private readonly errors: string[] = [];
  private readonly states: Observed['states'] = [];
  /** When the latest match of each Stage is to be played. */
  private readonly due = new Map<string, number>();
  private playsBeforeUser = 0;
  private failedStage?: string;
  private hasMatchFailed = false;
  private isGone = false;
  private hasCrashed = false;
  private start = Date.now();
  private lastSign = Infinity;
  private wake = () => {};

  constructor(
    private readonly cluster: Cluster,
    private readonly path: string,
    readonly created,
    private readonly schedule: Schedule,
  ) {}

  onLog({ level, msg, err, stage, delay, reason }): void {
    if (reason === 'not managed') return;
    const now = this.sign();
    if (delay) this.due.set(stage, now + delay.nanosecond / 1e6);
    if (level !== 'ERROR') return;
    this.errors.push(`${stage ?? msg}: ${err}`);
    if (stage) this.failedStage = stage;
    else this.hasMatchFailed = true;
  }

  onPlay(stage: string): void {
    this.plays.push({ stage, at: this.sign() });
  }

  onChange({ type, object }): void {
    if (object.metadata.labels?.[HELD]) return;
    this.states.push({ at: this.sign(), object });
    this.isGone = type === 'DELETED';
  }

  onExit(output: string): void {
    this.errors.push(/^panic: .*/m.exec(output)?.[0] ?? output.trim().split('\n').at(-1)!);
    this.hasCrashed = true;
    this.sign();
  }

  async result(): Promise<Observed> {
    await this.awaitStart();
    if (!this.hasCrashed && !this.hasMatchFailed) await this.follow();
    const { plays, errors, states } = this;
    return structuredClone({ end: this.end(), plays, errors, states, final: this.latest() });
  }

  /** At its start KWOK sees each object several times, and would play it as often. So it is held until that is over. */
  private async awaitStart(): Promise<void> {
    if (this.lastSign === Infinity) await this.pause(120_000);
    if (this.lastSign === Infinity) throw new Error(`KWOK never saw ${this.path}`);
    await this.rest(this.quiet / 3);
  }

  private async follow(): Promise<void> {
    const { events = [], deleteWhenSettled } = this.schedule;
    const release = { at: 0, patch: { metadata: { labels: { [HELD]: null } } } };
    this.start = Date.now();
    for (const event of [release, ...events.toSorted((a, b) => a.at - b.at)]) {
      while (this.now() < event.at) await this.pause(event.at - this.now());
      await this.perform(event);
    }
    await this.rest();
    if (!deleteWhenSettled) return;
    await this.perform({ at: this.now(), delete: true });
    await this.rest();
  }

  private async perform(event: UserEvent): Promise<void> {
    if (this.isGone) return;
    [this.playsBeforeUser, this.hasMatchFailed] = [this.plays.length, false];
    // As kubectl does. By default a Job would wait for the garbage collector, which does not run here.
    if ('delete' in event)
      await this.cluster.request('DELETE', this.path, { propagationPolicy: 'Background' });
    else
      await this.cluster.must('PATCH', [this.path, event.subresource].filter(Boolean).join('/'), event.patch);
    this.sign();
  }

  /** Sleeps from one sign to the next, until nothing is due and KWOK has been quiet. */
  private async rest(quiet = this.quiet): Promise<void> {
    const horizon = this.now() + (this.schedule.until ?? UNTIL);
    while (!this.hasCrashed && (this.isGone || !this.isLooping())) {
      const awaited = this.isGone ? [] : [...this.due.values()].filter((time) => time <= horizon);
      const left = Math.max(this.lastSign, ...awaited) + quiet - this.now();
      if (left <= 0) return;
      await this.pause(left);
    }
  }

  private get quiet(): number {
    return this.schedule.quiet ?? QUIET;
  }

  private latest() {
    const labels = { ...this.created.metadata.labels };
    delete labels[HELD];
    return this.states.at(-1)?.object ?? { ...this.created, metadata: { ...this.created.metadata, labels } };
  }

  private isLooping(): boolean {
    return this.plays.length - this.playsBeforeUser >= MAX_PLAYS;
  }

  private end(): Observed['end'] {
    if (this.hasCrashed) return 'crashed';
    if (this.isGone) return 'deleted';
    const last = this.plays.at(-1)?.stage;
    const playsAgain = ([stage, time]) => time > this.now() && this.plays.some((one) => one.stage === stage);
    if (this.isLooping() || [...this.due].some(playsAgain)) return 'loop';
    if (this.hasMatchFailed || (last && last === this.failedStage)) return 'failed';
    return this.latest().metadata.deletionTimestamp ? 'terminating' : 'settled';
  }

  /** Notes that something happened, and gives the time. */
  private sign(): number {
    this.wake();
    return (this.lastSign = this.now());
  }

  private now(): number {
    return Date.now() - this.start;
  }

  /** Ends early at the next sign. */
  private pause(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.wake = () => (clearTimeout(timer), resolve());
    });
  }
}
