/** What a program may use without declaring it. */
export interface Environment {
  /** Each function, with the numbers of arguments that it takes. */
  readonly functions: ReadonlyMap<string, readonly number[]>;
  /** With their `$`. */
  readonly variables: readonly string[];
}

/** Functions of one name and different arities are different things, as are a label and a variable. */
export type Declaration =
  | { readonly is: 'function'; readonly name: string; readonly arity: number }
  | { readonly is: 'variable' | 'label'; readonly name: string };

/** Suggestions come from this many of the latest declarations, so that their cost has a bound. */
const SUGGESTED = 100;

/** The names in scope at one point of a walk. Looking one up takes constant time, however many there are. */
export class Scope {
  private readonly declared: Declaration[] = [];
  private readonly counts = new Map<string, number>();

  constructor(private readonly environment: Environment) {}

  declare(declaration: Declaration): void {
    this.declared.push(declaration);
    this.count(declaration, 1);
  }

  /** Marks where a block starts, for `leave`. */
  enter(): number {
    return this.declared.length;
  }

  /** Forgets all that was declared since `mark`. */
  leave(mark: number): void {
    if (this.declared.length === mark) return;
    for (const declaration of this.declared.splice(mark)) this.count(declaration, -1);
  }

  has(wanted: Declaration): boolean {
    return this.isGiven(wanted) || (this.counts.get(keyOf(wanted)) ?? 0) > 0;
  }

  /** What could stand in the place of a name that is missing. */
  suggestions(is: Declaration['is']): Declaration[] {
    const { functions, variables } = this.environment;
    return [
      ...this.declared.slice(-SUGGESTED).reverse(),
      ...variables.map((name): Declaration => ({ is: 'variable', name })),
      ...[...functions].flatMap(([name, arities]) =>
        arities.map((arity): Declaration => ({ is: 'function', name, arity })),
      ),
    ].filter((declaration) => declaration.is === is);
  }

  private isGiven(wanted: Declaration): boolean {
    const { functions, variables } = this.environment;
    if (wanted.is === 'function') return functions.get(wanted.name)?.includes(wanted.arity) ?? false;
    return wanted.is === 'variable' && variables.includes(wanted.name);
  }

  private count(declaration: Declaration, change: number): void {
    const key = keyOf(declaration);
    this.counts.set(key, (this.counts.get(key) ?? 0) + change);
  }
}

function keyOf(declaration: Declaration): string {
  return `${declaration.name}/${declaration.is === 'function' ? declaration.arity : declaration.is}`;
}
