// Plays one case, and holds its lifecycle to the expectations.
import type { Policy } from '../../admission/policy.ts';
import { Verdict } from '../../admission/verdict.ts';
import type { Path } from '../../core/path.ts';
import { didYouMean, messageOf, quote } from '../../core/wording.ts';
import type { JsonObject } from '../../kubernetes/json.ts';
import { resolveKind, type SchemaSources } from '../../kubernetes/resolve.ts';
import { openKind } from '../../kubernetes/schema/built-in.ts';
import { Rejection } from '../../kubernetes/storage/rejection.ts';
import type { UserEvent } from '../../simulator/events.ts';
import type { Lifecycle, PlayOptions, Run } from '../../simulator/lifecycle.ts';
import { limitOf } from '../../simulator/limits.ts';
import { failed } from '../../simulator/rules.ts';
import { kindOfObject, type Result, Simulation } from '../../simulator/simulation.ts';
import type { Stage } from '../../simulator/stage.ts';
import type { Inputs } from '../simulate/inputs.ts';
import { describeDropped } from '../simulate/objects.ts';
import { runsAsJson } from '../simulate/report/json.ts';
import { timelineOfRun } from '../simulate/report/timeline.ts';
import { duration } from '../simulate/report/words.ts';
import { amountOf, chanceOf, EVERY_RUN, isMetAnyway, shareAgainst } from './chance.ts';
import { checkFields } from './fields.ts';
import type { StageTest } from './form.ts';
import { Questions } from './questions.ts';
import { type Problem, problemAt, problemOf, type ShownRun } from './result.ts';
import type { Case, Expectation } from './schema.ts';
import { sharesOf } from './shares.ts';

interface CaseContext extends Pick<PlayOptions, 'now'> {
  readonly policy: Policy;
  readonly test: StageTest;
  /** That of the case in its test. */
  readonly path: Path;
  readonly inputs: Inputs;
  readonly schemas: SchemaSources;
  readonly object: JsonObject;
}

const GIVE_UNTIL = 'give the case an "until"';

export class CaseRun {
  readonly played = new Set<Stage>();
  private readonly events: UserEvent[];
  private readonly questions: Questions;
  private timed: Result | undefined;

  constructor(
    private readonly written: Case,
    private readonly context: CaseContext,
  ) {
    this.questions = new Questions(context.now);
    this.events = (written.events ?? []).map(({ at, patch, subresource }) =>
      patch ? { at, patch, subresource } : { at, delete: true },
    );
  }

  problems(): Problem[] {
    const unknown = [...this.unknownStages()];
    if (unknown.length > 0) return unknown;
    try {
      return this.judge(this.play());
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      return [
        this.problem('unjudged', this.context.path.child('object'), `cannot be stored: ${error.message}`),
      ];
    }
  }

  private *unknownStages(): Iterable<Problem> {
    const names = this.context.inputs.stages.map(({ name }) => name);
    for (const [index, { plays }] of this.written.expect.entries()) {
      if (plays === undefined || names.includes(plays)) continue;
      const message = `there is no Stage ${quote(plays)} in "stages"${didYouMean(plays, names)}`;
      yield this.problem('unjudged', this.pathOf(index).child('plays'), message);
    }
  }

  /** Each case has a simulation of its own, so that none changes the findings or the limits of another. */
  private play(timedUntil?: number): Result {
    const { inputs, schemas, object, now, policy } = this.context;
    const { kwokVersion } = policy;
    const options = { now, kwokVersion, events: this.events, until: this.written.until, timedUntil };
    return new Simulation(inputs.stages, schemas, options).play(object);
  }

  private judge(result: Result): Problem[] {
    for (const { transitions } of result.lifecycle.states)
      for (const { play } of transitions) if (play) this.played.add(play.stage);
    const unknown = result.runs.find(({ last }) => last.end === 'unknown');
    if (unknown) return [this.cutShort(this.context.path, result, unknown)];
    const errors = [...this.errors(result)];
    const unmet = this.written.expect.flatMap(
      (one, index) => this.unmet(one, this.pathOf(index), result) ?? [],
    );
    // After an error the case has failed, whatever else is open.
    const shown = errors.length > 0 ? unmet.filter(({ effect }) => effect === 'failed') : unmet;
    return [...this.unknownFields(), ...this.warnings(result), ...errors, ...shown];
  }

  private *errors(result: Result): Iterable<Problem> {
    const expectsFailure = this.written.expect.some(
      ({ end, chance }) => end === 'failed' && chance?.high !== 0,
    );
    for (const found of result.findings) {
      const isFailure = found.finding.rule === failed;
      const [reported] = this.context.inputs.reported(found);
      if (reported?.level !== 'error' || (isFailure && expectsFailure)) continue;
      const run = result.runs.find(({ last }) => last.end === (isFailure ? 'failed' : 'loop'));
      yield { ...problemOf(reported, 'failed'), run: run && this.show(result, run) };
    }
  }

  /** These only warn, since a case may mean to show that a field is never stored. */
  private *unknownFields(): Iterable<Problem> {
    const { test, object, schemas, policy } = this.context;
    const schema = resolveKind(kindOfObject(object), schemas)?.schema ?? openKind();
    const verdict = new Verdict(policy);
    for (const [index, expectation] of this.written.expect.entries())
      for (const finding of checkFields(expectation, this.pathOf(index), schema))
        if (verdict.levelOf(finding) !== 'off')
          yield problemOf({ finding, location: test.document.locate(finding) }, 'warning');
  }

  /** What the case says, and the API server ignores. */
  private *warnings(result: Result): Iterable<Problem> {
    const { path } = this.context;
    for (const text of describeDropped(result)) yield this.problem('warning', path.child('object'), text);
    const effective = new Set(
      result.lifecycle.states.flatMap(({ object, transitions }) =>
        transitions.filter(({ to }) => to.object !== object).map(({ event }) => event),
      ),
    );
    for (const [index, event] of this.events.entries()) {
      if (!('patch' in event) || effective.has(event)) continue;
      const fix = 'status' in event.patch && !event.subresource ? '; write "subresource: status"' : '';
      yield this.problem('warning', path.child('events').index(index), `changes nothing in any run${fix}`);
    }
  }

  private unmet(expectation: Expectation, path: Path, untimed: Result): Problem | undefined {
    const { at, chance: wanted = EVERY_RUN } = expectation;
    const closing = this.closingTime(untimed.lifecycle);
    if (at !== undefined && at >= closing)
      return this.problem(
        'unjudged',
        path.child('at'),
        `the case loops from ${duration(closing)} on; ${GIVE_UNTIL}`,
      );
    const result = at === undefined ? untimed : this.withExactTimes(untimed, closing);
    const question = this.questions.of(expectation);
    try {
      const shares = sharesOf(result.lifecycle, question);
      const against = shareAgainst(shares, wanted);
      const open = shares.get('open');
      if (!against)
        return open && !isMetAnyway(shares, wanted) ? this.cutShort(path, result, open.likeliest) : undefined;
      const run = this.show(result, against.likeliest, question.found?.(against.answeredIn));
      const message = `holds in ${amountOf(shares, wanted)}; expected ${wanted.text}`;
      return { ...this.problem('failed', path, message), chance: chanceOf(shares, true), run };
    } catch (error) {
      const limit = limitOf(error);
      return this.problem(
        'unjudged',
        path,
        `cannot be judged: ${limit ? `its jq stopped at ${limit}` : messageOf(error)}`,
      );
    }
  }

  /** Without `until`, nothing is known of the time after a loop has closed. */
  private closingTime({ states }: Lifecycle): number {
    if (this.written.until !== undefined) return Infinity;
    return states.reduce(
      (earliest, { end, at }) => (end === 'loop' ? Math.min(earliest, at) : earliest),
      Infinity,
    );
  }

  /** Without `until`, branches that reach a state at different times join. If any did, the case is played again. */
  private withExactTimes(result: Result, closing: number): Result {
    const { states } = result.lifecycle;
    const hasJoins = states.flatMap(({ transitions }) => transitions).length >= states.length;
    if (this.written.until !== undefined || !hasJoins) return result;
    const latest = this.written.expect.reduce(
      (time, { at = 0 }) => (at < closing ? Math.max(time, at) : time),
      0,
    );
    return (this.timed ??= this.play(latest));
  }

  private cutShort(path: Path, result: Result, run: Run): Problem {
    const why = run.last.cause ?? `it depends on what follows a loop; ${GIVE_UNTIL}`;
    return { ...this.problem('unjudged', path, `cannot be judged: ${why}`), run: this.show(result, run) };
  }

  private show({ object }: Result, run: Run, found?: string): ShownRun {
    const [json] = runsAsJson({ object, runs: [{ ...run, unmet: [] }] });
    return { chance: run.chance, found, rows: timelineOfRun(run, this.written.until), json };
  }

  private pathOf(expectation: number): Path {
    return this.context.path.child('expect').index(expectation);
  }

  private problem(effect: Problem['effect'], path: Path, message: string): Problem {
    return problemAt(this.context.test, path, message, effect);
  }
}
