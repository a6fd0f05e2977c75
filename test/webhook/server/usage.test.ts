// What tells a worker that hangs from one that is only starved of CPU.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Usage } from '../../../src/webhook/server/worker/usage.ts';
import { eventually } from '../../support/wait.ts';

async function running(code: string) {
  const child = spawn(process.execPath, ['-e', `require('fs').writeSync(1, 'up'); ${code}`]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return new Usage(child.pid);
}

describe.runIf(process.platform === 'linux')('a process', () => {
  it.each([
    ['spins', 'for (;;);'],
    ['stands still', 'setInterval(() => {}, 1e6)'],
  ])('hangs if it %s past the limit', async (_, code) => {
    const usage = await running(code);
    expect(usage.hangs(60_000)).toBe(false);
    await eventually(() => usage.hangs(100));
  });

  it('does not hang while it gets on with a small share of the CPU', async () => {
    const usage = await running(
      'setInterval(() => { for (const end = Date.now() + 15; Date.now() < end; ); }, 60)',
    );
    const started = performance.now();
    await eventually(() => usage.hangs(1000) || performance.now() - started > 1200);
    // A pause that the machine imposes passes.
    await eventually(() => !usage.hangs(1000));
  });
});
