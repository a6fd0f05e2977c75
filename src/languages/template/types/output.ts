// What a template may print, and the partial render of that along one route through its branches.
import { allocate, spend } from '../../../core/budget.ts';
import type { Span } from '../../../core/span.ts';
import { HOLE, type Hole, type Printed } from './printed.ts';

/** What one text or action prints. Its span lies in the template. */
export interface Piece extends Span {
  readonly type: 'piece';
  readonly printed: Printed;
  /** An `item` is a value that depends on the item of a `range`, and `no value` is a field that cannot be there. */
  readonly source: 'text' | 'value' | 'item' | 'no value';
  readonly block: Block;
}

/**
 * An `if`, `with` or `range`. The last arm is its `else`, even where none is written. For a list that is never empty,
 * it is the arm of `one item`, which stands for one round of the first.
 */
export interface Choice {
  readonly type: 'choice';
  readonly isLoop: boolean;
  readonly arms: Block[];
}

type Jump = 'break' | 'continue';

/** The whole template, or one arm of a choice. */
export class Block {
  readonly content: (Piece | Choice | { readonly type: Jump })[] = [];
  /** Whether it prints more than white space, not counting the blocks inside it. */
  prints = false;
  /** Whether it ends in `break` or `continue`. */
  jumps = false;
  /** Whether it holds a `break` or `continue` at any depth, so that some iterations may stop early. */
  mayJump = false;
  /** It calls `fail`, so that what it prints is never used. */
  fails = false;
  /** Set for the body of a range over a list that is never empty. */
  runsAtLeastOnce = false;

  constructor(
    readonly parent?: Block,
    readonly under?: 'condition' | 'range' | 'computed range' | 'one item',
  ) {}

  print(printed: Printed, { start, end }: Span, source: Piece['source'] = 'value'): void {
    this.prints ||= /\S/.test(printed.text);
    this.content.push({ type: 'piece', printed, start, end, source, block: this });
  }

  choose(choice: Choice): void {
    this.mayJump ||= !choice.isLoop && choice.arms.some((arm) => arm.mayJump);
    this.content.push(choice);
  }

  jump(type: Jump): void {
    this.jumps = this.mayJump = true;
    this.content.push({ type });
  }

  /** Itself, and the blocks around it. */
  lineage(): Block[] {
    return [this, ...(this.parent?.lineage() ?? [])];
  }

  /** Whether a run can finish without printing it. */
  isInBranch(): boolean {
    return this.parent !== undefined && (!this.runsAtLeastOnce || this.parent.isInBranch());
  }

  /** The arms inside it, at any depth. */
  arms(found: Block[] = []): Block[] {
    for (const item of this.content) {
      if (item.type !== 'choice') continue;
      for (const arm of item.arms) {
        found.push(arm);
        arm.arms(found);
      }
    }
    return found;
  }
}

/** Which arm to take. `isLast` says that every loop around the choice is in its last iteration. */
export type Route = (choice: Choice, isLast: boolean) => Block | undefined;

/** A range is rendered twice. Past this depth it is rendered once, or the output would double with every level. */
const MAX_DOUBLING = 2;

/** The output along one route, with a hole for each value that only a run would show. */
export class PartialRender {
  text = '';
  /** Whether it may hold a YAML tag. */
  readonly hasTags: boolean;
  /** The arms that it went through, in order. Two renders with the same arms are the same. */
  readonly taken: Block[] = [];
  /** The work that it took, in characters. It stops once that is past `limit`. */
  cost = 0;
  private readonly pieces: Piece[] = [];
  private readonly starts: number[] = [];

  constructor(
    readonly output: Block,
    readonly route: Route,
    readonly limit: number,
  ) {
    this.render(output, 0, true);
    this.hasTags = this.text.includes('!!');
    spend(this.pieces.length);
    allocate(this.text.length * 2);
  }

  /** The piece that printed the character at `offset`. */
  pieceAt(offset: number): Piece | undefined {
    return this.pieces[this.indexAt(offset)];
  }

  piecesIn(start: number, end: number): Piece[] {
    return this.pieces.slice(this.indexAt(start), this.indexAt(Math.max(start, end - 1)) + 1);
  }

  /** The pieces that start in a span, each with its offset. */
  placedIn(start: number, end: number): { piece: Piece; offset: number }[] {
    const first = this.indexAt(start);
    return this.piecesIn(start, end)
      .map((piece, index) => ({ piece, offset: this.starts[first + index] ?? 0 }))
      .filter(({ offset }) => offset >= start);
  }

  /** The text with spaces in place of these pieces, so that all else keeps its offset. */
  textWithout(pieces: ReadonlySet<Piece>): string {
    return this.pieces
      .map((piece) => (pieces.has(piece) ? ' '.repeat(piece.printed.text.length) : piece.printed.text))
      .join('');
  }

  /** Where the character at `offset` comes from in the template. */
  sourceOffset(offset: number): number {
    const index = this.indexAt(offset);
    const piece = this.pieces[index];
    if (!piece) return 0;
    return piece.start + (piece.source === 'text' ? offset - (this.starts[index] ?? 0) : 0);
  }

  /** The part of the template that printed `span`. */
  sourceSpan(span: Span): Span {
    const start = this.sourceOffset(span.start);
    const last = this.pieceAt(span.end - 1);
    if (!last || span.end <= span.start) return { start, end: start };
    const end = last.source === 'text' ? this.sourceOffset(span.end - 1) + 1 : last.end;
    // A loop or a named template can print the end of a span from an earlier place than its start.
    return { start, end: end > start ? end : (this.pieceAt(span.start)?.end ?? start) };
  }

  /** What the `HOLE` at `offset` stands for. */
  holeAt(offset: number): Hole | undefined {
    const index = this.indexAt(offset);
    const { text = '', holes = [] } = this.pieces[index]?.printed ?? {};
    if (holes.length <= 1) return holes[0];
    return holes[text.slice(0, offset - (this.starts[index] ?? 0)).split(HOLE).length - 1];
  }

  private indexAt(offset: number): number {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private render({ content }: Block, loops: number, isLast: boolean): Jump | undefined {
    for (const item of content) {
      if (this.cost > this.limit) return 'break';
      if (item.type === 'piece') this.add(item);
      else if (item.type !== 'choice') return item.type;
      else {
        const jump = this.choose(item, loops, isLast);
        if (jump) return jump;
      }
    }
    return undefined;
  }

  private choose(choice: Choice, loops: number, isLast: boolean): Jump | undefined {
    this.cost += choice.arms.length;
    const arm = this.route(choice, isLast);
    if (!arm) return undefined;
    this.taken.push(arm);
    if (arm.under === 'condition') return this.render(arm, loops, isLast);
    const [body = arm] = choice.arms;
    if (arm.under === 'one item' || loops >= MAX_DOUBLING || this.render(body, loops + 1, false) !== 'break')
      this.render(body, loops + 1, isLast);
    return undefined;
  }

  private add(piece: Piece): void {
    const { text } = piece.printed;
    this.cost += 1 + text.length;
    if (text === '') return;
    this.pieces.push(piece);
    this.starts.push(this.text.length);
    this.text += text;
  }
}
