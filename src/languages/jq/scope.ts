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
const SUGGESTED = 30;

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

  /** Names that could stand in the place of a missing one, the innermost first. */
  names(is: Declaration['is']): string[] {
    const { functions, variables } = this.environment;
    const given = { function: functions.keys(), variable: variables, label: [] }[is];
    const declared = this.latest().filter((declaration) => declaration.is === is);
    return [...declared.map(({ name }) => name), ...given];
  }

  /** The numbers of arguments that a function of this name could be called with, in order. */
  arities(name: string): number[] {
    const arities = new Set(this.environment.functions.get(name));
    for (const each of this.latest()) {
      if (each.is === 'function' && each.name === name) arities.add(each.arity);
    }
    return [...arities].sort((a, b) => a - b);
  }

  private latest(): Declaration[] {
    return this.declared.slice(-SUGGESTED).reverse();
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
