import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { fileOf, NOW, POD, stage, when, writes } from '../simulator/simulating.ts';
import { ROOT, stagedoor } from '../support/stagedoor.ts';
import { HAS_TERMINAL, onTerminal } from '../support/terminal.ts';

const EXAMPLES = path.join(ROOT, 'examples/simulate');

describe('the exit status', () => {
  const warned = [
    stage('start', {
      ...when('.status.phase', 'Pending'),
      ...writes('phase: Running\nmessage: {{ .spec.hostname }}'),
    }),
  ];

  it.each([
    [0, []],
    [1, ['--strict']],
    [0, ['--expect', '.status.phase == "Running"', '--expect', '.spec.containers[] | .name, .image']],
    [1, ['--expect', '.status.phase == "Running"', '--expect', '.status.podIP']],
    [1, ['--expect', 'empty']],
    [1, ['--policy', fileOf('rules: {simulate/placeholder: deny}')]],
    [0, ['--strict', '--policy', fileOf('rules: {simulate/placeholder: "off"}')]],
    [2, ['--object', fileOf([{ ...POD, spec: { containers: 'app' } }])]],
    [2, ['--object', fileOf('metadata: {name: web}')]],
    [2, ['--object', fileOf('')]],
  ])('is %d with %j', async (status, flags) => {
    const args = ['simulate', fileOf(warned), '--object', fileOf([POD]), ...flags];
    expect((await stagedoor(args)).status).toBe(status);
  });

  it.each([
    [[], 'name the files of the Stages, or give --cluster'],
    [[fileOf([POD])], 'found no Stage to play'],
    [[EXAMPLES, '--overlay'], 'give --cluster and a path'],
    [[EXAMPLES, '--delete-at', '30'], 'with its unit'],
    [[EXAMPLES, '--plays', '0'], 'Give a number from 1 to 1000.'],
    [[EXAMPLES, '--now', 'noon'], `Give a time such as ${NOW}.`],
    [[EXAMPLES, '--expect', '.a ='], 'It is not jq'],
  ])('is 2 for %j', async (args, message) => {
    expect(await stagedoor(['simulate', ...args])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

it.runIf(HAS_TERMINAL)('shows its progress on a terminal', async () => {
  expect(await onTerminal(['simulate', EXAMPLES, '--object', fileOf([POD, POD])])).toContain(
    'Objects: 2 of 2\r\x1b[K',
  );
});

it('hands its flags to the simulator', async () => {
  const stages = [stage('start', { ...when('.status.phase', 'Pending'), ...writes('phase: Running') })];
  const runWith = async (...flags: string[]) =>
    JSON.parse((await stagedoor(['simulate', fileOf(stages), '-o', 'json', ...flags])).stdout).runs[0];
  expect(await runWith('--plays=1', '--now', NOW)).toMatchObject({
    end: 'stopped',
    final: { metadata: { creationTimestamp: NOW } },
  });
  expect(await runWith('--delete-at', '1m30s', '--now', NOW)).toMatchObject({
    final: { metadata: { deletionTimestamp: '2026-01-01T00:02:00Z' } },
  });
  expect(await runWith('--delete', '--explain')).toMatchObject({
    end: 'terminating',
    unmatched: [{ stage: 'start' }],
  });
});
