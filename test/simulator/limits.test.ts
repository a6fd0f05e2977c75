// Bad input ends, and says at which limit. The built command runs with a small heap, so that growth is a crash.
import { expect, it } from 'vitest';
import { stagedoor } from '../support/stagedoor.ts';
import { after, fileOf, POD, simulated, stage, when, WIDGET, writes } from './simulating.ts';

const widget = (spec: object, name = 'costly') => stage(name, spec, WIDGET);
const jsonPatch = (template: string) => widget({ steps: [{ patch: { type: 'json', template } }] });
const ENDLESS = '{{ range 100000 }}{{ range 100000 }}{{ end }}{{ end }}';
const COUNT = 'count: {{ add1 .status.count }}';
const NEST =
  '- {op: move, from: /spec, path: /x}\n- {op: add, path: /spec, value: {}}\n- {op: move, from: /x, path: /spec/a}\n';

it.each([
  ['an endless template', [widget(writes(ENDLESS))], '2,000,000 steps'],
  ['an endless jq program', [widget(when('[repeat(1)]'))], '2,000,000 steps'],
  ['a huge repeat', [widget(writes('a: {{ repeat 1000000000 "x" }}'))], '64,000,000 bytes'],
  [
    'a costly Stage that loops',
    [widget(writes(`{{ $_ := until 500000 }}${COUNT}`))],
    '[\\d,]+ \\w+ for one object',
  ],
  [
    'a large object that loops',
    [widget(writes(`${COUNT}\na: &a {{ repeat 5000 "x" }}\nb: [{{ repeat 100 "*a, " }}]`))],
    '128,000,000 bytes for one object',
  ],
  [
    'an object that doubles',
    [jsonPatch('{{ range 60 }}\n- {op: copy, from: /spec, path: /spec/a{{ . }} }{{ end }}')],
    '2,000,000 steps',
  ],
  ['an object that nests', [jsonPatch(`{{ range 300 }}\n${NEST}{{ end }}`)], '200 levels of nesting'],
  [
    'a patch that only just nests too deeply',
    [widget(writes('a: {{ repeat 199 "[" }}{{ repeat 199 "]" }}'))],
    '200 levels of nesting',
  ],
  ['a delay of ages', [widget({ ...after(2 ** 52), ...writes(COUNT) })], 'the year 9000 on the clock'],
  [
    'thousands of branches',
    ['a', 'b', 'c', 'd'].map((name) =>
      widget(
        {
          ...when('.status.way // "" | length < 8', 'true'),
          ...writes(`way: {{ .status.way | default "" }}${name}`),
        },
        name,
      ),
    ),
    '1,000 branches for one object',
  ],
])('ends %s', async (_, stages, limit) => {
  const args = ['simulate', fileOf(stages), '--output=json'];
  const { status, stdout } = await stagedoor(args, { env: { NODE_OPTIONS: '--max-old-space-size=300' } });
  const { runs } = JSON.parse(stdout);
  expect(status).toBe(2);
  expect(runs.map(({ end, cause }) => `${end}: ${cause}`)).toContainEqual(
    expect.stringMatching(`^unknown: .*the limit of ${limit}$`),
  );
  expect(runs.reduce((sum, { chance }) => sum + chance, 0)).toBeCloseTo(1, 6);
});

it('gives less to each object once three have reached a limit, and still plays the ordinary ones', async () => {
  const stages = [
    widget({ ...when('.spec.bad', 'true'), ...writes('a: {{ repeat 1000000000 "x" }}') }),
    widget({ ...when('.spec.bad'), ...writes('a: 1') }, 'fine'),
  ];
  const { runs } = await simulated(stages, [...Array(4).fill({ ...WIDGET, spec: { bad: true } }), WIDGET]);
  expect(runs.map(({ end, cause }) => /[\d,]+/.exec(cause)?.[0] ?? end)).toEqual([
    '64,000,000',
    '64,000,000',
    '64,000,000',
    '640,000',
    'settled',
  ]);
});

it.each(['env "HOME"', 'getHostByName "localhost"', 'genCA "a" 1'])(
  'names %s as not modelled',
  async (call) => {
    const { runs, status } = await simulated([widget(writes(`a: {{ ${call} }}`))]);
    expect(runs).toMatchObject([{ end: 'unknown', cause: expect.stringContaining(call.split(' ')[0]) }]);
    expect(status).toBe(2);
  },
);

it.each([
  ['the time zone "Asia/Tokyo"', writes('a: {{ dateInZone "15:04" now "Asia/Tokyo" }}')],
  ["printf's %p", writes('a: {{ printf "%p" . }}')],
  ['building a v1.Pod', { selector: { matchExpressions: [{ cel: { expression: 'v1.Pod{} == self' } }] } }],
  ['the directive $retainKeys', writes('$retainKeys: [phase]')],
  [
    'the subresource "resize"',
    { steps: [{ patch: { subresource: 'resize', template: 'spec: {priority: 1}' } }] },
  ],
])('names %s as not modelled on a Pod', async (feature, spec) => {
  const { runs } = await simulated([stage('rare', spec)], [POD]);
  expect(runs).toMatchObject([{ end: 'unknown', cause: expect.stringContaining(feature) }]);
});

it('refuses an endless --expect', async () => {
  await expect(simulated([widget({})], undefined, { expect: ['until(false; .)'] })).rejects.toThrow(
    'cannot judge --expect "until(false; .)": the limit of',
  );
});
