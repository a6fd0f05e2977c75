import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { catalogue } from '../../src/catalogue/index.ts';
import { exampleText, rulesPage } from '../../src/catalogue/reference.ts';
import { ROOT, stagedoor } from '../support/stagedoor.ts';
import { brief, remarksIn } from './checking.ts';

const rules = [...catalogue.values()];

it('has docs/rules.md as "npm run generate" writes it', () => {
  expect(fs.readFileSync(path.join(ROOT, 'docs/rules.md'), 'utf8')).toBe(rulesPage());
});

it.each(rules)('$id is described in whole sentences', ({ summary, explanation }) => {
  for (const text of [summary, explanation]) expect(text).toMatch(/^([A-Z`]|kubectl ).*\.$/);
});

it.each(rules.filter(({ needs }) => needs !== 'cluster'))('$id catches its bad example', async (rule) => {
  const found = (await remarksIn(exampleText(rule.bad))).map(
    ({ level, finding }) => `${level} ${finding.rule.id}`,
  );
  expect(found).toContain(`${rule.severity === 'deny' ? 'error' : 'warning'} ${rule.id}`);
});

it.each(rules)('$id has a good example with no finding at all', async ({ good }) => {
  expect(await brief(exampleText(good))).toEqual(['checked']);
});

it('lists the rules and defaults, and explains one', async () => {
  const { stdout } = await stagedoor(['rules']);
  for (const { id, severity } of rules) expect(stdout).toMatch(new RegExp(`^${id} +${severity} `, 'm'));
  expect(stdout).toMatch(/^stage\/patch-type +off /m);
  expect((await stagedoor(['rules', 'stage/negative'])).stdout).toMatch(/Bad:[^]*: -\d[^]*Good:/);
  expect((await stagedoor(['rules', 'stage/weight'])).stdout).toContain('a default, on');
});

it('names the nearest rule', async () => {
  expect(await stagedoor(['rules', 'stage/negtive'])).toMatchObject({
    status: 2,
    stderr: 'error: unknown rule "stage/negtive"; did you mean stage/negative?\n',
  });
});
