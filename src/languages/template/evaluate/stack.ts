import { spend } from '../../../core/budget.ts';
import { printable } from '../../../core/wording.ts';
import { unsupported } from '../../run-errors.ts';
import { fail } from './errors.ts';
import type { Result } from './value.ts';

/** Of blocks and template calls together. Go allows more, and JavaScript's stack does not. */
const MAX_NESTING = 400;

interface Variable {
  readonly name: string;
  value: Result;
}

/** The variables of a run, innermost last. */
export class Stack {
  private variables: Variable[] = [];
  private nesting = 0;

  /** A template sees no variable of its caller. */
  inTemplate(dot: Result, work: () => unknown): void {
    const outer = this.variables;
    this.variables = [{ name: '$', value: dot }];
    work();
    this.variables = outer;
  }

  inBlock<Outcome>(work: () => Outcome): Outcome {
    spend();
    if (++this.nesting > MAX_NESTING) unsupported(`recursion past the limit of ${MAX_NESTING} nested blocks`);
    const { length } = this.variables;
    const outcome = work();
    this.variables.length = length;
    this.nesting--;
    return outcome;
  }

  declare(name: string, value: Result): void {
    this.variables.push({ name, value });
  }

  assign(name: string, value: Result): void {
    this.find(name).value = value;
  }

  read(name: string): Result {
    return this.find(name).value;
  }

  private find(name: string): Variable {
    spend(this.variables.length >> 4);
    const variable = this.variables.findLast((other) => other.name === name);
    return variable ?? fail(`${printable(name)} has not been declared; set it with := first`);
  }
}
