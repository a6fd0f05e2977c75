// `stagedoor check`, from spawn to exit.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { stagedoor } from '../test/support/stagedoor.ts';
import { temporaryFolder } from '../test/support/tether.ts';
import { numbered, STAGE_YAML } from './objects.ts';
import { median, report } from './report.ts';

const RUNS = 5;

export async function files(): Promise<void> {
  const stages = Array.from({ length: 1000 }, (_, number) => numbered(STAGE_YAML, number));
  report('one Stage', await secondsToCheck(stages.slice(0, 1)), 's', { atMost: 0.4 });
  report('1,000 Stages in one file', await secondsToCheck([stages.join('---\n')]), 's', { atMost: 2 });
  report('1,000 Stages in 1,000 files', await secondsToCheck(stages), 's', { atMost: 2 });
}

async function secondsToCheck(texts: string[]): Promise<number> {
  const folder = temporaryFolder().path;
  for (const [index, text] of texts.entries()) fs.writeFileSync(path.join(folder, `${index}.yaml`), text);
  const times: number[] = [];
  while (times.length < RUNS) {
    const started = performance.now();
    const { status, stdout } = await stagedoor(['check', '--strict', folder]);
    times.push((performance.now() - started) / 1000);
    assert.equal(status, 0, stdout);
  }
  return median(times);
}
