// `stagedoor check`, from spawn to exit.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { BIN } from '../test/support/stagedoor.ts';
import { temporaryFolder } from '../test/support/tether.ts';
import { numbered, STAGE_YAML } from './objects.ts';
import { median, report, type Target } from './report.ts';

const RUNS = 5;

/** The dist/stagedoor.js of another build, such as the last release, to take turns with. */
const { BASELINE } = process.env;

export async function files(): Promise<void> {
  const stages = Array.from({ length: 1000 }, (_, number) => numbered(STAGE_YAML, number));
  measure('one Stage', stages.slice(0, 1));
  measure('1,000 Stages in one file', [stages.join('---\n')], { atMost: 1.5 });
  measure('1,000 Stages in 1,000 files', stages, { atMost: 1.5 });
}

function measure(name: string, texts: string[], target?: Target): void {
  const folder = temporaryFolder().path;
  for (const [index, text] of texts.entries()) fs.writeFileSync(path.join(folder, `${index}.yaml`), text);
  const rounds = Array.from({ length: RUNS }, () => ({
    ours: secondsToCheck(BIN, folder),
    baseline: BASELINE ? secondsToCheck(BASELINE, folder) : NaN,
  }));
  report(name, median(rounds.map(({ ours }) => ours)), 's');
  if (BASELINE)
    report(
      '  against the baseline',
      median(rounds.map(({ ours, baseline }) => ours / baseline)),
      'x',
      target,
    );
}

/** It throws if there is any finding. */
function secondsToCheck(bin: string, folder: string): number {
  const started = performance.now();
  execFileSync(process.execPath, [bin, 'check', '--strict', folder]);
  return (performance.now() - started) / 1000;
}
