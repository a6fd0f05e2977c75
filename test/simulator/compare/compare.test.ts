// Each mistake between Stages, beside the design that looks like it.
import { describe, expect, it } from 'vitest';
import { stagesOf } from '../../behaviour/rows.ts';
import { among } from './among.ts';

const stock = (...files) => stagesOf({ stock: files, stages: [] });
const FAST = stock('pod-fast-pod-ready', 'pod-fast-pod-complete', 'pod-fast-pod-delete');
const [READY, , DELETE] = FAST;
const NODES = stock('node-fast-node-initialize', 'node-heartbeat-with-lease-node-heartbeat-with-lease');

const is = (key, ...values) => ({ key, operator: 'In', values });
const isNot = (key, ...values) => ({ key, operator: 'NotIn', values });
const has = (key) => ({ key, operator: 'Exists' });
const lacks = (key) => ({ key, operator: 'DoesNotExist' });
const phase = (value) => is('.status.phase', value);
const label = (key, value = 'true') => is(`.metadata.labels["${key}"]`, value);
const ready = (status) => is('.status.conditions[] | select(.type == "Ready") | .status', status);
const LIVE = lacks('.metadata.deletionTimestamp');
const DELETED = has('.metadata.deletionTimestamp');
const NEW = lacks('.status.phase');
const SLOW = { delay: { durationMilliseconds: 30_000 } };

const stageFor =
  (apiGroup, kind) =>
  (name, matchExpressions, next, more = {}) => ({
    apiVersion: 'kwok.x-k8s.io/v1alpha1',
    kind: 'Stage',
    metadata: { name },
    spec: {
      resourceRef: { apiGroup, kind },
      selector: { matchExpressions },
      next: typeof next === 'string' ? { statusTemplate: next } : next,
      ...more,
    },
  });
const [pod, node, disk] = [stageFor('v1', 'Pod'), stageFor('v1', 'Node'), stageFor('example.com/v1', 'Disk')];
const patching = (root, template) => ({ patches: [{ root, template }] });
const finalizers = (list, value) => ({ finalizers: { [list]: [{ value }] } });
const tainting = (name, opted) =>
  node(
    name,
    [opted, isNot('.spec.taints[].key', name)],
    patching('spec', `taints: [{key: ${name}, effect: NoSchedule}]`),
    { ...SLOW, weight: 1 },
  );

const readiness = (status) => `conditions: [{type: Ready, status: "${status}"}]`;
const container = (state) =>
  `containerStatuses: [{name: {{ (index .spec.containers 0).name }}, state: {${state}: {reason: Crash} } }]`;

const badImage = pod('bad-image', [LIVE, phase('Pending'), label('bad-image')], 'reason: ImagePullBackOff');
const create = disk('create', [LIVE, NEW], {
  ...finalizers('add', 'example.com/wipe'),
  statusTemplate: 'phase: Ready',
});
const heartbeat = disk('heartbeat', [phase('Ready')], 'seen: {{ Now | Quote }}', SLOW);
const wipe = disk('wipe', [DELETED], finalizers('remove', 'example.com/wipe'));

describe('a slip', () => {
  it.each([
    ['a narrower Stage with no weight', [...FAST, badImage], 'bad-image tie spec.weight'],
    [
      'a Stage that a heartbeat can put off',
      [
        ...NODES,
        node(
          'cordon',
          [ready('True'), label('cordon'), lacks('.spec.unschedulable')],
          patching('spec', 'unschedulable: true'),
        ),
      ],
      'cordon tie spec.weight',
    ],
    ['a deletion that a heartbeat can put off', [create, heartbeat, wipe], 'wipe tie spec.weight'],
    [
      'a clean-up that the delete can overtake',
      [...FAST, pod('drain', [DELETED, label('drain'), lacks('.status.reason')], 'reason: Drained')],
      'drain tie spec.weight',
    ],
    [
      'a tie on a status that no Stage leads to yet',
      [FAST[1], pod('oom', [LIVE, phase('Running'), label('oom')], 'phase: Failed')],
      'oom tie spec.weight',
    ],
    [
      'two Stages that meet on an object which fits both',
      [
        disk('fast', [NEW, is('.spec.tier', 'ssd')], 'phase: Ready'),
        disk('broken', [NEW, label('broken')], 'phase: Failed'),
      ],
      'broken tie spec.weight',
    ],
    [
      'a share that was not written',
      [disk('pass', [NEW], 'phase: Ready', { weight: 9 }), disk('fail', [NEW], 'phase: Failed')],
      'fail starved spec.weight',
    ],
    [
      'a weighted stamp on every object',
      [READY, pod('stamp', [LIVE], patching('metadata', 'labels: {seen: "true"}'), { weight: 1 })],
      'stamp hold spec.selector',
    ],
    [
      'a stamp that writes another mark than it looks for',
      [
        READY,
        pod(
          'stamp',
          [LIVE, lacks('.metadata.labels.seen')],
          patching('metadata', 'annotations: {seen: "true"}'),
          { weight: 1 },
        ),
      ],
      'stamp hold spec.selector',
    ],
    [
      'a hold that blocks the delete',
      [READY, DELETE, pod('hold', [label('hold')], 'reason: Held', { weight: 100 })],
      'hold hold spec.selector',
    ],
    [
      'a heartbeat that blocks the delete',
      [create, { ...heartbeat, spec: { ...heartbeat.spec, weight: 1 } }, wipe],
      'heartbeat hold spec.selector',
    ],
    [
      'a failure that follows a success',
      [
        ...FAST,
        pod(
          'evict',
          [LIVE, label('evict'), isNot('.status.phase', 'Failed', 'Pending', 'Running')],
          'phase: Failed',
        ),
      ],
      'evict revived spec.selector',
    ],
    [
      'two taints that replace each other',
      [tainting('gpu', label('gpu')), tainting('spot', label('spot'))],
      'gpu overwrite spec.next.patches[0]',
    ],
    [
      'a cycle with no delay',
      [disk('on', [isNot('.status.phase', 'On')], 'phase: "On"'), disk('off', [phase('On')], 'phase: "Off"')],
      'off hot-loop spec.selector',
    ],
    [
      'a Stage that counts with no delay',
      [disk('count', [], 'count: {{ add1 (or .status.count 0) }}')],
      'count hot-loop spec.selector',
    ],
    [
      'a Stage whose jitter of 0 takes its delay away',
      [
        disk('count', [], 'count: {{ add1 (or .status.count 0) }}', {
          delay: { durationMilliseconds: 30_000, jitterDurationMilliseconds: 0 },
        }),
      ],
      'count hot-loop spec.selector',
    ],
    [
      'a Stage whose code takes its delay away',
      [
        disk('count', [], 'count: {{ add1 (or .status.count 0) }}', {
          delay: { durationMilliseconds: 30_000, durationFrom: { expressionFrom: '"0s"' } },
        }),
      ],
      'count hot-loop spec.selector',
    ],
    [
      'a field that an earlier Stage left out',
      [
        disk('bind', [NEW], 'phase: Bound'),
        disk('mount', [phase('Bound')], 'phase: Mounted\npath: {{ lower .status.device }}'),
      ],
      'bind failed spec.next',
    ],
    [
      'another finalizer of the same domain',
      [create, disk('wipe', [DELETED], finalizers('remove', 'example.com/erase'))],
      'wipe terminating spec.next.finalizers.remove[0].value',
    ],
    [
      'a label for an annotation',
      [
        disk(
          'mark',
          [lacks('.metadata.annotations.done')],
          patching('metadata', 'annotations: {done: "true"}'),
        ),
        disk('finish', [NEW, label('done')], 'phase: Done', { weight: 1 }),
      ],
      'finish near-miss spec.selector.matchExpressions[1]',
    ],
    [
      'an underscore before the word',
      [disk('start', [NEW], 'phase: _Busy'), disk('finish', [phase('Busy')], 'phase: Done')],
      'finish near-miss spec.selector.matchExpressions[0]',
    ],
    [
      'another letter case',
      [disk('start', [NEW], 'phase: InProgress'), disk('finish', [phase('inprogress')], 'phase: Done')],
      'finish near-miss spec.selector.matchExpressions[0]',
    ],
    [
      'another form of the type of a condition',
      [
        disk('start', [NEW], 'phase: Busy\nconditions: [{type: Copied, status: "True"}]'),
        disk(
          'finish',
          [phase('Busy'), is('.status.conditions[] | select(.type == "Copying") | .status', 'True')],
          'phase: Done',
        ),
      ],
      'finish near-miss spec.selector.matchExpressions[1]',
    ],
    [
      'a state for a phase',
      [disk('start', [NEW], 'phase: Busy'), disk('finish', [is('.status.state', 'Busy')], 'phase: Done')],
      'finish near-miss spec.selector.matchExpressions[0]',
    ],
    [
      'a delete that leaves the finalizer',
      [create, disk('wipe', [DELETED], { delete: true })],
      'wipe terminating spec.next.delete',
    ],
    [
      'a recovery that takes failed Pods too',
      [
        READY,
        pod('kill', [LIVE, label('kill'), ready('True')], `phase: Failed\n${readiness('False')}`, SLOW),
        pod('recover', [LIVE, ready('False')], `phase: Running\n${readiness('True')}`, SLOW),
      ],
      'recover revived spec.selector',
    ],
  ])('%s', (_, stages, expected) => {
    expect(among(stages).map(({ stage, rule, field }) => `${stage} ${rule} ${field}`)).toEqual([expected]);
  });
});

describe('a design', () => {
  it.each([
    [
      'a coin toss in two languages',
      [
        disk('pass', [NEW, label('a')], 'phase: Ready'),
        disk('fail', [NEW], 'phase: Failed', {
          selector: { matchLabels: { a: 'true' }, matchExpressions: [NEW] },
        }),
      ],
    ],
    [
      'faults that objects opt into one by one',
      [
        READY,
        pod('oom', [LIVE, phase('Running'), label('oom')], 'phase: Failed'),
        pod('done', [LIVE, phase('Running'), label('done')], 'phase: Succeeded'),
      ],
    ],
    [
      'an override of every object',
      [READY, pod('mine', [LIVE, phase('Pending')], 'phase: Running', { weight: 100 })],
    ],
    [
      'a share of objects that hang',
      [
        disk('pass', [NEW], 'phase: Ready', { weight: 9 }),
        disk('hang', [NEW], { event: { type: 'Warning', reason: 'Hung' } }, { weight: 1 }),
      ],
    ],
    [
      'a hold on deletion',
      [...FAST, pod('stuck', [DELETED, label('stuck')], 'reason: Stuck', { weight: 100 })],
    ],
    [
      'a crash loop',
      [
        READY,
        pod('crash', [LIVE, phase('Running')], 'phase: Failed', SLOW),
        pod('restart', [LIVE, phase('Failed')], 'phase: Running', SLOW),
      ],
    ],
    [
      'a crash loop that the sample of a Job could not have',
      [
        READY,
        pod(
          'crash',
          [LIVE, label('crash'), has('.status.containerStatuses[].state.running')],
          container('terminated'),
          SLOW,
        ),
        pod('back-off', [LIVE, has('.status.containerStatuses[].state.terminated')], container('waiting')),
      ],
    ],
    [
      'a long count that a selector ends',
      [disk('count', [is('(.status.count // 0) < 100', 'true')], 'count: {{ add1 (or .status.count 0) }}')],
    ],
    [
      'a long count that its template ends',
      [
        disk(
          'count',
          [NEW],
          '{{ $n := add1 (or .status.count 0) }}count: {{ $n }}\n{{ if eq $n 100 }}phase: Done{{ end }}',
        ),
      ],
    ],
    [
      'a taint that comes and goes',
      [
        tainting('busy', label('flap')),
        node('free', [is('.spec.taints[].key', 'busy')], patching('spec', 'taints: null'), SLOW),
      ],
    ],
    [
      'a retry with no delay that can succeed',
      [
        disk('try', [isNot('.status.phase', 'Trying', 'Done')], 'phase: Trying'),
        disk('fail', [phase('Trying')], 'phase: Failed', { weight: 1 }),
        disk('pass', [phase('Trying')], 'phase: Done', { weight: 1 }),
      ],
    ],
    [
      'a gate that someone opens',
      [
        READY,
        pod('gate', [LIVE, phase('Pending'), lacks('.metadata.annotations.approved')], 'reason: Gated', {
          weight: 1,
        }),
      ],
    ],
    [
      'a default for objects that opt out',
      [
        disk('pass', [NEW], 'phase: Ready'),
        disk('scan', [NEW, isNot('.spec.tier', 'trusted')], 'phase: Scanned', { weight: 1 }),
      ],
    ],
    [
      'a heartbeat at an interval of the object',
      [
        create,
        disk('beat', [phase('Ready')], 'seen: {{ Now | Quote }}', {
          delay: { durationFrom: { expressionFrom: '.spec.interval' } },
        }),
      ],
    ],
    [
      "a finalizer of the object's own",
      [
        create,
        disk(
          'free',
          [DELETED, is('.metadata.finalizers[]', 'example.com/held')],
          finalizers('remove', 'example.com/held'),
        ),
      ],
    ],
    [
      'another word that is spelt alike',
      [disk('lock', [NEW], 'phase: Locked'), disk('free', [phase('Blocked')], 'phase: Free')],
    ],
    [
      'a field that a Stage which did not play writes at the start of a line',
      [
        disk('start', [NEW], 'phase: Busy\nchecksums: none'),
        disk('sum', [is('.spec | tojson | length', '7')], 'note: "summed"\nchecksum: abc'),
        disk('finish', [phase('Busy'), has('.status.checksum')], 'phase: Done'),
      ],
    ],
    ['a finalizer whose Stage is yet to come', [create]],
    [
      'a step that is yet to come',
      [disk('start', [NEW], 'phase: Uploading'), disk('finish', [phase('Uploaded')], 'phase: Done')],
    ],
    [
      'numbered steps',
      [disk('first', [NEW], 'phase: Migration1'), disk('third', [phase('Migration2')], 'phase: Done')],
    ],
    [
      'a state that only a made-up status shares',
      [
        pod('create', [lacks('.status.podIP')], 'podIP: {{ PodIP }}'),
        pod('collect', [phase('Failed')], { delete: true }),
      ],
    ],
  ])('%s', (_, stages) => {
    expect(among(stages)).toEqual([]);
  });
});

describe('a Stage that is laid over deployed ones', () => {
  it('is told the run, the other Stage and the way out', () => {
    expect(among([badImage], { deployed: FAST })[0].message).toBe(
      'on a Pending Pod with bad-image=true, pod-ready matches too and wins half the time, as neither has a weight; write weight: 1',
    );
  });

  it('is told where the way out is, if that is in the other', () => {
    expect(among([READY], { deployed: [badImage] })).toMatchObject([
      {
        stage: 'pod-ready',
        field: 'spec',
        message: expect.stringMatching(/; in bad-image, write weight: 1$/),
      },
    ]);
  });

  it('is told nothing of what the others do to each other', () => {
    expect(among([DELETE], { deployed: [READY, badImage] })).toEqual([]);
  });

  it('meets them with the default apiGroup too', () => {
    const defaulted = { ...badImage, spec: { ...badImage.spec, resourceRef: { kind: 'Pod' } } };
    expect(among([defaulted], { deployed: FAST })).toMatchObject([{ rule: 'tie' }]);
  });

  it('replaces the one of its name', () => {
    const weighted = { ...badImage, spec: { ...badImage.spec, weight: 1 } };
    expect(among([weighted], { deployed: [...FAST, badImage] })).toEqual([]);
  });

  it('is told nothing of the template of one that fails', () => {
    const secret = disk('mount', [phase('Bound')], 'token: {{ printf "hunter2" }}{{ lower .status.device }}');
    const found = among([disk('bind', [NEW], 'phase: Bound')], { deployed: [secret] });
    expect(found).toMatchObject([{ rule: 'failed', message: expect.not.stringContaining('hunter2') }]);
  });

  it.each([
    ['broken', pod('other', [has('.a |')], 'phase: Running'), /of other fails/],
    ['costly', pod('other', [], 'message: {{ repeat 1000000000 "x" }}'), /of other is too costly/],
  ])('is not compared beside a %s one', (_, other, why) => {
    expect(among([READY], { deployed: [other] })).toMatchObject([
      { rule: 'not-compared', message: expect.stringMatching(why) },
    ]);
  });

  it('is not compared past the budget', () => {
    const allowance = { steps: 1000, bytes: 1e9 };
    expect(among([READY], { deployed: FAST, allowance })).toMatchObject([{ rule: 'not-compared' }]);
  });
});
