// What each kind of expectation asks of a run.
import { remembered } from '../../core/remembered.ts';
import { printable } from '../../core/wording.ts';
import { show } from '../../kubernetes/storage/rejection.ts';
import { runJq } from '../../kwok/runtime/jq.ts';
import { compile } from '../../languages/jq/checker.ts';
import type { State } from '../../simulator/lifecycle.ts';
import { Limits } from '../../simulator/limits.ts';
import { showError, whyNotTrue } from '../simulate/expectations.ts';
import { duration } from '../simulate/report/words.ts';
import type { Expectation } from './schema.ts';
import type { Question } from './shares.ts';

interface Asked extends Question {
  /** What a run showed in the state that gave its answer, where its timeline may not tell. */
  found?(state: State): string;
}

/** The questions of one case. Together, their jq may take as much as playing the object may. */
export class Questions {
  private readonly limits = new Limits(0);

  /** `now` is where the clock starts. */
  constructor(private readonly now: number) {}

  of({ that, at, ever, plays, end }: Expectation): Asked {
    if (that !== undefined) return at === undefined ? this.last(that) : this.at(that, at);
    if (ever !== undefined) return this.ever(ever);
    if (end) return { atEnd: (state) => state.end === end, endsAtLoop: true };
    return {
      onStep: ({ transition }) => transition.play?.stage.name === plays || undefined,
      atEnd: () => false,
    };
  }

  private last(program: string): Asked {
    return {
      atEnd: this.test(program),
      found: (state) => `in the last state, ${this.describe(program, state)}`,
    };
  }

  /** The state after all that happens up to `time`, and at it. Nothing is true of an object that is gone. */
  private at(program: string, time: number): Asked {
    const test = this.test(program, time);
    return {
      onStep: ({ from, transition }) => (from.at + transition.wait > time ? test(from) : undefined),
      atEnd: (state) => state.end !== 'deleted' && test(state),
      found: (state) =>
        `at ${duration(time)}, ${state.end === 'deleted' ? 'the object is gone' : this.describe(program, state, time)}`,
    };
  }

  private ever(program: string): Asked {
    const test = this.test(program);
    return { onStep: ({ from, transition }) => test(from) || test(transition.to) || undefined, atEnd: test };
  }

  private test(program: string, time?: number): (state: State) => boolean {
    const known = new Map<State, boolean>();
    const isTrue = ({ object, at }: State): boolean =>
      whyNotTrue(program, object, this.now + (time ?? at)) === undefined;
    return (state) => remembered(known, state, () => this.limited(() => isTrue(state)));
  }

  /** Of a comparison, the left side says more than "false" does. */
  private describe(program: string, { object, at }: State, time = at): string {
    const compiled = compile(program);
    const query = compiled.ok ? compiled.tree.body : undefined;
    const left = query?.type === 'operation' && query.family === 'comparison' ? query.operands[0] : undefined;
    const shown = left ? program.slice(left.start, left.end) : program;
    const result = this.limited(() => runJq(shown, object, this.now + time));
    const values = result.ok
      ? printable(result.value.slice(0, 5).map(show).join(', '), 200) || 'nothing'
      : showError(result.problem);
    return `${printable(shown, 200)} gives ${values}`;
  }

  private limited<Result>(work: () => Result): Result {
    this.limits.admitPlay();
    return this.limits.run(work);
  }
}
