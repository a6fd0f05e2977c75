import { type Advice, advised, fixOf, suggest } from '../../core/advice.ts';
import { correctionOf, nearest } from '../../core/nearest.ts';
import { positionAt, type Span, spanOf } from '../../core/span.ts';
import { printable, quote } from '../../core/wording.ts';
import { chargeForProblem, MAX_CANDIDATES, type Problem, spanAt } from '../problem.ts';
import {
  type Definition,
  forEachChild,
  type FunctionName,
  isEmpty,
  type Node,
  type Template,
  type Variable,
} from './tree.ts';

/** The names that the host program defines. */
export interface HostNames {
  /** The name under which the template itself is defined. */
  readonly name: string;
  hasFunction(name: string): boolean;
  /** What to do about a function that does not exist. */
  advise(name: string, span: Span): Advice;
}

/** Finds what else Go refuses at parse time: unknown functions and variables, and templates defined twice. */
export function checkNames(text: string, template: Template, host: HostNames): Problem[] {
  const checker = new NameChecker(host);
  template.body.forEach(checker.check);
  return [...checker.problems, ...redefinitions(text, template, host.name)];
}

class NameChecker {
  readonly problems: Problem[] = [];
  private variables = new Set(['$']);
  /** The variables that the innermost block was the first to declare. They end with it. */
  private locals: string[] = [];
  /** The variables of the templates around the `define` or `block` that is being read. */
  private readonly hidden: ReadonlySet<string>[] = [];
  private readonly everDeclared = new Set<string>();

  constructor(private readonly host: HostNames) {}

  readonly check = (node: Node): void => {
    if (node.type === 'function' && !this.host.hasFunction(node.name)) this.report(node);
    if (node.type === 'variable' && !this.variables.has(node.name)) this.report(node);
    // Go declares a variable before it reads the value, and for `=` as for `:=`.
    if (node.type === 'pipeline') for (const { name } of node.targets) this.declare(name);

    if (node.type === 'define' || node.type === 'block') this.checkDefinition(node);
    else if ('branches' in node) this.inBlock(() => forEachChild(node, this.check));
    else forEachChild(node, this.check);
  };

  private declare(name: string): void {
    if (!this.variables.has(name)) this.locals.push(name);
    this.variables.add(name);
    this.everDeclared.add(name);
  }

  private inBlock(work: () => void): void {
    const outer = this.locals;
    this.locals = [];
    work();
    for (const name of this.locals) this.variables.delete(name);
    this.locals = outer;
  }

  private checkDefinition({ pipeline, body }: Definition): void {
    if (pipeline) this.check(pipeline);
    const outer = this.variables;
    this.hidden.push(outer);
    this.variables = new Set(['$']);
    this.inBlock(() => body.forEach(this.check));
    this.variables = outer;
    this.hidden.pop();
  }

  private report({ type, name, start }: FunctionName | Variable): void {
    chargeForProblem();
    const { host } = this;
    const span = spanOf(name, start);
    // Advice on variables needs those that are visible now. The search for a function waits until the message is read.
    const advice = type === 'function' ? this.variableMeantBy(name, span) : this.adviseOnVariable(name, span);
    const advise = (): Advice => advice ?? host.advise(name, span);
    this.problems.push({
      span,
      get message() {
        return advised(`unknown ${type} ${quote(name)}`, advise()).message;
      },
      fix: () => fixOf(advise()),
    });
  }

  private variableMeantBy(name: string, span: Span): Advice | undefined {
    return this.variables.has(`$${name}`) ? suggest(`$${name}`, span) : undefined;
  }

  private adviseOnVariable(name: string, span: Span): Advice {
    if (this.hidden.some((outer) => outer.has(name))) {
      return 'a define or block sees no variable from outside, so pass the value as its argument';
    }
    if (this.everDeclared.has(name)) {
      return 'it ended with the block that declared it, so declare it before that block and set it with =';
    }
    const near = this.variables.size <= MAX_CANDIDATES ? nearest(name, this.variables) : undefined;
    if (near === undefined) return `declare it first with {{ ${printable(name)} := ... }}`;
    const bare = (variable: string): string => variable.slice(1);
    const isSure = correctionOf(bare(name), [...this.variables].map(bare)) === bare(near);
    return suggest(near, isSure ? span : undefined);
  }
}

/** A name may be defined again only while all but one of its bodies are empty. */
function redefinitions(text: string, template: Template, ownName: string): Problem[] {
  const problems: Problem[] = [];
  const first = new Map<string, Definition | Template>();
  if (!isEmpty(template.body)) first.set(ownName, template);
  for (const definition of template.definitions) {
    if (isEmpty(definition.body)) continue;
    const name = definition.name.value;
    const other = first.get(name);
    if (!other) {
      first.set(name, definition);
      continue;
    }
    chargeForProblem();
    problems.push({
      span: spanAt(definition.name),
      get message() {
        const where =
          other === template ? 'as the whole template' : `on line ${positionAt(text, other.start).line}`;
        return `${quote(name)} is also defined ${where}; rename one of them`;
      },
    });
  }
  return problems;
}
