import yaml from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { fixed } from '../offline/fix/fixing.ts';
import { checked, simulated } from '../simulator/simulating.ts';
import { simulatedRuns, trialOutcomeOf } from './outcomes.ts';
import { nameOf, rowsOf, stagesOf } from './rows.ts';

const rows = rowsOf('trials');
const working = rows.filter(({ works }) => works);
const setOf = (row) => [row.crd, ...stagesOf(row)];

/** A row in `differing` must still fail, so that the list cannot grow stale. */
function suite(name: string, wanted, differing: string[], test: (row) => Promise<void>) {
  describe(name, () => {
    for (const row of wanted) (differing.includes(row.name) ? it.fails : it)(row.name, () => test(row));
  });
}

async function expectRecordedEnd(row) {
  const { end, played = expect.any(Array) } = row.expect;
  const runs = await simulatedRuns(row);
  expect(runs.map((run) => trialOutcomeOf(row, run))).toContainEqual({ end, played });
}

suite('ends', rows, [], expectRecordedEnd);

suite('samples-quiet', working, [], async (row) => {
  for (const objects of [undefined, [row.sample]]) {
    const { own } = await simulated(setOf(row), objects);
    expect(own.filter(({ rule }) => rule !== 'simulate/unknown')).toEqual([]);
  }
});

// No sample can be built from that selector's jq.
suite('samples-play', working, ['jq-def-reduce'], async (row) => {
  const { unplayed } = await simulated(setOf(row), undefined, { deleteWhenSettled: true });
  expect(unplayed.filter(({ stage }) => row.stages.map(nameOf).includes(stage))).toEqual([]);
});

const mistaken = rows.filter(({ check }) => check === 'finding' || check === 'warning');

// The Stage with no weight does win on one sample: a Pod with an init container, which that set never starts.
suite('catches', mistaken, ['pull-weight-forgotten'], async (row) => {
  const { findings } = await checked(setOf(row));
  expect(findings).toSatisfy((all) =>
    all.some(({ field, rule }) => field?.startsWith(row.field) || rule.startsWith('simulate/')),
  );
});

const sound = rows.filter(({ check }) => check === 'clean' || check === 'no error');

suite('quiet', sound, [], async (row) => {
  const { findings } = await checked(setOf(row));
  expect(findings.filter(({ level }) => row.check === 'clean' || level === 'error')).toEqual([]);
});

async function withFixes(row) {
  const before = setOf(row)
    .filter(Boolean)
    .map((object) => yaml.dump(object, { lineWidth: -1, noRefs: true }))
    .join('---\n');
  const { text, left } = await fixed(before);
  const stages = yaml.loadAll(text).filter(({ kind }) => kind === 'Stage');
  return { stages, isChanged: text !== before, isQuiet: left.length === 0 };
}

// A set that is changed, and then has no finding, must end as its twin did.
suite('fixes-right', rows, [], async (row) => {
  const { stages, isChanged, isQuiet } = await withFixes(row);
  if (row.works) expect(isChanged).toBe(false);
  if (!isChanged || !isQuiet) return;
  const twin = rows.find(({ name }) => name === row.twin);
  const own = twin.stages.map((one) => stages.find((other) => nameOf(other) === nameOf(one)));
  await expectRecordedEnd({ ...twin, stock: row.stock, stages: own });
});

it('fixes-made: leaves no finding in half of the sets with a mistake', async () => {
  const results = await Promise.all(rows.filter(({ twin }) => twin).map(withFixes));
  const made = results.filter(({ isChanged, isQuiet }) => isChanged && isQuiet);
  expect(made.length / results.length).toBeGreaterThanOrEqual(0.5);
}, 60_000);
