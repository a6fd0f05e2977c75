import { decode, encodeLike } from '../../core/decode.ts';
import { applyReplacements, type Replacement } from '../../core/fix.ts';
import type { Position } from '../../core/span.ts';
import { printable } from '../../core/wording.ts';
import type { Rewrite } from '../fix/rewrite.ts';
import { withoutLoneCr } from './read-text.ts';

/** Lines and columns start at 1. Columns count UTF-16 units, as editors and SARIF do. */
export interface Range extends Readonly<Position> {
  readonly endLine: number;
  /** That of the first character after the range. */
  readonly endColumn: number;
}

export interface Location extends Range {
  readonly file: string;
  /** The line, up to the column and from it on. */
  readonly before: string;
  readonly after: string;
  /** Works out the fix of the finding that lies here, if it has one and the file can take it. */
  readonly fix?: () => FileRewrite | undefined;
}

export interface FileRewrite extends Rewrite {
  readonly replacements: readonly (Replacement & { readonly range: Range })[];
}

/** A text of YAML documents: a file, or a string inside one. */
export interface Source {
  readonly text: string;
  locationOf(start: number, end?: number): Location;
  /** From a rewrite of this text to one of the file. */
  inFile(rewrite: Rewrite): FileRewrite | undefined;
}

/** How much of a line is shown on either side of a finding. A whole file may be one line of JSON. */
const CONTEXT = 100;

export class SourceFile implements Source {
  private lineStarts: Uint32Array | undefined;

  readonly text: string;
  private readonly lineEnd: string;

  constructor(
    readonly name: string,
    readonly bytes: Buffer,
  ) {
    const saved = decode(bytes);
    this.text = withoutLoneCr(saved);
    this.lineEnd = /\r\n?|\n/.exec(saved)?.[0] ?? '\n';
  }

  locationOf(start: number, end = start): Location {
    const { name, text } = this;
    // A finding at the very end lies on the last line, not on one after it.
    const last = text.endsWith('\n') ? text.length - 1 : text.length;
    const offset = Math.min(start, last);
    const range = this.rangeOf(offset, Math.min(end, last));
    const { column } = range;
    const before = text.slice(offset - Math.min(column - 1, CONTEXT), offset);
    const [after = ''] = text.slice(offset, offset + CONTEXT + 1).split(/[\r\n]/, 1);
    return {
      file: name,
      ...range,
      before: column - 1 > CONTEXT ? `...${before}` : before.replace(/\r$/, ''),
      after: after.length > CONTEXT ? `${after}...` : after,
    };
  }

  inFile({ replacements, scope }: Rewrite): FileRewrite {
    const inFile = replacements.map(({ span, text }) => ({
      span,
      range: this.rangeOf(span.start, span.end),
      text: text.replace(/\r?\n/g, this.lineEnd),
    }));
    return { replacements: inFile, scope };
  }

  /** The file after the replacements, with every other byte as it was. */
  with(replacements: readonly Replacement[]): SourceFile {
    const { name, bytes } = this;
    const saved = decode(bytes);
    if (!encodeLike(bytes, saved).equals(bytes))
      throw new Error('some of its bytes are not valid text, and would be lost; save it as UTF-8');
    return new SourceFile(name, encodeLike(bytes, applyReplacements(saved, replacements)));
  }

  private rangeOf(start: number, end: number): Range {
    const after = this.positionOf(end);
    return { ...this.positionOf(start), endLine: after.line, endColumn: after.column };
  }

  private positionOf(offset: number): Position {
    const starts = (this.lineStarts ??= lineStartsOf(this.text));
    const line = countUpTo(starts, offset);
    return { line, column: offset - (starts[line - 1] ?? 0) + 1 };
  }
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
