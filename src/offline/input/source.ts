import { printable } from '../../core/wording.ts';
import { offsetInScalar } from '../../languages/yaml/offsets.ts';
import type { YamlScalar } from '../../languages/yaml/tree.ts';

export interface Location {
  readonly file: string;
  /** Both start at 1. Columns count UTF-16 units, as editors and SARIF do. */
  readonly line: number;
  readonly column: number;
  /** The line, up to the column and from it on. */
  readonly before: string;
  readonly after: string;
}

/** A text of YAML documents: a file, or a string inside one. */
export interface Source {
  readonly text: string;
  locationOf(offset: number): Location;
}

/** How much of a line is shown on either side of a finding. A whole file may be one line of JSON. */
const CONTEXT = 100;

export class SourceFile implements Source {
  private lineStarts: Uint32Array | undefined;

  constructor(
    readonly name: string,
    readonly text: string,
  ) {}

  locationOf(wanted: number): Location {
    const { name, text } = this;
    // A finding at the very end lies on the last line, not on one after it.
    const offset = Math.min(wanted, text.endsWith('\n') ? text.length - 1 : text.length);
    const starts = (this.lineStarts ??= lineStartsOf(text));
    const line = countUpTo(starts, offset);
    const column = offset - (starts[line - 1] ?? 0) + 1;
    const before = text.slice(offset - Math.min(column - 1, CONTEXT), offset);
    const [after = ''] = text.slice(offset, offset + CONTEXT + 1).split(/[\r\n]/, 1);
    return {
      file: name,
      line,
      column,
      before: column - 1 > CONTEXT ? `...${before}` : before.replace(/\r$/, ''),
      after: after.length > CONTEXT ? `${after}...` : after,
    };
  }
}

/** The text of `scalar`, whose locations are those of the file around it. */
export function embeddedSource(outer: Source, scalar: YamlScalar): Source {
  return {
    text: scalar.text,
    locationOf: (offset) => outer.locationOf(offsetInScalar(scalar, offset, outer.text)),
  };
}

/** `file:line:column`, which editors and terminals can follow. */
export function placeOf({ file, line, column }: Location): string {
  return `${printable(file, 1000)}:${line}:${column}`;
}

function lineStartsOf(text: string): Uint32Array {
  let count = 1;
  for (let start = 0; (start = text.indexOf('\n', start) + 1) > 0;) count++;
  const starts = new Uint32Array(count);
  for (let line = 1; line < count; line++) starts[line] = text.indexOf('\n', starts[line - 1]) + 1;
  return starts;
}

/** How many of the ascending `numbers` are at most `limit`. */
function countUpTo(numbers: Uint32Array, limit: number): number {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((numbers[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
