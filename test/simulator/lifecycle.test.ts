// Chance, time and ends. What real KWOK did on single paths is in test/behaviour.
import { describe, expect, it } from 'vitest';
import { STANDARD_POLICY } from '../../src/admission/policy.ts';
import { GADGET_CRD, OBJECTS } from '../kubernetes/storage/objects.ts';
import { after, NOW, POD, simulated, stage, when, WIDGET, writes } from './simulating.ts';

const phase = (from: string, to: string, more = {}) => ({
  ...when('.status.phase', from),
  ...writes(`phase: ${to}`),
  ...more,
});
const start = stage('start', phase('Pending', 'Running'));

/** Each run as `chance stage,stage end`. */
async function runsOf(stages: object[], object: object = POD, options = {}) {
  const { runs } = await simulated(stages, [object], options);
  return runs.map(({ chance, plays, end }) => `${chance} ${plays.map((play) => play.stage)} ${end}`);
}

describe('chance', () => {
  const rivals = (...weights: object[]) =>
    weights.map((weight, index) => stage(`s${index}`, phase('Pending', `P${index}`, weight)));
  const junk = { weightFrom: { expressionFrom: '"junk"' } };

  it.each([
    ['by weight', [{ weight: 1 }, { weight: 3 }, {}], ['0.75 s1 settled', '0.25 s0 settled']],
    ['evenly with no weights', [{}, {}], ['0.5 s0 settled', '0.5 s1 settled']],
    ['to a weight of 0 over an unusable one', [junk, {}], ['1 s1 settled']],
    ['evenly if none is usable', [junk, junk], ['0.5 s0 settled', '0.5 s1 settled']],
    [
      'to none if a weight in CEL fails',
      [{ weightFrom: { cel: { expression: '1 / 0' } } }, {}],
      ['1  failed'],
    ],
    ['to none if a weight does not compile', [{ weightFrom: { expressionFrom: '(' } }], ['1  failed']],
  ])('goes %s', async (_, weights, runs) => {
    expect(await runsOf(rivals(...weights))).toEqual(runs);
  });

  it('joins branches that reach one state, with their chances summed, and keeps a run for each Stage', async () => {
    const stages = [
      stage('rare', phase('Pending', 'Unknown', { weight: 1 })),
      stage('usual', phase('Pending', 'Running', { weight: 3, ...after(1000) })),
      stage('recover', phase('Unknown', 'Running')),
      stage('succeed', phase('Running', 'Succeeded', { weight: 4 })),
      stage('fail', phase('Running', 'Failed', { weight: 1 })),
    ];
    expect(await runsOf(stages)).toEqual([
      '0.6 usual,succeed settled',
      '0.2 usual,fail settled',
      '0.2 rare,recover,succeed settled',
    ]);
  });

  it('ends a branch as a loop when it comes back, and only warns of a hot one that can be left', async () => {
    const stages = [
      start,
      stage('retry', phase('Running', 'Pending')),
      stage('finish', phase('Running', 'Succeeded')),
    ];
    expect(await runsOf(stages)).toEqual(['0.5 start,retry loop', '0.5 start,finish settled']);
    expect((await simulated(stages, [POD])).own).toMatchObject([
      { rule: 'simulate/hot-loop', level: 'warning' },
    ]);
  });

  it('ends a counter that goes on only by luck as a loop, and not at the limit of branches', async () => {
    const retry = { ...when('.status.phase', 'Running'), ...after(1000) };
    const stages = [
      start,
      stage('retry', { ...retry, ...writes('message: "{{ add1 .status.message }}"') }),
      stage('succeed', phase('Running', 'Succeeded')),
      stage('fail', phase('Running', 'Failed')),
    ];
    const { runs, own, status } = await simulated(stages, [POD]);
    expect(runs.filter(({ end }) => end !== 'settled')).toMatchObject([
      { end: 'loop', final: { status: { message: '99' } } },
    ]);
    expect([own, status]).toEqual([[], 0]);
  });

  it('follows the way out of a long loop to its end', async () => {
    const stages = [
      start,
      stage('retry', {
        ...phase('Running', 'Running\nmessage: "{{ add1 .status.message }}"', after(1000)),
        weight: 999,
      }),
      stage('succeed', phase('Running', 'Succeeded\nmessage: null', { weight: 1 })),
      stage('reap', { ...when('.status.phase', 'Succeeded'), next: { delete: true } }),
    ];
    const { runs } = await simulated(stages, [POD]);
    expect(runs).toMatchObject([
      { end: 'deleted', chance: expect.closeTo(1 - 0.999 ** 999) },
      { end: 'loop', chance: expect.closeTo(0.999 ** 999) },
    ]);
  });

  it('gives the same report for the same input, random functions and all', async () => {
    const stages = [
      stage('name', { ...when('.status.message'), ...writes('message: {{ uuidv4 }} {{ randInt 0 9999 }}') }),
    ];
    const [first, second] = [await simulated(stages, [POD]), await simulated(stages, [POD])];
    expect(first.runs[0].final.status.message).toMatch(/^[-\da-f]{36} \d+$/);
    expect(second.runs).toEqual(first.runs);
  });
});

describe('time', () => {
  it('plays after the shortest delay, and shows templates that time', async () => {
    const delay = { durationMilliseconds: 1500, jitterDurationMilliseconds: 9000 };
    const finish = {
      ...when('.status.phase', 'Running'),
      ...after(60_000),
      ...writes('phase: Failed\nmessage: {{ Now }}'),
    };
    const { runs } = await simulated(
      [stage('start', phase('Pending', 'Running', { delay })), stage('finish', finish)],
      [POD],
    );
    expect(runs[0].plays).toMatchObject([{ at: 1500, delay: { min: 1500, max: 9000 } }, { at: 61_500 }]);
    expect(runs[0].final.status.message).toBe('2026-01-01T00:01:01.5Z');
  });

  it.each([
    ['Pod', 0, 'settled'],
    ['Pod', 600, 'settled'],
    ['Pod', 999, 'settled'],
    ['Pod', 1000, 'loop'],
    ['Widget', 0, 'loop'],
    ['Widget', 500, 'loop'],
  ])('ends a heartbeat of a %s every %d ms as %s', async (kind, milliseconds, end) => {
    const object = kind === 'Pod' ? POD : WIDGET;
    const beat = stage('beat', { ...after(milliseconds), ...writes('startTime: {{ Now }}') }, object);
    const { runs, own } = await simulated([beat], [object], { now: Date.parse(NOW) + 500 });
    expect(runs).toMatchObject([{ end }]);
    expect(own.map(({ rule }) => rule)).toEqual(
      end === 'loop' && milliseconds === 0 ? ['simulate/hot-loop'] : [],
    );
  });

  it('calls a run that is still changing after 1,000 plays a loop, and stops sooner with --plays', async () => {
    const count = [stage('count', { ...after(1000), ...writes('count: {{ add1 .status.count }}') }, WIDGET)];
    expect((await simulated(count, [WIDGET])).runs).toMatchObject([
      { end: 'loop', final: { status: { count: 1000 } } },
    ]);
    expect(await runsOf(count, WIDGET, { maxPlays: 2 })).toEqual(['1 count,count stopped']);
  });

  it('loops on a patch that is sent and ignored, with immediateNextStage', async () => {
    const steps = [{ patch: { root: 'status', template: 'phase: Running' } }];
    expect(await runsOf([stage('start', { steps })])).toEqual(['1 start settled']);
    expect(await runsOf([stage('start', { steps, immediateNextStage: true })])).toEqual(['1 start loop']);
  });
});

describe('steps', () => {
  const finalOf = async (steps: object[], object: object = POD) =>
    (await simulated([stage('once', { steps }, object)], [object], { maxPlays: 1 })).runs[0];
  const status = (template: string) => ({ patch: { subresource: 'status', root: 'status', template } });
  const add = (value: string) => ({ finalizers: { add: [{ value }] } });

  it('skips a step that restores what was first matched', async () => {
    expect((await finalOf([status('phase: Running'), status('phase: Pending')])).final.status.phase).toBe(
      'Running',
    );
  });

  it('leaves only the second of two finalizers that are added to none', async () => {
    expect((await finalOf([add('a.io/one'), add('a.io/two')])).final.metadata.finalizers).toEqual([
      'a.io/two',
    ]);
  });

  it('changes the object itself with an apply that names it', async () => {
    const template = 'apiVersion: v1\nkind: Pod\nmetadata: {name: web, labels: {a: b}}';
    expect((await finalOf([{ apply: { template, subresource: 'status' } }])).final.metadata.labels).toEqual({
      a: 'b',
    });
  });

  it('tries another applied object against its schema', async () => {
    const template = 'apiVersion: v1\nkind: Secret\nmetadata: {name: key}\ndata: {key: not base64}';
    expect(await finalOf([{ apply: { template } }])).toMatchObject({
      end: 'failed',
      cause: 'data[key] is base64, not "not base64"',
    });
  });

  it.each([
    ['v1', 'ConfigMap', '{name: a}', 'failed'],
    ['v1', 'ConfigMap', '{name: a, namespace: b}', 'settled'],
    ['v1', 'Namespace', '{name: a}', 'settled'],
    ['v1', 'Configmap', '{name: a, namespace: b}', 'failed'],
    ['v1', 'Deployment', '{name: a, namespace: b}', 'failed'],
    ['apps/v1', 'Widget', '{name: a, namespace: b}', 'failed'],
    ['networking.k8s.io/v1', 'Deployment', '{name: a, namespace: b}', 'failed'],
    ['batch/v1beta1', 'CronJob', '{name: a, namespace: b}', 'settled'],
    ['example.com/v1', 'Widget', '{name: a}', 'settled'],
  ])('lets a Node apply a %s %s with the metadata %s, or not', async (apiVersion, kind, metadata, end) => {
    const template = `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: ${metadata}`;
    expect(await finalOf([{ apply: { template } }], OBJECTS.Node)).toMatchObject({ end });
  });

  it('plays as an older release does', async () => {
    const asOf = (kwokVersion) => ({ policy: { ...STANDARD_POLICY, kwokVersion } });
    const reap = [stage('reap', { next: { statusTemplate: 'phase: Failed', delete: true } })];
    const opsIn = async (version: string) =>
      (await simulated(reap, [POD], asOf(version))).runs[0].plays[0].actions.map(({ op }) => op);
    expect([await opsIn('0.8'), await opsIn('0.7')]).toEqual([['patch', 'delete'], ['delete']]);
    const weighted = [stage('a', { weight: 2, weightFrom: { expressionFrom: '"7"' } })];
    expect((await simulated(weighted, [POD], asOf('0.5'))).runs[0].plays[0].weight).toBe(2);
  });
});

describe('findings', () => {
  const delayed = (durationFrom: object) => ({ ...writes('a: b'), delay: { durationFrom } });

  it.each([
    [['placeholder'], writes('a: {{ toString .spec.absent }}')],
    [[], writes('a: "100%! (done), err: <nil>"')],
    [['ignored-value'], delayed({ expressionFrom: '.spec.seconds + "s"' })],
    [[], delayed({ expressionFrom: '.spec.absent[] | tostring' })],
    [[], { ...writes('a: b'), weightFrom: { cel: { expression: 'self.spec.absent' } } }],
    [['ignored-value'], delayed({ cel: { expression: 'self.spec.seconds' } })],
    [[], delayed({ cel: { expression: 'duration(string(self.spec.seconds) + "s")' } })],
  ])('are %j for %j', async (rules, spec) => {
    const { own } = await simulated([stage('once', spec, WIDGET)], [{ ...WIDGET, spec: { seconds: 30 } }]);
    expect(own.map(({ rule }) => rule.replace('simulate/', ''))).toEqual(rules);
  });
});

describe('objects', () => {
  it.each([
    [OBJECTS.Pod, '.spec.serviceAccountName', 'default'],
    [OBJECTS.Service, '.spec.clusterIP', '10.96.0.2'],
    [OBJECTS.Service, '.spec.ports[0] | [.targetPort, .nodePort] | tojson', '[80,30000]'],
    [OBJECTS.Deployment, '.spec.strategy.type', 'RollingUpdate'],
  ])('fills in the default number %#', async (object, key, value) => {
    expect((await simulated([stage('reads', when(key, value), object)], [object])).unplayed).toEqual([]);
  });

  it('completes one as the API server would, and keeps what it has', async () => {
    const pod = {
      ...POD,
      metadata: { name: 'web', uid: 'mine' },
      spec: { ...POD.spec, restartPolicy: 'Never' },
    };
    expect((await simulated([stage('idle', {})], [pod])).runs[0].final).toMatchObject({
      metadata: { uid: 'mine', namespace: 'default', creationTimestamp: NOW },
      spec: { restartPolicy: 'Never', nodeName: 'node-0', terminationGracePeriodSeconds: 30 },
      status: { phase: 'Pending' },
    });
  });

  it('plays on samples, and on copies that have the labels and annotations which Stages ask for', async () => {
    const selector = { matchLabels: { app: 'db' }, matchAnnotations: { slow: 'yes' } };
    const stages = [
      GADGET_CRD,
      stage('pod', { selector }),
      stage('node', {}, OBJECTS.Node),
      stage('gadget', {}, OBJECTS.Gadget),
      stage('job', {}, OBJECTS.Job),
    ];
    const { runs, unplayed } = await simulated(stages);
    expect(unplayed).toEqual([]);
    expect(runs.map(({ final }) => final)).toMatchObject([
      { kind: 'Pod', spec: { containers: [{}] } },
      {
        metadata: { ownerReferences: [{ kind: 'Job' }] },
        spec: { initContainers: [{}], containers: [{}, {}] },
      },
      { metadata: { name: 'web-2', labels: { app: 'db' }, annotations: { slow: 'yes' } } },
      { metadata: { name: 'job-2', labels: { app: 'db', 'job-name': 'job' } } },
      { kind: 'Node' },
      { kind: 'Gadget', spec: { size: 1 } },
      { kind: 'Job', spec: { completions: 1, template: { spec: { containers: [{ name: 'sample' }] } } } },
    ]);
  });

  it.each(['.metadata.labels.fail', '.metadata.labels["a.io/fail"]', '.metadata.annotations."a.io/fail"'])(
    'has a sample for a Stage that wants a value in %s',
    async (key) => {
      expect((await simulated([stage('fail', when(key, 'yes'))])).unplayed).toEqual([]);
    },
  );

  it.each([OBJECTS.Claim, OBJECTS.Volume])(
    'gives a sample $kind a class, which CEL may read',
    async (object) => {
      const selector = { matchExpressions: [{ cel: { expression: 'self.spec.storageClassName != ""' } }] };
      expect(await simulated([stage('bind', { selector }, object)])).toMatchObject({ own: [], unplayed: [] });
    },
  );

  it('only warns of a failure on the empty sample of a kind with no schema', async () => {
    const stages = [stage('first', writes('a: {{ index .status.parts 0 }}'), WIDGET)];
    expect((await simulated(stages)).own).toMatchObject([
      { level: 'warning', message: expect.stringContaining('give a real one with --object') },
    ]);
    expect((await simulated(stages, [WIDGET])).own).toMatchObject([{ level: 'error' }]);
  });

  it.each([
    { key: '.metadata.deletionTimestamp', operator: 'Exists' },
    { cel: { expression: 'has(self.metadata.deletionTimestamp)' } },
  ])('says why a Stage that waits for deletion with %j never played', async (term) => {
    const stages = [stage('reap', { selector: { matchExpressions: [term] } }, WIDGET)];
    const whyOn = async (object) => (await simulated(stages, [object])).unplayed[0].why;
    const held = { ...WIDGET, metadata: { name: 'blue', finalizers: ['example.com/hold'] } };
    expect(await whyOn(held)).toMatch(/; try --delete$/);
    expect(await whyOn(WIDGET)).toMatch(/an object with no finalizer may go at once$/);
  });

  it('says why each Stage never played, by the term that it got furthest with', async () => {
    const terms = (...matchExpressions: object[]) => ({ selector: { matchExpressions } });
    const running = { key: '.status.phase', operator: 'In', values: ['Running'] };
    const stages = [
      start,
      stage('far', terms(running, { key: '.status.podIP', operator: 'Exists' })),
      stage('cel', terms({ cel: { expression: 'self.status.phase == "Failed"' } })),
      stage('label', { selector: { matchLabels: { app: 'db' } } }),
      stage('none', { selector: undefined }),
      stage('node', {}, OBJECTS.Node),
    ];
    expect((await simulated(stages, [POD])).unplayed).toEqual([
      { stage: 'far', why: '.status.podIP does not exist' },
      { stage: 'cel', why: 'self.status.phase == "Failed" is false' },
      { stage: 'label', why: 'the label app is missing, and must be "db"' },
      { stage: 'none', why: 'it has no selector' },
      { stage: 'node', why: 'no object is of its kind, Node in v1' },
    ]);
  });
});
