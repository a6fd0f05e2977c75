import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { ROOT } from '../support/stagedoor.ts';

// Holds each object through a collection or two, which is what makes V8 grow its young generation.
const BUSY = `
  import v8 from 'node:v8';
  import { setImmediate } from 'node:timers/promises';
  import { keepHeapSmall } from './src/cli/heap.ts';
  keepHeapSmall();
  const held = [];
  let largest = 0;
  for (let turn = 0; turn < 5000; turn++) {
    held[turn % 100] = Array.from({ length: 1000 }, (_, index) => ({ index }));
    await setImmediate();
    const young = v8.getHeapSpaceStatistics().find((space) => space.space_name === 'new_space');
    largest = Math.max(largest, young.space_used_size + young.space_available_size);
  }
  console.log(Math.round(largest / 2 ** 20));
`;

it('lets the young generation grow to 8 MB, and no further', async () => {
  const flags = ['--max-semi-space-size=64', '--import=tsx', '--input-type=module', '--eval', BUSY];
  const output = await promisify(execFile)(process.execPath, flags, { cwd: ROOT });
  expect(output).toEqual({ stdout: '8\n', stderr: '' });
});
