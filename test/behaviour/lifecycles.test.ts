import { describe, expect, it } from 'vitest';
import { agrees, outcomeOf, simulatedRuns } from './outcomes.ts';
import { rowsOf } from './rows.ts';

describe.each(['lifecycles', 'scheduling'])('%s', (suite) => {
  it.each(rowsOf(suite))('$name', async (row) => {
    const outcomes = (await simulatedRuns(row)).map((run) => outcomeOf(row, run));
    expect(outcomes).toHaveLength(row.branches ?? 1);
    expect(outcomes, JSON.stringify({ KWOK: row.expect, outcomes })).toSatisfy((all) =>
      all.some((outcome) => agrees(row.expect, outcome)),
    );
  });
});
