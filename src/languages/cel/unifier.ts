import { spend } from '../../core/budget.ts';
import { type CelType, DYN, mapParameters, NULL, parameter } from './types.ts';

/** Deeper than brackets can nest, so only a type that is built up step by step gets there. */
const MAX_TYPE_DEPTH = 300;

/** Bounds one comparison of types, and so their size. A type of thousands of parts is never written by hand. */
const MAX_TYPE_STEPS = 20_000;

/** Thrown when a type outgrows those limits. Each `.map(x, {x: x})` doubles one, in cel-go too. */
export class TypesTooLarge extends Error {}

/**
 * Learns what type variables stand for, from the types that they meet. A variable is not fixed by the first:
 * one that has met `int` widens when it meets `dyn`. So the order of calls matters, as does that of arguments.
 */
export class Unifier {
  private readonly bindings = new Map<CelType, CelType>();
  /** What the attempt under way has overwritten, to be put back if it fails. */
  private readonly trail: [variable: CelType, before: CelType | undefined][] = [];
  /** Since the last walk that began at the top of a type. */
  private steps = 0;

  /** Whether each type goes with its counterpart. If one does not, nothing is learnt from the others. */
  unify(found: readonly CelType[], wanted: readonly CelType[]): boolean {
    const fits = this.allFit(found, wanted, 0);
    for (let change = this.trail.pop(); change; change = this.trail.pop()) {
      if (fits) continue;
      const [variable, before] = change;
      if (before) this.bindings.set(variable, before);
      else this.bindings.delete(variable);
    }
    return fits;
  }

  /** The type of a collection that holds both. */
  join(a: CelType, b: CelType): CelType {
    return this.unify([a], [b]) ? this.wider(a, b, 0) : DYN;
  }

  /** The type with all that is known of its variables filled in. */
  resolve(type: CelType, depth = 0): CelType {
    this.step(depth);
    const bound = this.bindings.get(type);
    if (bound) return this.resolve(bound, depth + 1);
    return mapParameters(type, (inner) => this.resolve(inner, depth + 1));
  }

  same(a: CelType, b: CelType, depth = 0): boolean {
    this.step(depth);
    if (a === b) return true;
    if (a.type === 'variable' || a.type !== b.type || a.name !== b.name) return false;
    return a.parameters.every((inner, position) => this.same(inner, parameter(b, position), depth + 1));
  }

  private allFit(found: readonly CelType[], wanted: readonly CelType[], depth: number): boolean {
    return (
      found.length === wanted.length &&
      found.every((type, position) => this.fits(type, wanted[position] ?? DYN, depth))
    );
  }

  private fits(a: CelType, b: CelType, depth: number): boolean {
    this.step(depth);
    if (b.type === 'variable') {
      if (this.bindings.has(b) || a.type !== 'variable') return this.meet(b, a, depth + 1);
      return this.meet(b, a, depth + 1) || this.meet(a, b, depth + 1);
    }
    if (a.type === 'variable') return this.meet(a, b, depth + 1);
    if (a.type === 'dyn' || b.type === 'dyn') return true;
    if (a === NULL || b === NULL) return a.nullable && b.nullable;
    if (a.type !== b.type || a.name !== b.name) return false;
    return a.type === 'type' || this.allFit(a.parameters, b.parameters, depth + 1);
  }

  private meet(variable: CelType, type: CelType, depth: number): boolean {
    if (variable === type) return true;
    const bound = this.bindings.get(variable);
    if (!bound) return this.bind(variable, type, depth);
    if (this.same(type, bound, depth)) return true;
    if (!this.fits(type, bound, depth)) return false;
    this.bind(variable, this.wider(type, bound, depth), depth);
    return true;
  }

  /** Declines to make a type a part of itself. */
  private bind(variable: CelType, type: CelType, depth: number): boolean {
    if (this.mentions(type, variable, depth)) return false;
    this.trail.push([variable, this.bindings.get(variable)]);
    this.bindings.set(variable, type);
    return true;
  }

  private mentions(type: CelType, variable: CelType, depth: number): boolean {
    this.step(depth);
    if (type === variable) return true;
    const bound = this.bindings.get(type);
    return (bound ? [bound] : type.parameters).some((inner) => this.mentions(inner, variable, depth + 1));
  }

  private wider(a: CelType, b: CelType, depth: number): CelType {
    return this.covers(a, b, depth) ? a : b;
  }

  /** Whether `a` says no more than `b` does, in every part. */
  private covers(a: CelType, b: CelType, depth: number): boolean {
    this.step(depth);
    if (a.type === 'dyn' || a.type === 'variable') return true;
    if (a.type !== b.type || a.name !== b.name) return false;
    if (a.type === 'type') return true;
    return a.parameters.every((inner, position) => this.covers(inner, parameter(b, position), depth + 1));
  }

  private step(depth: number): void {
    spend();
    this.steps = depth === 0 ? 0 : this.steps + 1;
    if (this.steps > MAX_TYPE_STEPS || depth > MAX_TYPE_DEPTH) throw new TypesTooLarge();
  }
}
