// What became of a case. It holds no lifecycle, so that memory does not grow with the states of all cases.
import type { Path } from '../../core/path.ts';
import type { Location } from '../input/source.ts';
import type { ReportedFinding } from '../outcome.ts';
import { sentenceOf } from '../report/format.ts';
import type { Row } from '../simulate/report/layout.ts';
import type { StageTest } from './form.ts';

export interface Problem {
  /** What it makes of the case. A warning leaves it passed. */
  readonly effect: 'failed' | 'unjudged' | 'warning';
  readonly message: string;
  readonly location: Location | undefined;
  readonly rule?: string;
  /** For an expectation that is not met, the share of runs in which it holds. */
  readonly chance?: number;
  readonly run?: ShownRun | undefined;
}

export interface ShownRun {
  readonly chance: number;
  readonly found: string | undefined;
  readonly rows: readonly Row[];
  readonly json: object | undefined;
}

type Status = 'passed' | 'failed' | 'unjudged';

export interface CaseResult {
  readonly name: string;
  readonly location: Location;
  readonly status: Status;
  readonly problems: readonly Problem[];
}

export interface Totals extends Record<Status, number> {
  /** The names of the Stages that played in no case. */
  readonly unplayed: readonly string[];
}

export function resultOf(name: string, location: Location, problems: readonly Problem[]): CaseResult {
  const has = (effect: Status): boolean => problems.some((problem) => problem.effect === effect);
  return {
    name,
    location,
    status: has('unjudged') ? 'unjudged' : has('failed') ? 'failed' : 'passed',
    problems,
  };
}

export function problemOf(
  { finding, location }: Pick<ReportedFinding, 'finding' | 'location'>,
  effect: Problem['effect'] = 'unjudged',
): Problem {
  return { effect, message: sentenceOf({ finding, location }), location, rule: finding.rule.id };
}

export function problemAt(
  test: StageTest,
  path: Path,
  message: string,
  effect: Problem['effect'] = 'unjudged',
): Problem {
  return { effect, message: `${path.toString()}: ${message}`, location: test.locate(path) };
}
