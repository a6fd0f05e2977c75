// Runs `test` in this process, on Stages and cases that a test builds.
import { STANDARD_POLICY } from '../../../src/admission/policy.ts';
import { exitStatus } from '../../../src/cli/exit.ts';
import { painter } from '../../../src/offline/report/text.ts';
import { jsonReport, junitReport, textReport } from '../../../src/offline/stage-test/report.ts';
import { STAGE_TEST } from '../../../src/offline/stage-test/schema.ts';
import { runTests } from '../../../src/offline/stage-test/test.ts';
import { after, capture, fileOf, stage, when, WIDGET, writes } from '../../simulator/simulating.ts';

const FORMATS = { text: () => textReport(painter(false), 100), json: jsonReport, junit: junitReport };

export async function tested(paths: string[], output: keyof typeof FORMATS = 'text') {
  const { written, printer } = capture();
  const { summary, totals } = await runTests({ paths, policy: STANDARD_POLICY }, FORMATS[output](), printer);
  return {
    ...written,
    status: exitStatus(summary, {}, { unknown: totals.unjudged, unexpected: totals.failed }),
  };
}

export const START = { ...WIDGET, status: { phase: 'a' } };

export function testOf(stages: unknown[], ...cases: object[]): string {
  const whole = cases.map((one) => ({ name: 'a case', object: START, ...one }));
  return fileOf([{ ...STAGE_TEST, stages: [fileOf(stages)], cases: whole }]);
}

/** The JSON of one case. */
export async function judged(stages: unknown[], one: object) {
  return JSON.parse((await tested([testOf(stages, one)], 'json')).stdout).cases[0];
}

/** The Stage `from-to`, which takes a Widget from one phase to another. */
export function move(from: string, to: string, seconds = 1, weight = 1) {
  const spec = {
    ...when('.status.phase', from),
    ...after(seconds * 1000),
    ...writes(`phase: ${to}`),
    weight,
  };
  return stage(`${from}-${to}`, spec, WIDGET);
}

export const phase = (name: string) => `.status.phase == "${name}"`;
