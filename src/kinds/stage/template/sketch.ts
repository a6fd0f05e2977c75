import type { Pipeline, Statement, Template } from '../../../languages/template/tree.ts';

/** Stands for whatever an action prints. It is a private-use character, which YAML reads as plain text. */
export const UNKNOWN = '\ue000';

/** Which way every `if`, `with` and `range` goes: into its first branch, once, or to its `else`. */
export type Route = 'first' | 'else';

/** What a template prints along one route, as far as that is known without running it. */
export class Sketch {
  text = '';
  /** Whether any block was met, so that the other route prints something else. */
  branches = false;
  /** Whether a branch was passed by that the other route does not take either. */
  missesBranches = false;
  /** Whether something unknown may print whole lines, and so add keys. */
  mayAddLines = false;
  private readonly pieces: Statement[] = [];

  constructor(
    private readonly source: string,
    template: Template,
    private readonly route: Route,
  ) {
    this.print(template.body, false);
  }

  /** Where the character at `offset` of the sketch stands in the template. */
  sourceOffset(offset: number): number {
    let rest = offset;
    for (const piece of this.pieces) {
      const length = piece.type === 'text' ? piece.value.length : UNKNOWN.length;
      if (rest < length) return piece.start + rest;
      rest -= length;
    }
    return this.pieces.at(-1)?.end ?? 0;
  }

  private print(body: readonly Statement[], inBranch: boolean): void {
    for (const statement of body) {
      switch (statement.type) {
        case 'text':
          this.add(statement, statement.value);
          break;
        case 'action':
          if (statement.pipeline.targets.length > 0) break;
          this.mayAddLines ||= this.startsLine(statement.start) || breaksLine(statement.pipeline);
          this.add(statement, UNKNOWN);
          break;
        case 'template':
        case 'block':
          this.mayAddLines = true;
          this.add(statement, UNKNOWN);
          break;
        case 'if':
        case 'with':
        case 'range': {
          const { branches, otherwise = [] } = statement;
          const [taken, passed] =
            this.route === 'first' ? [branches[0].body, otherwise] : [otherwise, branches[0].body];
          this.branches = true;
          this.missesBranches ||= branches.length > 1 || (inBranch && passed.length > 0);
          this.print(taken, true);
          break;
        }
      }
    }
  }

  private add(piece: Statement, text: string): void {
    this.pieces.push(piece);
    this.text += text;
  }

  /** Whether only blanks lie between the offset and a line break, or the end of another action. */
  private startsLine(offset: number): boolean {
    let before = offset - 1;
    while (this.source[before] === ' ') before--;
    return before < 0 || this.source[before] === '\n' || this.source[before] === '}';
  }
}

/** Whether the pipeline ends in `nindent`, which prints a line break first. */
function breaksLine({ commands }: Pipeline): boolean {
  const head = commands.at(-1)?.head;
  return head?.type === 'function' && head.name === 'nindent';
}
