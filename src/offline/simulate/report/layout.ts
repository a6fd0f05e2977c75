// Lays the rows of a timeline out within a width.
import type { Paint } from '../../report/text.ts';

/** `indent` is the tree alone, for the lines that a row goes on to. */
export type Row = PlayRow | TextRow;

interface PlayRow {
  readonly indent: string;
  /** The tree, the chance and the delay. */
  readonly lead: string;
  readonly stage: string;
  readonly changes: readonly string[];
}

interface TextRow {
  readonly indent: string;
  /** In place of `indent` on the first line. */
  readonly lead?: string;
  readonly text: string;
  readonly style?: Parameters<Paint>[0];
}

const MAX_LINES_PER_PLAY = 3;
/** The least that is left for text, however narrow the screen. */
const MIN_ROOM = 40;
const GAP = '  ';

/** The plays stand in columns if that leaves half the width for what they changed. If not, that goes below each. */
export function layOut(rows: readonly Row[], paint: Paint, width: number): string {
  const plays = rows.filter((row) => 'stage' in row);
  const leadWidth = Math.max(0, ...plays.map(({ lead }) => lead.length + GAP.length));
  const headWidth = leadWidth + Math.max(0, ...plays.map(({ stage }) => stage.length + GAP.length));
  const roomAfter = (used: number): number => Math.max(width - used, MIN_ROOM);

  const inColumns = ({ lead, indent, stage, changes }: PlayRow): string[] => {
    const head =
      lead.padEnd(leadWidth) + paint('bold', stage) + ' '.repeat(headWidth - leadWidth - stage.length);
    const lines = wrapChanges(changes, roomAfter(headWidth));
    return lines.map((line, index) => (index === 0 ? head : indent.padEnd(headWidth)) + line);
  };
  const stacked = ({ lead, indent, stage, changes }: PlayRow): string[] => {
    const head = lead + GAP + paint('bold', stage);
    const all = changes.join(', ');
    if ([lead, stage, all].join(GAP).length <= width) return [head + GAP + all];
    const below = indent + GAP + GAP;
    return [head, ...wrapChanges(changes, roomAfter(below.length)).map((line) => below + line)];
  };
  const prose = ({ indent, lead = indent, text, style }: TextRow): string[] =>
    wrapWords(text, roomAfter(lead.length + GAP.length)).map(
      (line, index) => (index === 0 ? lead : indent + GAP) + (style ? paint(style, line) : line),
    );

  const play = headWidth <= width / 2 ? inColumns : stacked;
  const lines = rows.flatMap((row) => ('stage' in row ? play(row) : prose(row)));
  return lines.map((line) => `${line.trimEnd()}\n`).join('');
}

/** Breaks between changes where it can, and counts those for which there is no line left. */
function wrapChanges(changes: readonly string[], room: number): string[] {
  const linesOf = (shown: readonly string[]): string[] => {
    const parts = shown.map((change, index) => (index < shown.length - 1 ? `${change},` : change));
    return fill(
      parts.flatMap((part) => wrapWords(part, room)),
      room,
    );
  };
  // No more than this can fit, and a play may have changed thousands of fields.
  for (let count = Math.min(changes.length, room); ; count--) {
    const more = count < changes.length ? [`and ${changes.length - count} more`] : [];
    const lines = linesOf([...changes.slice(0, count), ...more]);
    if (lines.length <= MAX_LINES_PER_PLAY || count <= 1) return lines;
  }
}

function wrapWords(text: string, room: number): string[] {
  return text.length <= room ? [text] : fill(text.split(' '), room);
}

/** Joins the parts with spaces, as many to a line as fit. */
function fill([first = '', ...rest]: readonly string[], room: number): string[] {
  const lines = [];
  let line = first;
  for (const part of rest) {
    if (line.length + 1 + part.length <= room) line += ` ${part}`;
    else {
      lines.push(line);
      line = part;
    }
  }
  return [...lines, line];
}
