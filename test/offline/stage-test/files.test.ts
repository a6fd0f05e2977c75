import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { STAGE_TEST } from '../../../src/offline/stage-test/schema.ts';
import { fileOf } from '../../simulator/simulating.ts';
import { findingsIn } from '../checking.ts';
import { move, phase, START, tested, testOf } from './testing.ts';

const [STAGES, OBJECT] = [fileOf([move('a', 'b')]), fileOf([START])].map((file) => path.basename(file));

const SOUND = `apiVersion: stagedoor.internal/v1alpha1
kind: StageTest
stages: [${STAGES}]
cases:
  - name: it moves
    object: ${OBJECT}
    events: [{ at: 5s, delete: true }]
    until: 1m
    expect: [{ plays: a-b }]
`;

/** Puts `wrong` in place of `right`. The caret belongs where `wrong` has a `^`. */
async function withMistake(right, wrong) {
  const marked = SOUND.replace(right, wrong);
  const lines = marked.slice(0, marked.indexOf('^')).split('\n');
  const text = marked.replace('^', '');
  const { status, stdout } = await tested([fileOf(text)], 'json');
  const place = { line: lines.length, column: lines.at(-1).length + 1 };
  return { text, place, status, problems: JSON.parse(stdout).cases[0].problems };
}

it('passes a sound test, in which check finds nothing', async () => {
  expect((await tested([fileOf(SOUND)])).status).toBe(0);
  expect(await findingsIn(SOUND)).toEqual([]);
});

it.each([
  ['expect:', '^expects:', 'did you mean expect?'],
  ['plays:', '^play:', 'did you mean plays?'],
  ['StageTest', '^StageTset', 'write StageTest'],
  ['stagedoor.internal/v1alpha1', '^stagedoor.internal/v2', 'write stagedoor.internal/v1alpha1'],
  ['expect: [{ plays: a-b }]', '^expect: []', 'cannot fail'],
  ['{ plays: a-b }', '^{ chance: 5% }', 'needs one of that, ever, plays or end'],
  ['a-b }', 'a-b, end: ^deleted }', 'an item of its own'],
  ['a-b }', 'a-b, ^plays: a-b }', 'written twice'],
  ['a-b }', 'a-b, at: ^1s }', 'goes only with "that"'],
  ['a-b }', 'a-b, chance: ^0.05 }', 'such as 5%'],
  ['a-b }', 'a-b, chance: ^120% }', 'such as 5%'],
  ['a-b }', 'a-b, chance: ^9%-1% }', 'such as 5%'],
  ['a-b }', 'a-b, chance: ^0%-100% }', 'cannot fail'],
  ['plays: a-b', 'that: .a, at: ^2m', 'after "until"'],
  ['plays: a-b', 'that: .a ^= 1', 'write =='],
  ['plays: a-b', 'ever: .a | ^lenght', 'length'],
  ['plays: a-b', 'end: ^gone', 'write settled, deleted'],
  ['5s', '^2m', 'after "until"'],
  ['5s', '^5', 'with its unit'],
  ['true', '^false', 'write true'],
  ['{ at: 5s, delete: true }', '^{ at: 5s }', 'needs one of delete or patch'],
])('marks %j written as %j, in test and in check', async (right, wrong, advice) => {
  const { text, place, status, problems } = await withMistake(right, wrong);
  expect([status, problems]).toMatchObject([2, [{ ...place, message: expect.stringContaining(advice) }]]);
  expect(await findingsIn(text)).toMatchObject([{ level: 'error', location: place }]);
});

it.each([
  ['a-b', '^a-d', 'did you mean a-b?'],
  [STAGES, '^nowhere', 'there is no nowhere'],
  [`stages: [${STAGES}]`, `^stages: [${OBJECT}]`, 'found no Stage'],
  [OBJECT, '^nowhere.yaml', 'no such file'],
  [OBJECT, `^${fileOf([START, START])}`, 'holds 2 objects'],
  [`object: ${OBJECT}`, '^object: { apiVersion: v1, kind: Pod, spec: 1 }', 'cannot be stored'],
])('cannot judge %j written as %j', async (right, wrong, advice) => {
  const { place, status, problems } = await withMistake(right, wrong);
  expect([status, problems]).toMatchObject([2, [{ ...place, message: expect.stringContaining(advice) }]]);
});

it('does not pass over a test or a Stage that is not YAML', async () => {
  expect((await tested([fileOf(SOUND), fileOf(`${SOUND}  - [`)])).status).toBe(2);
  expect(await findingsIn(`${SOUND}  - [`)).toMatchObject([{ level: 'error' }]);
  expect(
    (
      await tested([
        fileOf(
          SOUND.replace(
            STAGES,
            `${STAGES}, ${fileOf('apiVersion: kwok.x-k8s.io/v1alpha1\nkind: Stage\nspec: [')}`,
          ),
        ),
      ])
    ).status,
  ).toBe(2);
});

it('passes over other broken files, but not over finding no test', async () => {
  const other = fileOf('{{ if .Values.on }}');
  expect((await tested([fileOf(SOUND), other])).status).toBe(0);
  expect(await tested([other])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('found no StageTest'),
  });
});

it('lets a later path replace a Stage, even from a folder that an earlier path has', async () => {
  const folder = `${fileOf('')}.d`;
  fs.mkdirSync(folder);
  fs.writeFileSync(
    path.join(folder, 'a.json'),
    JSON.stringify({ ...move('a', 'c'), metadata: { name: 'a-b' } }),
  );
  fs.writeFileSync(path.join(folder, 'b.json'), JSON.stringify(move('a', 'b')));
  const cases = [{ name: 'replaced', object: START, expect: [{ that: phase('c') }] }];
  const stages = [folder, path.join(folder, 'a.json')];
  expect((await tested([fileOf([{ ...STAGE_TEST, stages, cases }])])).status).toBe(0);
});

const STAGES_OF_MIXED = [move('a', 'b'), move('x', 'z')];
const MIXED = [{ expect: [{ plays: 'a-b' }] }, { expect: [{ end: 'deleted' }] }, { expect: [] }];

it('judges the other cases of a test with a mistake, and names the Stages that never played', async () => {
  const { status, stdout } = await tested([testOf(STAGES_OF_MIXED, ...MIXED)]);
  expect(status).toBe(2);
  expect(stdout).toMatch(/\n3 cases: 1 passed, 1 failed, 1 not judged. Never played: x-z.\n$/);
});

it('tells failures from errors in JUnit, and keeps text as text', async () => {
  const names = ['true', '<a b="c">&amp;]]>', '\u0000\u001b[2J\uffff'];
  const cases = MIXED.map((one, index) => ({ ...one, name: names[index] }));
  const file = testOf(STAGES_OF_MIXED, ...cases);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('\uffff', '\\uffff'));
  const { stdout } = await tested([file, 'nowhere'], 'junit');
  expect(stdout).toContain('<testsuites name="stagedoor" tests="4" failures="1" errors="2">');
  for (const name of ['true', '&lt;a b=&quot;c&quot;&gt;&amp;amp;]]&gt;', '\\u0000\\u001b[2J\\uffff'])
    expect(stdout).toContain(`<testcase name="${name}"`);
  expect(stdout).not.toMatch(/<a b|]]>/);
});
