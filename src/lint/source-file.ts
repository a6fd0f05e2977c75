import { LineCounter } from 'yaml';
import type { Location } from './outcome.ts';

/** How much of a line is shown on either side of a fault. A whole file may be one line of JSON. */
const CONTEXT = 100;

/** A file's text, in which every line ends with "\n" or "\r\n". */
export class SourceFile {
  readonly text: string;
  #lines: LineCounter | undefined;

  constructor(
    readonly name: string,
    text: string,
  ) {
    // kubectl too ends the last line, which a block scalar there keeps.
    this.text = text.endsWith('\n') ? text : `${text}\n`;
  }

  locationOf(wanted: number): Location {
    // A fault at the very end lies on the last line, not on one after it.
    const offset = Math.min(wanted, this.text.length - 1);
    const { line, col: column } = (this.#lines ??= linesOf(this.text)).linePos(offset);
    const before = this.text.slice(offset - Math.min(column - 1, CONTEXT), offset);
    const [after = ''] = this.text.slice(offset, offset + CONTEXT + 1).split(/[\r\n]/, 1);
    return {
      file: this.name,
      line,
      column,
      before: column - 1 > CONTEXT ? `...${before}` : before.replace(/\r$/, ''),
      after: after.length > CONTEXT ? `${after}...` : after,
    };
  }
}

function linesOf(text: string): LineCounter {
  const lines = new LineCounter();
  let start = 0;
  do lines.addNewLine(start);
  while ((start = text.indexOf('\n', start) + 1) > 0);
  return lines;
}
