import type { Environment } from './environment.ts';
import type { Expression } from './tree.ts';
import type { CelType } from './types.ts';

/** The names that an expression can see: the environment's, behind the variables of the macros around it. */
export class Scope {
  private readonly locals: { name: string; type: CelType }[] = [];

  constructor(private readonly environment: Environment) {}

  push(name: string, type: CelType): void {
    this.locals.push({ name, type });
  }

  pop(): void {
    this.locals.pop();
  }

  /** What a node such as `x` or `google.protobuf.Timestamp` refers to, if it is a name in scope. */
  find(node: Expression): { name: string; type: CelType } | undefined {
    const name = dottedName(node, this.environment.longestName);
    if (name === undefined) return undefined;
    const type = this.environment.names.get(name);
    return this.locals.findLast((local) => local.name === name) ?? (type && { name, type });
  }

  /** The variables worth suggesting. */
  variables(): string[] {
    const globals = [...this.environment.names].filter(
      ([name, type]) => type.kind !== 'type' && !name.includes('.'),
    );
    return [...new Set([...globals.map(([name]) => name), ...this.locals.map(({ name }) => name)])];
  }
}

/** A leading dot means "from the root", which changes nothing where there are no namespaces. */
export function withoutLeadingDot(name: string): string {
  return name.startsWith('.') ? name.slice(1) : name;
}

function dottedName(node: Expression, mostParts: number): string | undefined {
  if (node.kind === 'name') return withoutLeadingDot(node.name);
  if (node.kind !== 'select' || mostParts === 1) return undefined;
  const before = dottedName(node.operand, mostParts - 1);
  return before && `${before}.${node.field.text}`;
}
