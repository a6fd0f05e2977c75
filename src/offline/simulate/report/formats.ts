// The three forms of a simulation's report. Each is the objects' lifecycles, and then the report of `check`.
import { printableName } from '../../../core/names.ts';
import { remembered } from '../../../core/remembered.ts';
import { counted, printable, series } from '../../../core/wording.ts';
import { type Format, jsonItem, type Summary } from '../../report/format.ts';
import { jsonFormat } from '../../report/json.ts';
import { type Paint, painter, textFormat } from '../../report/text.ts';
import { runsAsJson } from './json.ts';
import { layOut, type Row } from './layout.ts';
import { diagram, flowchart } from './mermaid.ts';
import type { NeverPlayed, Played, Totals } from './played.ts';
import { timeline } from './timeline.ts';

export interface SimulationFormat {
  /** What can be written at once. Nothing of `played` is kept, so that memory does not grow with the runs. */
  object(played: Played): Iterable<string>;
  /** The format of what follows the objects: findings, and the totals. */
  finish(totals: Totals): Format;
}

export function jsonReport(): SimulationFormat {
  const opening = '{"runs":[';
  let runs = 0;
  return {
    *object(played) {
      for (const run of runsAsJson(played))
        yield `${runs === 0 ? opening : ''}${jsonItem(run, runs++ === 0)}`;
    },
    finish({ unplayed }) {
      const rest = jsonFormat({ unplayed: unplayed.map(({ stage, why }) => ({ stage, why })) });
      return { ...rest, opening: `${runs === 0 ? opening : ''}\n],${rest.opening.slice(1)}` };
    },
  };
}

export function textReport(paint: Paint, width: number): SimulationFormat {
  const groups = new Groups();
  return {
    object: (played) => groups.add(played.heading, layOut(timeline(played), paint, width)),
    finish(totals) {
      const timelines = groups.all().map(({ headings, body }) => {
        const rows = headings.map((text): Row => ({ indent: '', text, style: 'bold' }));
        return `${layOut(rows, paint, width)}${body}\n`;
      });
      return {
        ...textFormat(paint),
        opening: timelines.join(''),
        closing: (summary) => `${neverPlayed(totals)}${lastLine(totals, summary)}\n`,
      };
    },
  };
}

/** All else that the text report says becomes a comment, so that the output is a diagram from end to end. */
export function mermaidReport(): SimulationFormat {
  const groups = new Groups();
  const comment = (text: string): string => text.replaceAll('%%', '% %').replace(/^(?=.)/gm, '%% ');
  return {
    object: ({ heading, lifecycle }) => groups.add(heading, diagram(lifecycle)),
    finish(totals) {
      const text = textReport(painter(false), Infinity).finish(totals);
      return {
        opening: flowchart(groups.all()),
        finding: (reported, isFirst) => comment(text.finding(reported, isFirst)),
        closing: (summary) => comment(text.closing(summary)),
      };
    },
  };
}

const HEADINGS_PER_GROUP = 4;
const MAX_UNPLAYED = 50;

/** Objects whose lifecycles read the same are shown once. */
class Groups {
  private readonly headings = new Map<string, string[]>();

  add(heading: string, body: string): [] {
    remembered(this.headings, body, () => []).push(heading);
    return [];
  }

  all(): { headings: string[]; body: string }[] {
    return [...this.headings].map(([body, all]) => {
      const more = all.length - HEADINGS_PER_GROUP + 1;
      return {
        body,
        headings: more > 1 ? [...all.slice(0, -more), `and ${more} more that fare the same`] : all,
      };
    });
  }
}

function neverPlayed({ objects, unplayed }: Totals): string {
  // With no object, it goes without saying that no Stage played.
  if (objects === 0) return '';
  const tried = unplayed.filter(({ otherKind }) => !otherKind);
  const lines = tried.slice(0, MAX_UNPLAYED).map(withReason);
  if (tried.length > MAX_UNPLAYED)
    lines.push(`${tried.length - MAX_UNPLAYED} more, which --output json lists`);
  const others = unplayed.filter(({ otherKind }) => otherKind);
  if (others.length > 0) lines.push(ofOtherKinds(others));
  return lines.map((line) => `Never played: ${line}\n`).join('');
}

function withReason({ stage, why }: NeverPlayed): string {
  return `${printableName(stage)} (${why})`;
}

function ofOtherKinds(stages: readonly NeverPlayed[]): string {
  const [only, second] = stages;
  if (only && !second) return withReason(only);
  const kinds = [...new Set(stages.map(({ otherKind = '' }) => otherKind))];
  return `${stages.length} Stages of other kinds (${printable(series(kinds, 'and'), 200)})`;
}

function lastLine(
  { stages, objects, runs, unknown, unexpected, unplayed }: Totals,
  summary: Summary,
): string {
  const counts = [
    counted(runs, 'run'),
    counted(summary.errors, 'error'),
    counted(summary.warnings, 'warning'),
  ];
  if (unexpected > 0) counts.push(`${counted(unexpected, 'run')} not as expected`);
  if (unknown > 0) counts.push(`${counted(unknown, 'run')} unknown`);
  if (summary.failures.length > 0) counts.push(counted(summary.failures.length, 'failure'));
  const played = `${unplayed.length > 0 ? `${stages - unplayed.length} of ` : ''}${counted(stages, 'Stage')}`;
  return `Played ${played} on ${counted(objects, 'object')}: ${counts.join(', ')}.`;
}
