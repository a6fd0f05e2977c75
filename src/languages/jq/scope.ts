import { advised, suggestFrom, write } from '../../core/advice.ts';
import { type Fix } from '../../core/fix.ts';
import type { Span } from '../../core/span.ts';
import { printable, quote, series } from '../../core/wording.ts';
import { FUNCTIONS, VARIABLES } from './builtins.ts';

/** Functions of one name and different arities are different things, as are a label and a variable. */
export type Declaration =
  | { readonly type: 'function'; readonly name: string; readonly arity: number }
  | { readonly type: 'variable' | 'label'; readonly name: string };

/** Suggestions come from this many of the latest declarations, so that their cost has a bound. */
const SUGGESTED = 30;

/** The names in scope at one point of a walk. Looking one up takes constant time, however many there are. */
export class Scope {
  private readonly declared: Declaration[] = [];
  private readonly counts = new Map<string, number>();

  declare(declaration: Declaration): void {
    this.declared.push(declaration);
    this.count(declaration, 1);
  }

  /** Runs `visit`, and then forgets all that it declared. */
  block(visit: () => void): void {
    const mark = this.declared.length;
    visit();
    for (const declaration of this.declared.splice(mark)) this.count(declaration, -1);
  }

  has(wanted: Declaration): boolean {
    return isBuiltIn(wanted) || (this.counts.get(keyOf(wanted)) ?? 0) > 0;
  }

  /** Names that could stand in the place of a missing one, the innermost first. */
  names(type: Declaration['type']): string[] {
    const given = { function: FUNCTIONS.keys(), variable: VARIABLES, label: [] }[type];
    const declared = this.latest().filter((declaration) => declaration.type === type);
    return [...declared.map(({ name }) => name), ...given];
  }

  /** The numbers of arguments that a function of this name could be called with, in order. */
  arities(name: string): number[] {
    const arities = new Set(FUNCTIONS.get(name));
    for (const each of this.latest()) {
      if (each.type === 'function' && each.name === name) arities.add(each.arity);
    }
    return [...arities].sort((a, b) => a - b);
  }

  private latest(): Declaration[] {
    return this.declared.slice(-SUGGESTED).reverse();
  }

  private count(declaration: Declaration, change: number): void {
    const key = keyOf(declaration);
    this.counts.set(key, (this.counts.get(key) ?? 0) + change);
  }
}

function isBuiltIn(wanted: Declaration): boolean {
  if (wanted.type === 'function') return FUNCTIONS.get(wanted.name)?.includes(wanted.arity) ?? false;
  return wanted.type === 'variable' && VARIABLES.includes(wanted.name);
}

function keyOf(declaration: Declaration): string {
  return `${declaration.name}/${declaration.type === 'function' ? declaration.arity : declaration.type}`;
}

const ONE_INPUT = 'the only input is .';

/** Names from C jq, gojq's command line and other languages, with what to do without them. */
const ADVICE = new Map([
  ['input', ONE_INPUT],
  ['inputs', ONE_INPUT],
  ['debug', 'only the jq command has it, so drop it'],
  ['stderr', 'only the jq command has it, so drop it'],
  ['$__loc__', 'gojq does not have it'],
  ['self', 'the input is ., so start the path with its dot'],
]);

const SYNONYMS = new Map([
  ['keys_unsorted', 'keys'],
  ['leaf_paths', 'paths(scalars)'],
  ['len', 'length'],
  ['size', 'length'],
  ['nil', 'null'],
]);

/** A shorter name with no arguments may as well be a field that lacks its dot, as `value` is. */
const SHORTEST_FIXED = 6;

/** Says that `wanted` is not in scope, and what was probably meant. */
export function unknownName(wanted: Declaration, scope: Scope, span: Span): { message: string; fix?: Fix } {
  const { type, name } = wanted;
  const arities = scope.arities(name);
  if (type === 'function' && arities.length > 0) return { message: wrongArity(name, wanted.arity, arities) };
  const unknown = `unknown ${type} ${quote(name)}`;
  const synonym = SYNONYMS.get(name);
  const isBare = type === 'function' && wanted.arity === 0;
  const advice = synonym ? write(synonym, isBare && name !== 'size' ? span : undefined) : ADVICE.get(name);
  if (advice) return advised(unknown, advice);
  // Functions that start with an underscore are gojq's own workings.
  const names = scope.names(type).filter((other) => !other.startsWith('_'));
  const near = suggestFrom(names, name, isBare && name.length < SHORTEST_FIXED ? undefined : span);
  return advised(unknown, near ?? howToFix(wanted));
}

function wrongArity(name: string, given: number, arities: readonly number[]): string {
  const takes = series(arities.map(String), 'or');
  const problem = `${quote(name)} takes ${takes} argument${takes === '1' ? '' : 's'}, not ${given}`;
  if (takes === '0') return `${problem}; pipe the value into it, as in .a | ${printable(name)}`;
  const needsMore = given > 0 && arities.some((arity) => arity > given);
  return needsMore ? `${problem}; arguments are separated by ";", not ","` : problem;
}

function howToFix(wanted: Declaration): string {
  const name = printable(wanted.name, 40);
  if (wanted.type === 'function') {
    return wanted.arity === 0
      ? `write .${name} for a field, or "${name}" for a string`
      : 'define it with def';
  }
  return wanted.type === 'label' ? `put label ${name} | before it` : `bind it first with ... as ${name} |`;
}
