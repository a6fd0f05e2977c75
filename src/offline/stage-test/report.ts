// The three forms of the report of `test`.
import XmlBuilder from 'fast-xml-builder';
import { printableName } from '../../core/names.ts';
import { remembered } from '../../core/remembered.ts';
import { counted, printable } from '../../core/wording.ts';
import type { Format } from '../report/format.ts';
import { jsonFormat } from '../report/json.ts';
import { diagnostic, LONGEST, type Paint, painter, textFormat } from '../report/text.ts';
import { layOut } from '../simulate/report/layout.ts';
import { percentage } from '../simulate/report/words.ts';
import type { CaseResult, Problem, Totals } from './result.ts';

export interface TestFormat {
  /** What can be written at once. */
  case(result: CaseResult): string;
  /** The format of what follows the cases: findings about the Stages, and the totals. */
  finish(totals: Totals): Format;
}

const LABELS = {
  passed: ['green', 'passed'],
  failed: ['red', 'FAILED'],
  unjudged: ['yellow', 'NOT JUDGED'],
} as const;

export function textReport(paint: Paint, width: number): TestFormat {
  let file: string | undefined;
  // The cases of a test share its problems.
  const shown = new WeakSet<Problem>();
  return {
    case({ name, location, status, problems }) {
      const heading = location.file === file ? '' : `${paint('bold', printable(location.file, LONGEST))}\n`;
      file = location.file;
      const fresh = problems.filter((problem) => !shown.has(problem));
      for (const problem of fresh) shown.add(problem);
      const details = fresh.map((problem) => `\n${describe(problem, paint, width)}`).join('');
      const [colour, label] = LABELS[status];
      return `${heading}  ${paint(colour, label)}  ${printable(name, LONGEST)}\n${details && `${details}\n`}`;
    },
    finish: (totals) => ({
      ...textFormat(paint),
      closing: ({ failures }) => `${lastLine(totals, failures)}\n`,
    }),
  };
}

function describe(problem: Problem, paint: Paint, width: number): string {
  const { run } = problem;
  const head = diagnostic({ ...problem, level: levelOf(problem) }, paint);
  if (!run) return head;
  const which = problem.chance === undefined ? 'such run' : 'run against it';
  const found = run.found === undefined ? [] : [{ indent: '  ', text: run.found }];
  return `${head}The likeliest ${which} (${percentage(run.chance)}):\n${layOut([...run.rows, ...found], paint, width)}`;
}

function levelOf({ effect }: Problem): 'error' | 'warning' {
  return effect === 'warning' ? 'warning' : 'error';
}

function lastLine({ passed, failed, unjudged, unplayed }: Totals, failures: readonly string[]): string {
  const counts = [`${passed} passed`, `${failed} failed`];
  if (unjudged > 0) counts.push(`${unjudged} not judged`);
  if (failures.length > 0) counts.push(counted(failures.length, 'other error'));
  const names = unplayed.map(printableName).join(', ');
  return `${counted(passed + failed + unjudged, 'case')}: ${counts.join(', ')}.${names && ` Never played: ${names}.`}`;
}

/** Scripts rely on its fields, so one may be added but never changed. */
export function jsonReport(): TestFormat {
  const cases: object[] = [];
  return {
    case({ name, location: { file, line }, status, problems }) {
      cases.push({ name, file, line, status, problems: problems.map(problemAsJson) });
      return '';
    },
    finish: ({ unplayed, ...counts }) =>
      jsonFormat({ summary: { cases: cases.length, ...counts }, cases, unplayed }),
  };
}

function problemAsJson(problem: Problem): object {
  const { rule, message, location, chance, run } = problem;
  const { file, line, column } = location ?? {};
  return {
    level: levelOf(problem),
    rule,
    message,
    file,
    line,
    column,
    chance,
    found: run?.found,
    run: run?.json,
  };
}

/** A file is a suite. A case that cannot be judged is an `error`, and so is a file that cannot be read. */
export function junitReport(): TestFormat {
  const suites = new Map<string, TestCase[]>();
  const add = (suite: string, one: TestCase): void => {
    remembered(suites, suite, () => []).push(one);
  };
  return {
    case(result) {
      add(result.location.file, testCaseOf(result));
      return '';
    },
    finish: () => ({
      opening: '',
      finding: () => '',
      closing({ failures }) {
        for (const message of failures.map((text) => printable(text, LONGEST)))
          add('stagedoor', { '@name': message, '@classname': 'stagedoor', error: { '@message': message } });
        return junitOf(suites);
      },
    }),
  };
}

/** An element, as the builder takes it: an attribute starts with `@`. */
type TestCase = Record<string, unknown>;

function testCaseOf({ name, location, status, problems }: CaseResult): TestCase {
  const file = printable(location.file, LONGEST);
  const element = {
    '@name': printable(name, LONGEST),
    '@classname': file,
    '@file': file,
    '@line': location.line,
  };
  const text = problems.map((problem) => describe(problem, painter(false), 100)).join('\n');
  const first = problems.find(({ effect }) => effect === status);
  if (!first) return text ? { ...element, 'system-out': text } : element;
  const detail = { '@message': printable(first.message, LONGEST), '#text': text };
  return { ...element, [status === 'failed' ? 'failure' : 'error']: detail };
}

function junitOf(suites: ReadonlyMap<string, TestCase[]>): string {
  const countsOf = (cases: TestCase[]): object => ({
    '@tests': cases.length,
    '@failures': cases.filter(({ failure }) => failure).length,
    '@errors': cases.filter(({ error }) => error).length,
  });
  const testsuite = Array.from(suites, ([name, testcase]) => ({
    '@name': printable(name, LONGEST),
    ...countsOf(testcase),
    testcase,
  }));
  const builder = new XmlBuilder({
    format: true,
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    suppressBooleanAttributes: false,
    suppressEmptyNode: true,
  });
  return builder.build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: { '@name': 'stagedoor', ...countsOf([...suites.values()].flat()), testsuite },
  });
}
