// `stagedoor simulate`, on six Stages that take a Pod from its creation to its deletion.
import fs from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../test/support/tether.ts';
import { type Command, reportAgainstRelease } from './commands.ts';
import { GENERAL_FILES } from './objects.ts';
import { figure } from './report.ts';
import { repeats } from './scale.ts';

const PODS = repeats(1000, 2);

export async function simulate(): Promise<void> {
  const file = path.join(temporaryFolder().path, 'pods.json');
  const items = Array.from({ length: PODS }, pod);
  fs.writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  reportAgainstRelease('six Stages on the built-in samples', simulating());
  reportAgainstRelease(`six Stages on ${figure(PODS)} Pods`, simulating(file), {
    atMost: 0.7,
  });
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

/** With no file of Pods, it plays on the samples. */
export function simulating(pods?: string): Command {
  const summary = new RegExp(
    `Played [56] of 6 Stages on ${pods ? PODS : '\\d'} objects: .* 0 errors, 0 warnings`,
  );
  return { args: ['simulate', ...GENERAL_FILES, ...(pods ? ['--object', pods] : [])], summary };
}
