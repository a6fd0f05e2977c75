import { SyntaxProblem } from '../problem.ts';
import { childrenOf, type Expression } from './tree.ts';

// These two limits are cel-go's own, and are counted as it counts them.
const MAX_CHARACTERS = 100_000;
const MAX_DEPTH = 250;

/** This limit is stagedoor's. cel-go counts no `!`, `&&` or `||`, which lets a tree grow too high to be walked on the stack. */
const MAX_HEIGHT = 2 * MAX_DEPTH;

export function limitLength(text: string): void {
  if (text.length <= MAX_CHARACTERS) return;
  let end = 0;
  for (let count = 0; count < MAX_CHARACTERS; count++) end += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
  if (end < text.length) {
    throw new SyntaxProblem(
      end,
      `CEL allows at most ${MAX_CHARACTERS} characters; split the expression`,
      'length',
    );
  }
}

/** What the parser can be inside: brackets, or the right-hand side of an operator. */
export type Level = 'group' | 'conditional' | 'comparison' | 'arithmetic';

/** cel-go limits each rule of its grammar apart. A group enters them all, an operator only its own. */
export class Nesting {
  private readonly open: Record<Level, number> = { group: 0, conditional: 0, comparison: 0, arithmetic: 0 };

  enter(level: Level, offset: number): void {
    this.open[level]++;
    const { group, conditional, comparison, arithmetic } = this.open;
    if (group + Math.max(conditional, comparison, arithmetic) > MAX_DEPTH) throw tooDeep(offset);
  }

  leave(level: Level): void {
    this.open[level]--;
  }
}

/** A chain such as `a.b.c` or `a + b + c` opens no bracket, yet each link makes the tree one deeper. */
export function limitChains(node: Expression, linksAbove = 0, height = 1): void {
  const links = isLink(node) ? linksAbove + 1 : linksAbove;
  if (links > MAX_DEPTH) throw tooDeep(node.end);
  if (height > MAX_HEIGHT) {
    throw new SyntaxProblem(
      node,
      `this lies inside ${MAX_HEIGHT} other operations; simplify the expression`,
      'height',
    );
  }
  for (const child of childrenOf(node)) limitChains(child, links, height + 1);
}

const LINKS = new Set<Expression['type']>([
  'select',
  'has',
  'index',
  'comprehension',
  'binary',
  'conditional',
]);

function isLink(node: Expression): boolean {
  return node.type === 'call' ? node.receiver !== undefined : LINKS.has(node.type);
}

function tooDeep(offset: number): SyntaxProblem {
  return new SyntaxProblem(
    offset,
    `CEL allows at most ${MAX_DEPTH} levels of nesting or chaining; simplify this`,
    'depth',
  );
}
