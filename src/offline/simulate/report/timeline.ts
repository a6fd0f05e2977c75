// One object's lifecycle for people: time, Stage and what changed, with a branch wherever Stages compete.
import { counted, printable, series } from '../../../core/wording.ts';
import { stringify } from '../../../kubernetes/json.ts';
import type { UserEvent } from '../../../simulator/events.ts';
import type { End, Run, State, Step, Transition } from '../../../simulator/lifecycle.ts';
import type { Mismatch } from '../../../simulator/match.ts';
import type { Unmet } from '../expectations.ts';
import { describePlay } from './changes.ts';
import type { Row } from './layout.ts';
import type { Played } from './played.ts';
import { duration, endDetail, percentage, waitText } from './words.ts';

/** Past these, `--output json` is the better report. */
const MAX_ROWS = 60;
const MAX_INDENT = 40;
/** Of a longer stretch with no branch, only the first plays and the last are shown. */
const MAX_STRETCH = 24;
const SHOWN_OF_STRETCH = 4;
/** A branch with less of a chance gets one line, unless something goes wrong in it. */
const RARE = 0.001;
const MARGIN = '  ';

/** The ends that are a fault. */
const COLOURS: Partial<Record<End, 'red' | 'yellow'>> = {
  failed: 'red',
  unknown: 'yellow',
  terminating: 'yellow',
};

export function timeline(played: Played): Row[] {
  return new Timeline(played.lifecycle.start, played).rows;
}

/** One run alone, without the branches that it did not take. */
export function timelineOfRun(run: Run, until: number | undefined): Row[] {
  const { last } = run;
  const isStopped = last.end === 'stopped' && until !== undefined;
  const start = run
    .steps()
    .filter(({ transition }) => transition.play ?? transition.event)
    .reduceRight<State>(
      (to, { from, transition }) => ({ ...from, transitions: [{ ...transition, to }] }),
      isStopped ? { ...last, cause: `no more happens by ${duration(until)}` } : last,
    );
  return new Timeline(start, { runs: [], findings: [], isExplained: false }).rows;
}

class Timeline {
  readonly rows: Row[] = [];
  /** For each state that is shown already, the Stage that led to it there. */
  private readonly shown = new Map<State, string>();
  /** For a live object, `--explain` is about its present state alone. */
  private readonly explainsAll: boolean;
  private plays = 0;
  private isCut = false;

  constructor(
    private readonly start: State,
    private readonly played: Pick<Played, 'runs' | 'findings' | 'isExplained' | 'live'>,
  ) {
    this.explainsAll = played.isExplained && !played.live;
    if (played.live) this.present(played.live.unmanaged);
    this.follow(this.start, MARGIN, 0);
    if (this.isCut) this.rows.push({ indent: MARGIN, text: this.overview() });
  }

  /** What holds a live object now, and the Stages that are nearest to matching it. */
  private present(unmanaged: string | undefined): void {
    const { matched = [], mismatches = [] } = this.start;
    if (unmanaged) this.rows.push({ indent: MARGIN, text: `now: it ${unmanaged}`, style: 'yellow' });
    if (this.played.isExplained) {
      const matching = matched.map(({ stage }) => printable(stage.name));
      this.rows.push({ indent: MARGIN, text: `now: it matches ${series(matching, 'and') || 'no Stage'}` });
      this.mismatches(
        mismatches.toSorted((a, b) => b.termsHeld - a.termsHeld),
        MARGIN,
      );
    }
    if (unmanaged) this.rows.push({ indent: MARGIN, text: 'if KWOK managed it:' });
  }

  /** Shows all that comes of a state, which was reached after `elapsed` milliseconds at the least. */
  private follow(start: State, indent: string, elapsed: number): void {
    const stretch: Step[] = [];
    let state = start;
    while (!this.shown.has(state)) {
      const [only, other] = state.transitions;
      if (!only || other) break;
      stretch.push({ from: state, transition: only });
      this.shown.set(state, stageOf(only));
      elapsed += only.wait;
      state = only.to;
    }
    this.stretch(stretch, indent);
    const joined = this.shown.get(state);
    if (joined !== undefined) {
      this.note(indent, `goes on with ${joined}, as above`);
      return;
    }
    this.explain(state, indent);
    if (state.end) this.end(state, state.end, indent, elapsed);
    else this.fork(state, indent, elapsed);
  }

  /** Steps with no branch between them. Of a long series of plays, the middle is left out. */
  private stretch(steps: readonly Step[], indent: string): void {
    const event = steps.findIndex(({ transition }) => transition.event);
    const plays = event === -1 ? steps : steps.slice(0, event);
    const hidden = plays.length > MAX_STRETCH ? plays.slice(SHOWN_OF_STRETCH, -1) : [];
    const names = [...new Set(hidden.map(({ transition }) => stageOf(transition)))].slice(0, 5);
    for (const step of steps.slice(0, plays.length + 1).toSpliced(SHOWN_OF_STRETCH, hidden.length)) {
      if (hidden.length > 0 && step === plays.at(-1))
        this.note(indent, `... ${hidden.length} more plays of ${series(names, 'and')}`);
      this.explain(step.from, indent);
      this.play(step.from, step.transition, indent, indent);
    }
    if (event !== -1) this.stretch(steps.slice(event + 1), indent);
  }

  private fork(state: State, indent: string, elapsed: number): void {
    const { transitions } = state;
    this.shown.set(state, series(transitions.slice(0, 3).map(stageOf), 'or'));
    const width = Math.max(...transitions.map(({ chance }) => percentage(chance).length));
    for (const [index, transition] of transitions.entries()) {
      const left = transitions.length - index;
      if (this.plays >= MAX_ROWS || indent.length > MAX_INDENT) {
        this.isCut = true;
        this.note(`${indent}└─ `, `... ${left} ${left === 1 ? 'branch' : 'branches'} not shown`);
        return;
      }
      const [fork, rail] = left > 1 ? ['├─', '│'] : ['└─', ' '];
      const lead = `${indent}${fork} ${percentage(transition.chance).padStart(width)}  `;
      // Only the first fork is indented past its chances, so that a deep tree stays narrow.
      const inner = `${indent}${rail}  `.padEnd(indent === MARGIN ? lead.length : 0);
      if (this.summarize(transition, lead, inner)) continue;
      this.play(state, transition, lead, inner);
      this.follow(transition.to, inner, elapsed + transition.wait);
    }
  }

  /** Shows a branch in one line, if it is rare and all goes well in it. */
  private summarize(first: Transition, lead: string, indent: string): boolean {
    if (first.chance >= RARE || this.explainsAll || !first.play) return false;
    const branch = new Set([first]);
    for (const { to } of branch) for (const next of to.transitions) branch.add(next);
    if ([...branch].some((transition) => this.goesWrong(transition))) return false;
    const ends = [...new Set([...branch].flatMap(({ to }) => to.end ?? []))];
    const changes = [`rare, and ends as ${series(ends, 'or')}`];
    this.rows.push({ lead: lead + waitText(first), indent, stage: stageOf(first), changes });
    this.plays++;
    return true;
  }

  private goesWrong({ play, to }: Transition): boolean {
    if (play?.failure || this.played.findings.some(({ stage }) => stage === play?.stage)) return true;
    return to.end !== undefined && (to.end in COLOURS || this.unmetAt(to).length > 0);
  }

  private play(from: State, transition: Transition, lead: string, indent: string): void {
    const { play, event, wait, to } = transition;
    this.plays++;
    if (!play) {
      if (from.loops) this.note(indent, 'it loops');
      const when = wait > 0 && event ? ` at ${duration(event.at)}` : '';
      if (event) this.rows.push({ lead, indent, text: eventText(event, when) });
      else if (lead !== indent) this.rows.push({ lead, indent, text: 'the other branches' });
      return;
    }
    const changes = describePlay(play, from.object, to.object);
    if (to.end === 'deleted') changes.push('deletes it');
    const error = play.failure?.message;
    if (error) changes.push(to.cause === error ? 'fails' : `fails: ${printable(error, 100)}`);
    if (changes.length === 0 && to.end !== 'unknown') changes.push('no change');
    if (play.delay.replaced)
      changes.push(`the jitter cuts its delay of ${duration(play.delay.replaced)} short`);
    this.rows.push({ lead: lead + waitText(transition), indent, stage: stageOf(transition), changes });
  }

  private end(state: State, end: End, indent: string, elapsed: number): void {
    const detail = endDetail(state);
    const when = elapsed > 0 && end !== 'loop' ? ` at ${duration(elapsed)}` : '';
    const idle = state === this.start && end === 'settled' ? ': no Stage matches' : '';
    const text = `${end}${when}${detail ? `: ${detail}` : idle}`;
    this.rows.push({ indent, text, style: COLOURS[end] ?? 'bold' });
    for (const { expect, found } of this.unmetAt(state))
      this.rows.push({
        indent,
        text: `not as expected: ${printable(expect, 200)} gives ${found}`,
        style: 'red',
      });
  }

  private unmetAt(state: State): readonly Unmet[] {
    return this.played.runs.find(({ last }) => last === state)?.unmet ?? [];
  }

  private explain({ mismatches = [] }: State, indent: string): void {
    if (this.explainsAll) this.mismatches(mismatches, indent);
  }

  private mismatches(mismatches: readonly Mismatch[], indent: string): void {
    for (const { stage, why } of mismatches)
      this.note(`${indent}  `, `not ${printable(stage.name)}: ${why()}`);
  }

  private note(indent: string, text: string): void {
    this.rows.push({ indent, text, style: 'dim' });
  }

  private overview(): string {
    const { runs } = this.played;
    const chances = new Map<End | undefined, number>();
    for (const { last, chance } of runs) chances.set(last.end, (chances.get(last.end) ?? 0) + chance);
    const ends = [...chances].map(([end, chance]) => `${percentage(chance)} ${end ?? ''}`);
    return `${counted(runs.length, 'run')} in all: ${ends.join(', ')}. --output json has every one.`;
  }
}

function eventText(event: UserEvent, when: string): string {
  if ('delete' in event) return `a user deletes it${when}`;
  return `a user patches it${when}: ${printable(stringify(event.patch), 200)}`;
}

function stageOf({ play, event }: Transition): string {
  return printable(play?.stage.name ?? (event ? 'the deletion' : 'a limit'));
}
