import { nearest } from '../../core/nearest.ts';
import { positionAt } from '../../core/span.ts';
import { printable, quote } from '../../core/wording.ts';
import { trimmedSpan } from '../go/strings.ts';
import { chargeForProblem, MAX_CANDIDATES, type Problem } from '../problem.ts';
import {
  type Definition,
  forEachChild,
  type FunctionName,
  type Node,
  type Statement,
  type Template,
  type Variable,
} from './tree.ts';

/** The names that the host program defines. */
export interface HostNames {
  /** The name under which the template itself is defined. */
  readonly name: string;
  hasFunction(name: string): boolean;
  /** What to do about a function that does not exist. */
  advise(name: string): string;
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
    // Advice on variables needs those that are visible now. The search for a function waits until the message is read.
    const advice = type === 'function' ? this.variableMeantBy(name) : this.adviseOnVariable(name);
    this.problems.push({
      span: { start, end: start + name.length },
      get message() {
        return `unknown ${type} ${quote(name)}; ${advice ?? host.advise(name)}`;
      },
    });
  }

  private variableMeantBy(name: string): string | undefined {
    return this.variables.has(`$${name}`) ? `did you mean $${printable(name)}?` : undefined;
  }

  private adviseOnVariable(name: string): string {
    if (this.hidden.some((outer) => outer.has(name))) {
      return 'a define or block sees no variable from outside, so pass the value as its argument';
    }
    if (this.everDeclared.has(name)) {
      return 'it ended with the block that declared it, so declare it before that block and set it with =';
    }
    const near = this.variables.size <= MAX_CANDIDATES ? nearest(name, this.variables) : undefined;
    if (near !== undefined) return `did you mean ${printable(near)}?`;
    return `declare it first with {{ ${printable(name)} := ... }}`;
  }
}

/** A name may be defined again only while all but one of its bodies are empty. */
function redefinitions(text: string, template: Template, ownName: string): Problem[] {
  const problems: Problem[] = [];
  const first = new Map<string, Definition | Template>();
  if (!isEmpty(template.body)) first.set(ownName, template);
  for (const definition of template.definitions) {
    if (isEmpty(definition.body)) continue;
    const { value: name, start, end } = definition.name;
    const other = first.get(name);
    if (!other) {
      first.set(name, definition);
      continue;
    }
    chargeForProblem();
    problems.push({
      span: { start, end },
      get message() {
        const where =
          other === template ? 'as the whole template' : `on line ${positionAt(text, other.start).line}`;
        return `${quote(name)} is also defined ${where}; rename one of them`;
      },
    });
  }
  return problems;
}

/** Whether a body holds nothing but white space and comments, and so replaces no other. */
export function isEmpty(body: readonly Statement[]): boolean {
  return body.every((statement) => {
    if (statement.type !== 'text') return statement.type === 'define';
    const { start, end } = trimmedSpan(statement.value);
    return start === end;
  });
}
