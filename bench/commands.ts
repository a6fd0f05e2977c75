// Times a command from spawn to exit.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { releasedCommand } from '../test/support/released.ts';
import { BIN, environment } from '../test/support/stagedoor.ts';
import { median, report, type Target } from './report.ts';
import { repeats } from './scale.ts';

const RUNS = repeats(5);

export interface Command {
  args: string[];
  /** What it prints only if it did all of the work. */
  summary: RegExp;
}

export function medianSeconds(command: Command): number {
  return median(Array.from({ length: RUNS }, () => secondsOf(command)));
}

/** The two take turns, so that a slow spell of the machine hits them alike. */
export function reportAgainstRelease(measure: string, command: Command, target?: Target): void {
  const released = releasedCommand();
  const rounds = Array.from({ length: RUNS }, () => [secondsOf(command), secondsOf(command, released)]);
  report(measure, median(rounds.map(([ours]) => ours)), 's');
  report('  against the release', median(rounds.map(([ours, theirs]) => ours / theirs)), 'x', target);
}

function secondsOf({ args, summary }: Command, bin = BIN): number {
  const started = performance.now();
  const options = { env: environment(), maxBuffer: 2 ** 28, stdio: 'pipe' } as const;
  const output = execFileSync(process.execPath, [bin, ...args], options);
  const seconds = (performance.now() - started) / 1000;
  assert.match(output.subarray(-1000).toString(), summary);
  return seconds;
}
