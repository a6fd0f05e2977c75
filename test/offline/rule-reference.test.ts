import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { rulesPage } from '../../scripts/generate/rules-page.ts';
import { STANDARD_POLICY } from '../../src/admission/policy.ts';
import { catalogue, defaultsCatalogue } from '../../src/offline/catalogue/index.ts';
import { exampleText } from '../../src/offline/catalogue/reference.ts';
import { ROOT, stagedoor } from '../support/stagedoor.ts';
import { brief, findingsIn } from './checking.ts';

const rules = [...catalogue.values()];

it('has docs/rules.md as "npm run generate" writes it', () => {
  expect(fs.readFileSync(path.join(ROOT, 'docs/rules.md'), 'utf8')).toBe(rulesPage());
});

it.each(rules)('$id is described in whole sentences', ({ summary, explanation }) => {
  for (const text of [summary, explanation]) expect(text).toMatch(/^([A-Z`]|kubectl ).*\.$/);
});

const policyFor = ({ needs }) =>
  needs === 'older-kwok' ? { ...STANDARD_POLICY, kwokVersion: '0.7' } : undefined;

// An object that is too costly is too large to print, so that rule's example only describes one.
const checkable = rules.filter(
  ({ id, needs }) =>
    !['cluster', 'pods', 'update', 'simulate', 'any-play'].includes(needs) && id !== 'object/too-costly',
);

it.each(checkable)('$id catches its bad example', async (rule) => {
  const found = await findingsIn(exampleText(rule.bad), policyFor(rule));
  // Applying a file does not write a hook's status.
  const refuses = rule.severity === 'deny' && rule.id !== 'execution-hook/error-type';
  expect(found.map(({ level, finding }) => `${level} ${finding.rule.id}`)).toContain(
    `${refuses ? 'error' : 'warning'} ${rule.id}`,
  );
});

it.each(rules.filter(({ needs }) => needs !== 'simulate'))(
  '$id has a good example with no finding at all',
  async (rule) => {
    const outcomes = await brief(exampleText(rule.good), policyFor(rule));
    expect(new Set(outcomes.filter((outcome) => outcome !== 'skipped'))).toEqual(new Set(['checked']));
  },
);

it('lists the rules and defaults, and explains one', async () => {
  const { stdout } = await stagedoor(['rules']);
  for (const { id, severity } of rules) expect(stdout).toMatch(new RegExp(`^${id} +${severity} `, 'm'));
  expect(stdout).toMatch(/^stage\/patch-type +off /m);
  expect((await stagedoor(['rules', 'stage/negative'])).stdout).toMatch(/Bad:[^]*: -\d[^]*Good:/);
  expect((await stagedoor(['rules', 'stage/weight'])).stdout).toContain('a default, on');
});

it('explains both a rule and a default that share an id', async () => {
  const id = [...defaultsCatalogue.keys()].find((id) => catalogue.has(id));
  expect((await stagedoor(['rules', id])).stdout).toMatch(/Bad:[^]*a default, o/);
});

it('names the nearest rule', async () => {
  expect(await stagedoor(['rules', 'stage/negtive'])).toMatchObject({
    status: 2,
    stderr: 'error: unknown rule "stage/negtive"; did you mean stage/negative?\n',
  });
});
