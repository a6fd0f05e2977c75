// What `--fix` and `--diff` do to real files, and what the reports say of fixes.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { applyPatch } from 'diff';
import { expect, it } from 'vitest';
import { STANDARD_POLICY } from '../../../src/admission/policy.ts';
import { check } from '../../../src/offline/check/check.ts';
import { inPlace } from '../../../src/offline/fix/in-place.ts';
import { asPatch } from '../../../src/offline/fix/patch.ts';
import { inputsAt } from '../../../src/offline/input/files.ts';
import { SourceFile } from '../../../src/offline/input/source.ts';
import { stagedoor } from '../../support/stagedoor.ts';
import { temporaryFolder } from '../../support/tether.ts';
import { briefOf, HEAD, STAGE } from '../checking.ts';
import { fixed } from './fixing.ts';

const spec = (rest: string) =>
  `${HEAD}spec: # 😀 é\n  resourceRef: {kind: Pod}\n  selector: {}\n  steps:\n  - patch:\n      root: status\n      template: 'phase: Running'${rest}`;
const BAD = spec('\n  wieght: 2');
const GOOD = spec('\n      subresource: status\n  weight: 2');

function folderWith(files: Record<string, string>) {
  const cwd = temporaryFolder().path;
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
  const pathOf = (name: string) => path.join(cwd, name);
  return {
    cwd,
    pathOf,
    read: (name: string) => fs.readFileSync(pathOf(name), 'utf8'),
    run: (args: string[], input?: string) => stagedoor(['check', ...args], { cwd, input }),
  };
}

it.each([
  ['a byte order mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16LE and CRLF', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['CR', (text) => Buffer.from(text.replaceAll('\n', '\r'))],
  ['mixed line ends', (text) => Buffer.from(text.replace('Stage\n', 'Stage\r\n'))],
])('keeps %s', async (_, save) => {
  expect((await fixed(save(BAD))).bytes).toEqual(save(GOOD));
});

it('leaves alone a file with bytes that are no text', async () => {
  const saved = Buffer.from(`# é\n${STAGE}  wieght: 2\n`, 'latin1');
  expect(await fixed(saved)).toMatchObject({
    bytes: saved,
    failures: [expect.stringContaining('save it as UTF-8')],
  });
});

it('gives a name to only one of two keys that are near it', async () => {
  expect((await fixed(`${STAGE}  wieght: 2\n  weigth: 3\n`)).text).toBe(`${STAGE}  weight: 2\n  weigth: 3\n`);
});

it('fixes the documents around a broken one, and not what is ignored', async () => {
  const ignored = BAD.replace(
    '{name: example}',
    '{name: other, annotations: {stagedoor.internal/ignore: object/unknown-field}}',
  );
  const rest = `\n---\n${HEAD}spec: "open\n---\n`;
  expect((await fixed(BAD + rest + ignored)).text).toBe(
    GOOD + rest + ignored.replace("Running'", "Running'\n      subresource: status"),
  );
});

it('rewrites a file through its link, keeps its mode, and reports what is left', async () => {
  const { cwd, pathOf, read, run } = folderWith({
    real: `${BAD}\n  delay: {durationMilliseconds: -1}\n`,
    'good.yaml': GOOD,
  });
  fs.chmodSync(pathOf('real'), 0o664);
  fs.symlinkSync('real', pathOf('link.yaml'));
  const { ino } = fs.statSync(pathOf('good.yaml'));
  expect(await run(['--fix', '.'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^link.yaml:13:33: .*\[stage\/negative\]\n.*\n.*\nChecked 2 objects/),
    stderr: 'note: fixed 2 findings in link.yaml\n',
  });
  expect(read('real')).toBe(`${GOOD}\n  delay: {durationMilliseconds: -1}\n`);
  expect(fs.lstatSync(pathOf('link.yaml')).isSymbolicLink()).toBe(true);
  expect(fs.statSync(pathOf('real')).mode & 0o777).toBe(0o664);
  expect(fs.statSync(pathOf('good.yaml')).ino).toBe(ino);
  expect(fs.readdirSync(cwd).sort()).toEqual(['good.yaml', 'link.yaml', 'real']);
});

it('leaves alone a file that changed meanwhile', async () => {
  const { cwd, pathOf, read } = folderWith({ 'a.yaml': BAD });
  const visit = () => fs.writeFileSync(pathOf('a.yaml'), `# edited\n${BAD}`);
  const outcomes = [];
  for await (const outcome of check(inputsAt([cwd]), { policy: STANDARD_POLICY, fixTo: inPlace, visit }))
    outcomes.push(briefOf(outcome));
  expect(outcomes).toContain('11:3 warning object/unknown-field');
  expect(outcomes.at(-1)).toMatch(/^cannot fix .*a.yaml: it changed while it was being checked/);
  expect(read('a.yaml')).toBe(`# edited\n${BAD}`);
  expect(fs.readdirSync(cwd)).toEqual(['a.yaml']);
});

it('points from --fix on standard input to --diff, which takes it', async () => {
  const { run } = folderWith({});
  expect(await run(['--fix', '-'], BAD)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('use --diff'),
  });
  expect(applyPatch(BAD, (await run(['--diff', '-'], BAD)).stdout)).toBe(GOOD);
  expect(await run(['--diff', '-'], GOOD)).toMatchObject({ status: 0, stdout: '' });
});

it('prints a patch that git applies, and writes nothing', async () => {
  const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const { cwd, read, run } = folderWith({ 'a é.yaml': BAD, 'b.yaml': windows(`${BAD}\n`) });
  const { status, stdout } = await run(['--diff', '.']);
  expect({ status, text: read('a é.yaml') }).toEqual({ status: 1, text: BAD });
  expect(spawnSync('git', ['apply', '--whitespace=nowarn'], { cwd, input: stdout }).stderr.toString()).toBe(
    '',
  );
  expect([read('a é.yaml'), read('b.yaml')]).toEqual([GOOD, windows(`${GOOD}\n`)]);
});

it('gives a patch for a file with very many changes', async () => {
  const [before, after] = ['a\nb\n', 'a\nc\n'].map(
    (lines) => new SourceFile('f', Buffer.from(`${lines.repeat(1500)}end`)),
  );
  let patch = '';
  await asPatch(async (text) => void (patch = text)).deliver(before, after, {});
  expect(applyPatch(before.text, patch)).toBe(after.text);
});

it('has the edits in JSON and SARIF, and a hint in text', async () => {
  const { run } = folderWith({ 'a.yaml': `${STAGE}  wieght: 2\n` });
  const [json, sarif, text] = await Promise.all(
    ['json', 'sarif', 'text'].map((form) => run(['-o', form, 'a.yaml'])),
  );
  const range = { line: 8, column: 3, endLine: 8, endColumn: 9 };
  expect(JSON.parse(json.stdout).findings).toMatchObject([{ ...range, fix: [{ ...range, text: 'weight' }] }]);
  const deletedRegion = { startLine: 8, startColumn: 3, endLine: 8, endColumn: 9 };
  const replacements = [{ deletedRegion, insertedContent: { text: 'weight' } }];
  expect(JSON.parse(sarif.stdout).runs[0].results[0].fixes).toEqual([
    { artifactChanges: [{ artifactLocation: { uri: 'a.yaml' }, replacements }] },
  ]);
  expect(text.stdout).toContain('"stagedoor check --fix" has a fix for 1 finding.\nChecked');
});
