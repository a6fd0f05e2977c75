// Lifecycles as a Mermaid flowchart: a box for each state, and an arrow for each play.
import { printable } from '../../../core/wording.ts';
import type { Lifecycle, State } from '../../../simulator/lifecycle.ts';
import { describePlay } from './changes.ts';
import { delayText, endDetail, percentage } from './words.ts';

/** Mermaid itself refuses a diagram with over 500 arrows. */
const MAX_ARROWS = 100;
const LINES_PER_STATE = 3;

/** Stands for the prefix of a lifecycle's ids, so that two that are alike give the same text. */
const ID = '\0';

export function diagram({ start }: Lifecycle): string {
  const ids = new Map([[start, `${ID}0`]]);
  const lines = [`${ID}0([${label(['start', ...ending(start)])}])`];
  for (const [from, id] of ids) {
    for (const { chance, play, isDeletion, to } of from.transitions) {
      if (lines.length > MAX_ARROWS)
        return [...lines, `${id} -.-> ${ID}more[${label(['and more'])}]`].join('\n');
      const name = printable(play?.stage.name ?? (isDeletion ? 'a user deletes it' : 'not followed'));
      const details = [chance < 1 && percentage(chance), play?.delay.max && delayText(play.delay)].filter(
        Boolean,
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

/** Each diagram goes in a frame of its own, under its heading. */
export function flowchart(diagrams: readonly { headings: string[]; body: string }[]): string {
  const frames = diagrams.flatMap(({ headings, body }, index) => [
    `  subgraph o${index} [${label([headings.join('; ')])}]`,
    body.replaceAll(ID, `o${index}s`).replace(/^/gm, '    '),
    '  end',
  ]);
  return `${['flowchart TD', ...frames].join('\n')}\n`;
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
