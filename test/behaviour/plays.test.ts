import { beforeAll, describe, expect, it } from 'vitest';
import { checked, simulated, stage } from '../simulator/simulating.ts';
import { OBJECTS, rowsOf } from './rows.ts';

const SUITES = ['play-template', 'play-jq', 'play-cel'];

/** The rows that end as `unknown`, and what each needs. */
const NOT_MODELLED = {
  'play-template-135': "printf's %#v",
  'play-template-518': 'b32dec of text that is not base32',
};

/** Each row is one Stage, and one object that only this Stage selects. */
function casesOf(suite: string) {
  return rowsOf(suite).map((row, index) => {
    const [uid, object] = [`${suite}-${index}`, OBJECTS[row.on]];
    const own = { key: '.metadata.uid', operator: 'In', values: [uid] };
    const selector = {
      ...row.spec.selector,
      matchExpressions: [own, ...(row.spec.selector?.matchExpressions ?? [])],
    };
    return {
      ...row,
      uid,
      stage: stage(uid, { ...row.spec, selector }, object),
      object: { ...object, metadata: { ...object.metadata, uid } },
    };
  });
}

describe.each(SUITES)('%s', (suite) => {
  const cases = casesOf(suite);
  const runs = new Map();

  beforeAll(async () => {
    for (let from = 0; from < cases.length; from += 25) {
      const batch = cases.slice(from, from + 25);
      const report = await simulated(
        batch.map((one) => one.stage),
        batch.map((one) => one.object),
        { maxPlays: 1 },
      );
      for (const run of report.runs) runs.set(run.object.uid, run);
    }
  });

  it.each(cases)('$uid: $name', ({ uid, expect: recorded }) => {
    const {
      plays: [play],
      end,
      cause,
    } = runs.get(uid);
    if (uid in NOT_MODELLED)
      return expect([end, cause]).toEqual(['unknown', `${uid}: ${NOT_MODELLED[uid]} is not modelled`]);
    expect(end, cause).not.toBe('unknown');
    if (!recorded.matched)
      return expect([play, end === 'failed']).toEqual([undefined, Boolean(recorded.matchError)]);
    expect(play.actions, play.error).toEqual(
      recorded.actions.map((action) => expect.objectContaining(action)),
    );
    if (recorded.error) expect(play.error).toBeDefined();
    if ('weight' in recorded) expect(play.weight).toBe(recorded.weight);
    for (const bound in recorded.delay)
      expect(Math.abs(play.delay[bound] - recorded.delay[bound])).toBeLessThanOrEqual(1);
  });
});

it('refuses no code that ran well in KWOK on a kind with no schema', async () => {
  const ranWell = ({ object, spec, expect: { matched, error, actions } }) =>
    object.kind === 'Widget' &&
    matched &&
    !error &&
    !spec.delay &&
    !spec.weightFrom &&
    actions.every(({ type, data }) => type === 'merge' && data?.out !== undefined);
  const { findings, summary } = await checked(
    SUITES.flatMap(casesOf)
      .filter(ranWell)
      .map((one) => one.stage),
  );
  expect(summary.checked).toBeGreaterThan(500);
  expect(findings.filter(({ level }) => level === 'error')).toEqual([]);
});
