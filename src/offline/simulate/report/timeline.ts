// One object's lifecycle for people: time, Stage and what changed, with a branch wherever Stages compete.
import { counted, printable, series } from '../../../core/wording.ts';
import type { End, State, Step, Transition } from '../../../simulator/lifecycle.ts';
import type { Paint } from '../../report/text.ts';
import type { CheckedResult } from '../expectations.ts';
import { describePlay } from './changes.ts';
import { delayText, duration, endDetail, percentage } from './words.ts';

/** Past these, `--output json` is the better report. */
const MAX_ROWS = 60;
const MAX_INDENT = 36;
const MAX_LINES_PER_PLAY = 3;
/** Of a longer stretch with no branch, only the first plays and the last are shown. */
const MAX_STRETCH = 24;
const SHOWN_OF_STRETCH = 4;

const COLOURS: Partial<Record<End, 'red' | 'yellow'>> = {
  failed: 'red',
  unknown: 'yellow',
  terminating: 'yellow',
};

/** `lead` is the tree and the time, and `indent` the tree alone, for the lines that follow. */
type Row = string | { lead: string; indent: string; stage: string; changes: string[] };

export function timeline(result: CheckedResult, paint: Paint, width: number): string {
  const rows = new Timeline(result, paint).rows;
  const plays = rows.filter((row) => typeof row !== 'string');
  const leadWidth = Math.max(0, ...plays.map(({ lead }) => lead.length)) + 2;
  const stageWidth = Math.max(0, ...plays.map(({ stage }) => stage.length)) + 2;
  const lines = rows.flatMap((row) => {
    if (typeof row === 'string') return row;
    const head =
      row.lead.padEnd(leadWidth) + paint('bold', row.stage) + ' '.repeat(stageWidth - row.stage.length);
    const room = Math.max(width - leadWidth - stageWidth, 40);
    return wrap(row.changes, room).map(
      (line, index) => (index ? row.indent.padEnd(leadWidth + stageWidth) : head) + line,
    );
  });
  return lines.map((line) => `${line.trimEnd()}\n`).join('');
}

function wrap(changes: string[], room: number): string[] {
  const lines = [''];
  for (const [index, change] of changes.entries()) {
    const line = lines.pop() ?? '';
    const isLast = lines.length + 1 === MAX_LINES_PER_PLAY;
    const reserved = isLast && index < changes.length - 1 ? ', and 10 more'.length : 1;
    if (line === '') lines.push(change);
    else if (line.length + 2 + change.length + reserved <= room) lines.push(`${line}, ${change}`);
    else if (isLast) return [...lines, `${line}, and ${changes.length - index} more`];
    else lines.push(`${line},`, change);
  }
  return lines;
}

class Timeline {
  readonly rows: Row[] = [];
  /** For each state that is shown already, the Stage that led to it there. */
  private readonly shown = new Map<State, string>();
  private plays = 0;
  private isCut = false;

  constructor(
    private readonly result: CheckedResult,
    private readonly paint: Paint,
  ) {
    this.follow(result.lifecycle.start, '  ', 0);
    if (this.isCut) this.rows.push(`  ${this.overview()}`);
  }

  /** Shows all that comes of a state, which was reached after `elapsed` milliseconds at the least. */
  private follow(start: State, indent: string, elapsed: number): void {
    const stretch: Step[] = [];
    let state = start;
    for (
      let [only, other] = state.transitions;
      only && !other && !this.shown.has(state);
      [only, other] = state.transitions
    ) {
      stretch.push({ from: state, transition: only });
      this.shown.set(state, stageOf(only));
      elapsed += only.play?.delay.min ?? 0;
      state = only.to;
    }
    const hidden = stretch.length > MAX_STRETCH ? stretch.slice(SHOWN_OF_STRETCH, -1) : [];
    for (const step of stretch.toSpliced(SHOWN_OF_STRETCH, hidden.length)) {
      if (hidden.length > 0 && step === stretch.at(-1)) {
        const names = series(
          [...new Set(hidden.map(({ transition }) => stageOf(transition)))].slice(0, 5),
          'and',
        );
        this.note(indent, `... ${hidden.length} more plays of ${names}`);
      }
      this.explain(step.from, indent);
      this.play(step.from, step.transition, indent, indent);
    }
    const joined = this.shown.get(state);
    if (joined !== undefined) {
      this.note(indent, `goes on with ${joined}, as above`);
      return;
    }
    this.explain(state, indent);
    if (state.end) this.end(state, state.end, indent, elapsed);
    else this.fork(state, indent, elapsed);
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
      const inner = `${indent}${rail}`.padEnd(lead.length);
      this.play(state, transition, lead, inner);
      this.follow(transition.to, inner, elapsed + (transition.play?.delay.min ?? 0));
    }
  }

  private play(from: State, transition: Transition, lead: string, indent: string): void {
    const { play, to } = transition;
    this.plays++;
    if (!play) {
      if (transition.isDeletion) this.rows.push(`${lead}a user deletes it`);
      else if (lead !== indent) this.rows.push(`${lead}the other branches`);
      return;
    }
    const changes = describePlay(play, from.object, to.object);
    if (to.end === 'deleted') changes.push('deletes it');
    if (play.error) changes.push(to.cause === play.error ? 'fails' : `fails: ${printable(play.error, 100)}`);
    if (changes.length === 0 && to.end !== 'unknown') changes.push('no change');
    if (play.delay.replaced)
      changes.push(`the jitter cuts its delay of ${duration(play.delay.replaced)} short`);
    this.rows.push({ lead: lead + delayText(play.delay), indent, stage: stageOf(transition), changes });
  }

  private end(state: State, end: End, indent: string, elapsed: number): void {
    const detail = endDetail(state);
    const when = elapsed > 0 && end !== 'loop' ? ` at ${duration(elapsed)}` : '';
    const idle = state === this.result.lifecycle.start && end === 'settled' ? ': no Stage matches' : '';
    this.rows.push(
      `${indent}${this.paint(COLOURS[end] ?? 'bold', end)}${when}${detail ? `: ${detail}` : idle}`,
    );
    for (const { expect, found } of this.result.runs.find(({ last }) => last === state)?.unmet ?? [])
      this.rows.push(
        `${indent}${this.paint('red', 'not as expected')}: ${printable(expect, 200)} gives ${found}`,
      );
  }

  private explain({ mismatches = [] }: State, indent: string): void {
    for (const { stage, why } of mismatches)
      this.note(`${indent}  `, `not ${printable(stage.name)}: ${why()}`);
  }

  private note(indent: string, text: string): void {
    this.rows.push(indent + this.paint('dim', text));
  }

  private overview(): string {
    const { runs } = this.result;
    const chances = new Map<End | undefined, number>();
    for (const { last, chance } of runs) chances.set(last.end, (chances.get(last.end) ?? 0) + chance);
    const ends = [...chances].map(([end, chance]) => `${percentage(chance)} ${end ?? ''}`);
    return `${counted(runs.length, 'run')} in all: ${ends.join(', ')}. --output json has every one.`;
  }
}

function stageOf({ play, isDeletion }: Transition): string {
  return printable(play?.stage.name ?? (isDeletion ? 'the deletion' : 'a limit'));
}
