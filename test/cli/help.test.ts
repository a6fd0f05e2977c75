import { expect, it } from 'vitest';
import { stagedoor } from '../support/stagedoor.ts';

const { stdout: overview } = await stagedoor(['--help']);
const commands = [...overview.split('Commands:')[1].matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name);

it('lists the commands', () => {
  expect(commands).toEqual(
    expect.arrayContaining(['serve', 'certs', 'manifests', 'check', 'audit', 'rules']),
  );
});

it.each(commands.filter((name) => name !== 'help'))(
  '%s --help has an example, with flags that exist',
  async (name) => {
    const { status, stdout } = await stagedoor([name, '--help']);
    const [usage, examples = ''] = stdout.split(/^Examples?:$/m);
    const calls = examples.match(new RegExp(`stagedoor ${name}\\b[^|&\\n]*`, 'g'));
    expect({ status, calls }).toEqual({ status: 0, calls: expect.any(Array) });
    for (const flag of calls!.join(' ').match(/--[\w-]+/g) ?? []) expect(usage).toContain(`${flag} `);
  },
);
