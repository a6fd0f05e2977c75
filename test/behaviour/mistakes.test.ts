import { expect, it } from 'vitest';
import { checked, simulated } from '../simulator/simulating.ts';
import { decide } from '../support/review.ts';
import { rowsOf } from './rows.ts';

const rows = rowsOf('mistakes');

function expectFindings({ check, field }, findings: { level: string; field?: string }[]) {
  if (check === 'clean') expect(findings).toEqual([]);
  if (check !== 'finding') expect(findings.filter(({ level }) => level === 'error')).toEqual([]);
  if (check === 'finding' || check === 'warning')
    expect(findings.map((finding) => finding.field?.slice(0, field.length))).toContain(field);
}

it.each(rows.filter((row) => row.check))('check on $name gives $check', async (row) => {
  expectFindings(row, (await checked([row.crd, ...row.stages])).findings);
  if (row.crd || row.fileOnly) return;
  const { refusals, warnings } = decide('validate', row.stages[0]).verdict!;
  const as =
    (level: string) =>
    ({ path }) => ({ level, field: String(path) });
  expectFindings(row, [...refusals.kept.map(as('error')), ...warnings.kept.map(as('warning'))]);
});

it.each(rows.filter((row) => row.simulate))('simulate on $name gives $simulate', async (row) => {
  const { runs, own, unplayed } = await simulated([row.crd, ...row.stages], [row.sample]);
  expect(runs.map(({ end }) => end)).not.toContain('unknown');
  if (row.simulate === 'clean') expect([...own, ...unplayed]).toEqual([]);
  else expect(row.simulate === 'finding' ? own : unplayed).not.toEqual([]);
});
