// Runs `simulate` and `check` in this process, on objects that a test builds.
import fs from 'node:fs';
import path from 'node:path';
import { Writable } from 'node:stream';
import { STANDARD_POLICY } from '../../src/admission/policy.ts';
import { exitStatus } from '../../src/cli/exit.ts';
import { check } from '../../src/offline/check/check.ts';
import { inputsAt } from '../../src/offline/input/files.ts';
import { jsonFormat } from '../../src/offline/report/json.ts';
import { Printer } from '../../src/offline/report/printer.ts';
import { painter } from '../../src/offline/report/text.ts';
import { jsonReport, mermaidReport, textReport } from '../../src/offline/simulate/report/formats.ts';
import { simulate, type SimulateOptions } from '../../src/offline/simulate/simulate.ts';
import { temporaryFolder } from '../support/tether.ts';

export const NOW = '2026-01-01T00:00:00Z';

// Test files may share this module, so the folder stays until the process ends.
const folder = temporaryFolder();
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

/** A printer, and what it has written so far, without the name of the temporary folder. */
export function capture() {
  const written = { stdout: '', stderr: '' };
  const into = (name: keyof typeof written) =>
    new Writable({
      write(chunk, _, done) {
        written[name] += String(chunk).replaceAll(`${folder.path}/`, '');
        done();
      },
    });
  return { written, printer: new Printer(into('stdout'), into('stderr')) };
}

export async function checked(objects: unknown[] | string) {
  const { written, printer } = capture();
  await printer.report(check(inputsAt([fileOf(objects)]), { policy: STANDARD_POLICY }), jsonFormat());
  return JSON.parse(written.stdout);
}

const FORMATS = { text: () => textReport(painter(false), 100), json: jsonReport, mermaid: mermaidReport };

export type Options = Partial<SimulateOptions> & { output?: keyof typeof FORMATS };

/** With no objects, it plays on the samples. */
export async function simulatedText(stages: unknown[] | string, objects?: unknown[], options: Options = {}) {
  const { written, printer } = capture();
  const inputs = { paths: [fileOf(stages)], objects: objects && [fileOf(objects)] };
  const { summary, totals } = await simulate(
    { ...inputs, policy: STANDARD_POLICY, now: Date.parse(NOW), ...options },
    FORMATS[options.output ?? 'text'](),
    printer,
  );
  return { ...written, status: exitStatus(summary, {}, totals) };
}

/** The JSON report, with the exit status, and with the findings that are not those of `check` as `own`. */
export async function simulated(stages: unknown[] | string, objects?: unknown[], options?: Options) {
  const { stdout, status } = await simulatedText(stages, objects, { ...options, output: 'json' });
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
