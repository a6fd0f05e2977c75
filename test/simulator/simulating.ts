// Runs `simulate` and `check` in this process, on objects that a test builds.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, vi } from 'vitest';
import { command as check } from '../../src/cli/check.ts';
import { command as simulate } from '../../src/cli/simulate.ts';
import { temporaryFolder } from '../support/tether.ts';

export const NOW = '2026-01-01T00:00:00Z';

const folder = temporaryFolder();
afterAll(() => folder.remove());
let files = 0;

export function fileOf(objects: unknown[] | string): string {
  const file = path.join(folder.path, `${files++}.yaml`);
  const documents = () =>
    [objects]
      .flat()
      .filter(Boolean)
      .map((object) => JSON.stringify(object));
  fs.writeFileSync(file, typeof objects === 'string' ? objects : documents().join('\n---\n'));
  return file;
}

/** The name of the temporary folder is left out of what it writes. */
export async function run(name: 'check' | 'simulate', ...args: string[]) {
  const written = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((stream) =>
    vi.spyOn(process[stream], 'write').mockImplementation((text) => {
      written[stream] += String(text).replaceAll(`${folder.path}/`, '');
      return true;
    }),
  );
  try {
    await { check, simulate }[name].exitOverride().parseAsync(args, { from: 'user' });
    return { ...written, status: process.exitCode };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

export async function checked(objects: unknown[] | string) {
  return JSON.parse((await run('check', fileOf(objects), '--output=json')).stdout);
}

/** With no objects, it plays on the samples. */
export function simulatedText(stages: unknown[] | string, objects?: unknown[], ...flags: string[]) {
  const given = objects ? ['--object', fileOf(objects)] : [];
  return run('simulate', fileOf(stages), ...given, '--now', NOW, ...flags);
}

/** The JSON report, with the exit status, and with the findings that are not those of `check` as `own`. */
export async function simulated(stages: unknown[] | string, objects?: unknown[], ...flags: string[]) {
  const { stdout, status } = await simulatedText(stages, objects, '--output=json', ...flags);
  const report = JSON.parse(stdout);
  return { ...report, status, own: report.findings.filter(({ rule }) => rule.startsWith('simulate/')) };
}

export function stage(name: string, spec: object, { apiVersion, kind } = POD) {
  return {
    apiVersion: 'kwok.x-k8s.io/v1alpha1',
    kind: 'Stage',
    metadata: { name },
    spec: { resourceRef: { apiGroup: apiVersion, kind }, selector: {}, ...spec },
  };
}

/** A selector that wants one of these values, or with none that there be nothing. */
export function when(key: string, ...values: string[]) {
  const term = values.length > 0 ? { key, operator: 'In', values } : { key, operator: 'DoesNotExist' };
  return { selector: { matchExpressions: [term] } };
}

export const writes = (statusTemplate: string) => ({ next: { statusTemplate } });
export const after = (durationMilliseconds: number) => ({ delay: { durationMilliseconds } });

export const POD = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'web' },
  spec: { containers: [{ name: 'app', image: 'example.com/app:1' }] },
};

/** Of a kind with no schema. */
export const WIDGET = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'blue' }, spec: {} };
