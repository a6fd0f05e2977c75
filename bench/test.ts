// `stagedoor test` on 100 cases, from spawn to exit, against `simulate` on the samples of the same six Stages.
import fs from 'node:fs';
import path from 'node:path';
import { STAGE_TEST } from '../src/offline/stage-test/schema.ts';
import { temporaryFolder } from '../test/support/tether.ts';
import { medianSeconds } from './commands.ts';
import { GENERAL_FILES } from './objects.ts';
import { report } from './report.ts';
import { pod, simulating } from './simulate.ts';

export async function test(): Promise<void> {
  const file = path.join(temporaryFolder().path, 'test.json');
  const cases = Array.from({ length: 100 }, caseOf);
  fs.writeFileSync(file, JSON.stringify({ ...STAGE_TEST, stages: GENERAL_FILES, cases }));
  const testing = medianSeconds({ args: ['test', file], summary: /^100 cases: 100 passed/m });
  report('100 cases on six Stages', testing, 's');
  report('against simulate on its samples', testing / medianSeconds(simulating()), 'x', { atMost: 3 });
}

/** Each has a Pod of its own, and in one of four a user deletes it. */
function caseOf(_: unknown, number: number): object {
  const isDeleted = number % 4 === 0;
  return {
    name: `case ${number}`,
    object: pod(_, number),
    events: isDeleted ? [{ at: '10m', delete: true }] : [],
    expect: [
      { ever: '.status.phase == "Running"' },
      { that: '.status.phase != "Pending"', at: '5m' },
      { end: isDeleted ? 'deleted' : 'settled' },
    ],
  };
}
