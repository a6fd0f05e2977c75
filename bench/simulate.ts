// `stagedoor simulate`, from spawn to exit, on six Stages that take a Pod from its creation to its deletion.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { stagedoor } from '../test/support/stagedoor.ts';
import { temporaryFolder } from '../test/support/tether.ts';
import { median, report } from './report.ts';

const RUNS = 5;
export const STAGES = path.join(import.meta.dirname, 'lifecycle.yaml');

export async function simulate(): Promise<void> {
  const file = path.join(temporaryFolder().path, 'pods.json');
  fs.writeFileSync(
    file,
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items: Array.from({ length: 1000 }, pod) }),
  );
  report('six Stages on the built-in samples', await secondsToSimulate(2), 's', { atMost: 1 });
  report('six Stages on 1,000 Pods', await secondsToSimulate(1000, '--object', file), 's', { atMost: 5 });
}

/** Every other one belongs to a Job and has an init container, and so takes five plays in place of two. */
export function pod(_: unknown, number: number): object {
  const container = (name: string) => ({ name, image: `example.com/${name}:${number}` });
  const isJob = number % 2 === 1;
  const owner = { apiVersion: 'batch/v1', kind: 'Job', name: 'job', uid: String(number) };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `pod-${number}`, ownerReferences: isJob ? [owner] : [] },
    spec: {
      initContainers: isJob ? [container('setup')] : [],
      containers: ['main', 'helper'].map(container),
    },
  };
}

export function secondsToSimulate(objects: number, ...flags: string[]): Promise<number> {
  const lastLine = new RegExp(`Played 5 of 6 Stages on ${objects} objects: .* 0 errors, 0 warnings`);
  return secondsToRun(['simulate', STAGES, ...flags], lastLine);
}

export async function secondsToRun(args: string[], lastLine: RegExp): Promise<number> {
  const times: number[] = [];
  while (times.length < RUNS) {
    const started = performance.now();
    const { stdout } = await stagedoor(args);
    times.push((performance.now() - started) / 1000);
    assert.match(stdout, lastLine);
  }
  return median(times);
}
