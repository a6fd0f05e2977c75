// Stages that are right alone, and meet others by a slip or by design. Each row was run on KWOK 0.8.0.
import { describe, expect, it } from 'vitest';
import { among } from '../simulator/compare/among.ts';
import { nameOf, rowsOf, stagesOf } from './rows.ts';

const rows = rowsOf('sets');
const slips = rows.filter((row) => row.expect === 'finding');
const designs = [
  ...rows.filter((row) => row.expect === 'clean'),
  ...rowsOf('trials').filter((row) => row.works),
];

/** Each looks just like a sound set of which one Stage has yet to be applied, or like a cycle that is meant. */
const MISSED = ['retry-counter-reset', 'state-from-other-set', 'join-without-phase'];

describe('a slip', () => {
  it.each(slips)('$name', (row) => {
    const about = among(stagesOf(row), { crd: row.crd }).filter(({ stage }) => row.about.includes(stage));
    expect(about.length > 0).toBe(!MISSED.includes(row.name));
  });
});

describe('a design', () => {
  it.each(designs)('$name gets no finding, whole or on the way', (row) => {
    const byName = stagesOf(row).toSorted((a, b) => nameOf(a).localeCompare(nameOf(b)));
    const found = byName.flatMap((stage, index) =>
      among([stage], { crd: row.crd, deployed: byName.slice(0, index) }),
    );
    expect([...found, ...among(byName, { crd: row.crd })]).toEqual([]);
  });
});
