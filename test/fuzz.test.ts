// The fuzzer is not type-checked, so this is what notices when it falls behind the checkers that it calls.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { ROOT } from './support/stagedoor.ts';

it('fuzzes one batch of each language without a failure', async () => {
  const { stdout } = await promisify(execFile)('npm', ['run', 'fuzz', '--', '--seconds=1e-9'], { cwd: ROOT });
  for (const language of ['cel', 'jq', 'template'])
    expect(stdout).toMatch(new RegExp(`^${language}: 500 inputs, [1-9]\\d* compiled, 0 failed`, 'm'));
});
