// Lifecycles as a Mermaid flowchart: a box for each state, and an arrow for each play.
import { counted, printable } from '../../../core/wording.ts';
import type { Lifecycle, State } from '../../../simulator/lifecycle.ts';
import { describePlay } from './changes.ts';
import { endDetail, percentage, waitText } from './words.ts';

/** Mermaid refuses a flowchart with over 500 arrows or 50,000 characters. */
const PER_FLOWCHART = { arrows: 500, characters: 45_000 };
const PER_LIFECYCLE = { arrows: 100, characters: 20_000 };
const LINES_PER_STATE = 3;
const SAYS_NOTHING = ['100%', '0s'];

/** Stands for the prefix of a lifecycle's ids, so that two that are alike give the same text. */
const ID = '\0';

export function diagram({ start }: Lifecycle): string {
  const ids = new Map([[start, `${ID}0`]]);
  const lines = [`${ID}0([${label(['start', ...ending(start)])}])`];
  for (const [from, id] of ids) {
    for (const transition of from.transitions) {
      const { chance, play, event, to } = transition;
      if (!fits(lines, PER_LIFECYCLE))
        return [...lines, `${id} -.-> ${ID}more[${label(['and more'])}]`].join('\n');
      const name = printable(play?.stage.name ?? (event ? 'a user deletes it' : 'not followed'));
      const details = [percentage(chance), waitText(transition)].filter(
        (text) => !SAYS_NOTHING.includes(text),
      );
      const arrow = `${id} -->|${label([name, details.join(', ')])}|`;
      const known = ids.get(to.backTo ?? to);
      if (known) {
        lines.push(`${arrow} ${known}`);
        continue;
      }
      const box = label([
        ...describePlay(play, from.object, to.object).slice(0, LINES_PER_STATE),
        ...ending(to),
      ]);
      const next = `${ID}${ids.size}`;
      ids.set(to, next);
      lines.push(`${arrow} ${next}${to.end ? `([${box}])` : `[${box}]`}`);
    }
  }
  return lines.join('\n');
}

function ending(state: State): string[] {
  const detail = endDetail(state);
  return state.end ? [`${state.end}${detail ? `: ${printable(detail, 80)}` : ''}`] : [];
}

/** Each diagram goes in a frame of its own, under its heading, for as long as there is room. */
export function flowchart(diagrams: readonly { headings: string[]; body: string }[]): string {
  const lines = ['flowchart TD'];
  for (const [index, { headings, body }] of diagrams.entries()) {
    const frame = [
      `  subgraph o${index} [${label([printable(headings.join('; '), 1000)])}]`,
      ...body.split('\n').map((line) => `    ${line.replaceAll(ID, `o${index}s`)}`),
      '  end',
    ];
    if (!fits([...lines, ...frame], PER_FLOWCHART)) {
      const left = counted(diagrams.length - index, 'more lifecycle');
      lines.push(`  more[${label([`and ${left}, for which Mermaid has no room`])}]`);
      break;
    }
    lines.push(...frame);
  }
  return `${lines.join('\n')}\n`;
}

/** A line has at most one arrow. */
function fits(lines: readonly string[], { arrows, characters }: typeof PER_FLOWCHART): boolean {
  return lines.length <= arrows && lines.join('\n').length <= characters;
}

/** All but plain characters become entities, so that no text is read as Mermaid, Markdown or HTML. */
function label(lines: string[]): string {
  const escape = (line: string): string =>
    line.replace(
      /[^A-Za-z0-9 .,:/()+='%→-]|:(?! )|%(?=%)|d(?=irection)/gu,
      (one) => `#${one.codePointAt(0) ?? 0};`,
    );
  return `"${lines.filter(Boolean).map(escape).join('<br>') || 'no change'}"`;
}
