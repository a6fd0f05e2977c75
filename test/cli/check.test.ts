import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/offline/input/files.ts';
import { STAGE } from '../offline/checking.ts';
import { BIN, stagedoor } from '../support/stagedoor.ts';
import { HAS_TERMINAL, onTerminal } from '../support/terminal.ts';
import { temporaryFolder } from '../support/tether.ts';

const cwd = temporaryFolder().path;
const BAD = `${STAGE}  weight: -1\n`;
const FILES = {
  'bad #1.yaml': BAD,
  'doubtful.yaml': `${STAGE}  wieght: 1\n`,
  'policy.yaml': 'rules: {stage/negative: warn}',
  'tree/a.yml': `${STAGE}a: "open`,
  'tree/deep/b.yaml': BAD,
  'tree/other.json': '{"apiVersion": "v1", "kind": "Pod"}',
  'tree/notes.txt': BAD,
  'tree/.git/c.yaml': BAD,
  'tree/node_modules/d.yaml': BAD,
};
for (const [name, text] of Object.entries(FILES)) {
  fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
  fs.writeFileSync(path.join(cwd, name), text);
}
fs.symlinkSync('..', path.join(cwd, 'tree/deep/circle'));
fs.symlinkSync('nowhere', path.join(cwd, 'tree/dangling'));

const check = (args: string[], options = {}) => stagedoor(['check', ...args], { cwd, ...options });

it('reports as a compiler does', async () => {
  expect(await check(['-'], { input: BAD, env: { FORCE_COLOR: '1' } })).toEqual({
    status: 1,
    stderr: '',
    stdout: `<stdin>:8:11: error: spec.weight: -1 is negative; write 0 or more [stage/negative]
    8 |   weight: -1
      |           ^
Checked 1 object, skipped 0: 1 error, 0 warnings.
`,
  });
});

it('walks folders, reads each file once, and goes on after one that is broken or missing', async () => {
  const { status, stdout, stderr } = await check(['missing.yaml', 'tree', 'tree/deep/b.yaml', '-o', 'json']);
  const failure = 'cannot read missing.yaml: no such file or directory';
  expect({ status, stderr }).toEqual({ status: 2, stderr: `error: ${failure}\n` });
  expect(JSON.parse(stdout)).toEqual({
    findings: [
      expect.objectContaining({ file: 'tree/a.yml', rule: 'file/syntax' }),
      {
        level: 'error',
        rule: 'stage/negative',
        message: '-1 is negative; write 0 or more',
        file: 'tree/deep/b.yaml',
        line: 8,
        column: 11,
        endLine: 8,
        endColumn: 13,
        object: { kind: 'Stage', name: 'example' },
        field: 'spec.weight',
      },
    ],
    failures: [failure],
    notes: [],
    summary: { checked: 1, skipped: 1, errors: 2, warnings: 0, unlisted: 0 },
  });
});

it.each([
  [['doubtful.yaml'], 0, '0 errors, 1 warning.'],
  [['doubtful.yaml', '--strict'], 1, '0 errors, 1 warning.'],
  [['tree/notes.txt'], 1, '1 error, 0 warnings.'],
  [['bad #1.yaml', '--policy=policy.yaml'], 0, '0 errors, 1 warning.'],
  [['tree', '--exclude', 'deep', '--exclude=*.yml'], 0, 'skipped 1: 0 errors'],
  [['tree', '--exclude=*.{txt,{a,b},yml}, tree/deep,'], 0, 'skipped 1: 0 errors'],
  [['doubtful.yaml', '--kwok-version=0.7'], 1, '[stage/kwok-version]'],
  [['tree/other.json'], 0, 'Found no Stage, ExecutionHook, HookAction or Node to check, skipped 1'],
])('%j exits with %i', async (args, status, words) => {
  expect(await check(args)).toMatchObject({ status, stdout: expect.stringContaining(words) });
});

it('refuses a file past the limit', async () => {
  fs.writeFileSync(path.join(cwd, 'huge.yaml'), '');
  fs.truncateSync(path.join(cwd, 'huge.yaml'), MAX_FILE_BYTES + 1);
  const stderr = 'error: cannot read huge.yaml: it is larger than the limit of 64 MiB\n';
  expect(await check(['huge.yaml'])).toMatchObject({ status: 2, stderr });
});

it.runIf(fs.existsSync('/dev/full'))('exits with 2 on a full disk, whichever stream it hits', () => {
  const full = fs.openSync('/dev/full', 'w');
  const run = (file, ...streams) =>
    spawnSync(process.execPath, [BIN, 'check', file], {
      cwd,
      encoding: 'utf8',
      stdio: ['ignore', ...streams],
    });
  expect(run('bad #1.yaml', full, 'pipe')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^error: .*no space left.*\n$/),
  });
  expect(run('missing.yaml', 'pipe', full)).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('1 failure'),
  });
});

it('writes SARIF', async () => {
  const { version, runs } = JSON.parse((await check(['bad #1.yaml', 'missing', '--output=sarif'])).stdout);
  expect(version).toBe('2.1.0');
  expect(runs).toMatchObject([
    {
      tool: {
        driver: {
          name: 'stagedoor',
          rules: expect.arrayContaining([expect.objectContaining({ id: 'stage/negative' })]),
        },
      },
      results: [
        {
          ruleId: 'stage/negative',
          level: 'error',
          message: { text: 'spec.weight: -1 is negative; write 0 or more' },
          locations: [
            {
              physicalLocation: {
                artifactLocation: { uri: 'bad%20%231.yaml' },
                region: { startLine: 8, startColumn: 11 },
              },
            },
          ],
        },
      ],
      invocations: [{ executionSuccessful: false, toolExecutionNotifications: [{ level: 'error' }] }],
    },
  ]);
});

it('gives a result from standard input a file that GitHub takes', async () => {
  const [result] = JSON.parse((await check(['-', '-o', 'sarif'], { input: BAD })).stdout).runs[0].results;
  expect(result).toMatchObject({
    locations: [{ physicalLocation: { artifactLocation: { uri: 'stdin' }, region: { startLine: 8 } } }],
    partialFingerprints: { primaryLocationLineHash: expect.stringMatching(/^\w+$/) },
  });
});

it.each(['json', 'sarif'])('prints no raw control character in %s, and loses none', async (format) => {
  const name = 'a\u009b\u202e\u{e0001}.yaml';
  fs.writeFileSync(
    path.join(cwd, name),
    JSON.stringify({ apiVersion: 'v1', kind: 'Node', metadata: { name } }),
  );
  const { stdout, stderr } = await check([name, `${name}x`, '-o', format]);
  expect(stdout + stderr).toMatch(/^[ -~\n]+$/);
  if (format === 'json')
    expect(JSON.parse(stdout).findings).toMatchObject([{ file: name, object: { name } }]);
});

it('reads a block of ten million blank lines within a heap of 100 MB', async () => {
  const input = STAGE.replace(
    'metadata: {name: example}',
    `metadata:\n name: a\n annotations:\n  a: |\n   b${'\n'.repeat(1e7)}   c`,
  );
  expect(await check(['-'], { input, env: { NODE_OPTIONS: '--max-old-space-size=100' } })).toMatchObject({
    status: 0,
  });
});

it("keeps a file's text harmless, a long line short, and the caret in place", async () => {
  const annotations = { a: `${'x'.repeat(5000)}\u202e\u009b漢字`, b: 7, c: 'x'.repeat(5000) };
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'a', annotations } });
  const [, line, caret] = (await check(['-'], { input })).stdout.split('\n');
  expect(line).toMatch(/^ +1 \| \.\.\.x{1,100}\\u202e\\u009b漢字","b":7,"c":"x{1,100}\.\.\.$/);
  expect(caret.indexOf('^')).toBe(line.indexOf('7') + '漢字'.length);
});

it.runIf(HAS_TERMINAL)('uses colour on a terminal, unless NO_COLOR is set', async () => {
  const args = ['check', path.join(cwd, 'bad #1.yaml')];
  expect(await onTerminal(args)).toContain('\x1b[31merror:');
  expect(await onTerminal(args, { NO_COLOR: '1' })).toContain(':8:11: error: spec.weight');
});
