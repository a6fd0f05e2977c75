import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { after, stage, when, WIDGET, writes } from '../../simulator/simulating.ts';
import { judged, move, phase, START } from './testing.ts';

/** Each row is the status of a case, its one expectation, and the rest of the case. */
function holdsTo(stages, rows) {
  it.each(rows)('is %s for %j', async (status, expectation, rest) => {
    const result = await judged(stages, { expect: [expectation], ...rest });
    expect(result.status, JSON.stringify(result.problems.map(({ message }) => message))).toBe(status);
  });
}

/** A quarter goes by way of b and reaches d at 2s; the rest goes by way of c and reaches it at 20s. */
const DIAMOND = [
  move('a', 'b'),
  move('a', 'c', 10, 3),
  move('b', 'd'),
  move('c', 'd', 10),
  move('d', 'e', 5),
];

describe('where branches join', () => {
  holdsTo(DIAMOND, [
    ['passed', { ever: phase('a') }, {}],
    ['passed', { ever: phase('b'), chance: '25%' }, {}],
    ['failed', { ever: phase('c') }, {}],
    ['passed', { plays: 'b-d', chance: '25%' }, {}],
    ['passed', { plays: 'd-e' }, {}],
    ['passed', { that: phase('e') }, {}],
    ['passed', { that: phase('a'), at: 0 }, {}],
    ['passed', { that: phase('d'), at: '6999ms', chance: '25%' }, {}],
    ['passed', { that: phase('e'), at: '7s', chance: '25%' }, {}],
    ['passed', { that: phase('d'), at: '20s', chance: '75%' }, {}],
    ['passed', { that: phase('e'), at: '1h' }, {}],
    ['passed', { end: 'stopped', chance: '75%' }, { until: '7s' }],
    ['passed', { plays: 'a-c', chance: '0%' }, { until: '9s' }],
    ['passed', { that: phase('a'), at: '9s', chance: '75%' }, { until: '9s' }],
  ]);

  it('shows the likeliest run against it, though a likelier one ends in the same state', async () => {
    const [problem] = (await judged(DIAMOND, { expect: [{ plays: 'a-c' }] })).problems;
    expect(problem).toMatchObject({ chance: 0.75, run: { chance: 0.25 } });
    expect(problem.run.plays.map(({ stage, at }) => `${stage} ${at}`)).toEqual([
      'a-b 1000',
      'b-d 2000',
      'd-e 7000',
    ]);
  });

  it('agrees with a sum over every path', async () => {
    const edge = fc.record({
      from: fc.nat(3),
      by: fc.integer({ min: 1, max: 2 }),
      seconds: fc.nat(4),
      weight: fc.integer({ min: 1, max: 5 }),
    });
    const graphs = fc.uniqueArray(edge, { minLength: 5, selector: ({ from, by }) => `${from} ${by}` });
    const name = (index) => 'abcdef'[index];
    const property = fc.asyncProperty(graphs, fc.nat(4), fc.nat(8), async (edges, target, time) => {
      const share = (path, holds) => {
        const { place, at } = path.at(-1);
        const next = edges.filter(({ from }) => from === place);
        const total = next.reduce((sum, { weight }) => sum + weight, 0);
        const further = ({ by, seconds }) => share([...path, { place: place + by, at: at + seconds }], holds);
        return total
          ? next.reduce((sum, one) => sum + (one.weight / total) * further(one), 0)
          : Number(holds(path));
      };
      const chance = (holds) => `${(share([{ place: 0, at: 0 }], holds) * 100).toFixed(7)}%`;
      const that = phase(name(target));
      const expectations = [
        { ever: that, chance: chance((path) => path.some(({ place }) => place === target)) },
        { that, chance: chance((path) => path.at(-1).place === target) },
        {
          that,
          at: `${time}s`,
          chance: chance((path) => path.findLast(({ at }) => at <= time).place === target),
        },
      ];
      const stages = edges.map(({ from, by, seconds, weight }) =>
        move(name(from), name(from + by), seconds, weight),
      );
      expect((await judged(stages, { expect: expectations })).problems).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('a chance of one in eight', () => {
  const chance = (status, text) => [status, { plays: 'a-b', chance: text }, {}];
  holdsTo(
    [move('a', 'b'), move('a', 'c', 1, 7)],
    [
      ...['12.5%', '13%', '12.50 %', '12.5%-20%', '0-12.5%'].map((text) => chance('passed', text)),
      ...['12%', '13.0%', '10%', '13%-100%', '0%', '100%'].map((text) => chance('failed', text)),
    ],
  );
});

describe('a chance that rounds away', () => {
  holdsTo(
    [move('a', 'b'), move('a', 'c', 1, 1e14)],
    [
      ['failed', { plays: 'a-b', chance: '0%' }, {}],
      ['failed', { plays: 'a-c', chance: '100%' }, {}],
      ['failed', { plays: 'a-c' }, {}],
    ],
  );
});

describe('a loop with no exit, which is entered in two places', () => {
  holdsTo(
    [move('a', 'b'), move('a', 'c'), move('b', 'c', 10), move('c', 'b', 10), move('x', 'z')],
    [
      ['passed', { end: 'loop' }, {}],
      ['passed', { plays: 'b-c' }, {}],
      ['passed', { ever: phase('b') }, {}],
      ['passed', { plays: 'x-z', chance: '0%' }, {}],
      ['failed', { ever: phase('z') }, {}],
      ['passed', { that: '.status.phase != "a"' }, {}],
      ['failed', { that: phase('a') }, {}],
      ['unjudged', { that: phase('b') }, {}],
      ['passed', { that: phase('b'), at: '5s', chance: '50%' }, {}],
      ['unjudged', { that: phase('b'), at: '1h', chance: '50%' }, {}],
      ['passed', { that: phase('b'), at: '5m', chance: '50%' }, { until: '5m' }],
    ],
  );
});

describe('a retry, with two ways out', () => {
  holdsTo(
    [move('a', 'b', 1, 2), move('b', 'a'), move('a', 'ok'), move('a', 'bad')],
    [
      ['passed', { that: '.status.phase | IN("ok", "bad")' }, {}],
      ['unjudged', { plays: 'a-ok', chance: '25%' }, {}],
      ['passed', { plays: 'a-ok', chance: '25%-75%' }, {}],
      ['failed', { plays: 'a-ok', chance: '0%' }, {}],
      ['failed', { plays: 'a-ok' }, {}],
      ['passed', { plays: 'a-ok', chance: '50%' }, { until: '30s' }],
    ],
  );
});

describe('a loop that counts', () => {
  const count = stage(
    'count',
    { ...after(1000), ...writes('count: {{ add (.status.count | default 0) 1 }}') },
    WIDGET,
  );
  holdsTo(
    [count],
    [
      ['passed', { ever: '.status.count == 7' }, {}],
      ['unjudged', { ever: '.status.count == 5000', chance: '0%' }, {}],
      ['passed', { that: '.status.count == 60' }, { until: '1m' }],
    ],
  );
});

describe('events', () => {
  const patch = { at: '3s', patch: { status: { phase: 'c' } }, subresource: 'status' };
  const deletion = { at: '5s', delete: true };
  const stages = [move('a', 'b', 10), move('c', 'd')];
  holdsTo(stages, [
    ['passed', { plays: 'a-b', chance: '0%' }, { events: [patch] }],
    ['passed', { that: phase('d'), at: '4s' }, { events: [deletion, patch] }],
    ['passed', { that: phase('a') }, { events: [deletion] }],
    ['failed', { that: phase('a'), at: '5s' }, { events: [deletion] }],
    ['passed', { end: 'deleted' }, { events: [deletion], until: '5s' }],
    ['unjudged', { end: 'settled' }, { events: [{ ...patch, subresource: 'stats' }] }],
  ]);

  it('warns of a patch that the API server ignores', async () => {
    const events = [{ ...patch, subresource: undefined }];
    expect(await judged(stages, { events, expect: [{ that: phase('b') }] })).toMatchObject({
      status: 'passed',
      problems: [{ level: 'warning', message: expect.stringContaining('write "subresource: status"') }],
    });
  });
});

describe('a field that the kind does not have', () => {
  const object = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'web' },
    spec: { containers: [{ name: 'web', image: 'web' }] },
  };
  const problemsOf = async (expectation, on: object = object) =>
    (await judged([move('a', 'b')], { object: on, expect: [{ chance: '0%', ...expectation }] })).problems;

  it.each([
    [{ that: '.status.phse == "Failed"' }, 'stage/jq-unknown-field', 'did you mean phase?'],
    [{ that: '.status.phse', at: '1s' }, 'stage/jq-unknown-field', 'did you mean phase?'],
    [{ ever: 'any(.spec.containers[]; .imgae)' }, 'stage/jq-unknown-field', 'did you mean image?'],
    [{ ever: '.metadata.labels.job-type' }, 'stage/jq-key-with-dash', '["job-type"]'],
  ])('gets a warning in %j', async (expectation, rule, advice) => {
    expect(await problemsOf(expectation)).toMatchObject([
      { level: 'warning', rule, message: expect.stringContaining(advice) },
    ]);
  });

  it.each([
    '.kind == "Node" or .apiVersion == "v2"',
    '.metadata.labels.anything',
    '.status.phase == "Sleeping"',
    '{mine: .status.podIP} | .mine',
  ])('is not seen in %s', async (that) => {
    expect(await problemsOf({ that })).toEqual([]);
  });

  it('is looked for only in the metadata of a kind with no schema', async () => {
    expect(await problemsOf({ that: '.status.phse' }, START)).toEqual([]);
    expect(await problemsOf({ that: '.metadata.lables' }, START)).toMatchObject([{ level: 'warning' }]);
  });
});

describe('an error of the simulator', () => {
  const broken = stage(
    'broken',
    { ...when('.status.phase', 'b'), ...writes('x: {{ index .spec.no 1 }}') },
    WIDGET,
  );
  holdsTo(
    [move('a', 'b'), move('a', 'c'), broken],
    [
      ['failed', { ever: phase('a') }, {}],
      ['passed', { end: 'failed', chance: '50%' }, {}],
    ],
  );
  holdsTo([move('a', 'b', 0), move('b', 'a', 0)], [['failed', { end: 'loop' }, {}]]);
});

it.each([
  [{ until: '100000h', expect: [{ end: 'stopped' }] }, 'the limit of 1,000 branches'],
  [{ expect: [{ ever: 'last(repeat(1))', chance: '0%' }] }, 'the limit of 2,000,000 steps'],
])('names the limit that stops %j', async (one, limit) => {
  const { status, problems } = await judged(
    [move('a', 'b'), move('b', 'a'), move('a', 'c', 2), move('c', 'a')],
    one,
  );
  expect([status, problems[0].message]).toEqual(['unjudged', expect.stringContaining(limit)]);
});
