import { positionAt } from '../../core/span.ts';
import { printable, quote } from '../../core/wording.ts';
import { trimmedSpan } from '../go/strings.ts';
import { MAX_PROBLEMS, type Problem } from '../problem.ts';
import {
  type Definition,
  type FunctionName,
  type Pipeline,
  type Statement,
  type Template,
  type Variable,
  type Visitor,
  walk,
} from './tree.ts';
import { Variables } from './variables.ts';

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
  walk(template, checker);
  const twice = template.definitions.length > 0 ? redefinitions(text, template, host.name) : [];
  return [...checker.problems, ...twice].slice(0, MAX_PROBLEMS);
}

class NameChecker implements Visitor {
  readonly problems: Problem[] = [];
  private variables = new Variables();
  /** The variables of the templates around the `define` or `block` that is being read. */
  private readonly hidden: Variables[] = [];
  private readonly everDeclared = new Set<string>();

  constructor(readonly host: HostNames) {}

  function(node: FunctionName): void {
    if (!this.host.hasFunction(node.name)) this.report(node);
  }

  variable(node: Variable): void {
    if (!this.variables.has(node.name)) this.report(node);
  }

  /** Go declares a variable before it reads the value, and for `=` as for `:=`. */
  pipeline({ targets }: Pipeline): void {
    for (const { name } of targets) {
      this.variables.declare(name);
      this.everDeclared.add(name);
    }
  }

  enterControl(): void {
    this.variables.openBlock();
  }

  leaveControl(): void {
    this.variables.closeBlock();
  }

  enterDefinition(): void {
    this.hidden.push(this.variables);
    this.variables = new Variables();
  }

  leaveDefinition(): void {
    this.variables = this.hidden.pop() ?? this.variables;
  }

  private report({ type, name, start }: FunctionName | Variable): void {
    if (this.problems.length === MAX_PROBLEMS) return;
    const { host } = this;
    // The visible variables change as the walk goes on. Only the search for a function can wait until it is shown.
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
    const near = this.variables.nearest(name);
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
    const where =
      other === template ? 'as the whole template' : `on line ${positionAt(text, other.start).line}`;
    problems.push({
      span: { start, end },
      message: `${quote(name)} is also defined ${where}; rename one of them`,
    });
    if (problems.length === MAX_PROBLEMS) break;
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
