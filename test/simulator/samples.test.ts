// The objects that Stages play on when the user gives none.
import { describe, expect, it } from 'vitest';
import { requirementsOf } from '../../src/simulator/requirements/index.ts';
import { fit } from '../../src/simulator/samples/sample.ts';
import { asking, EVENT, FORMS, inPhase, isTrue, jq, NODE, played } from './sampling.ts';
import { POD, simulated, stage, WIDGET, writes } from './simulating.ts';

describe('a selector', () => {
  it.each(FORMS)('%j gets a sample with %s', (term, assumed, kind = POD) => {
    const { made, unplayed, findings } = played(stage('one', asking(term), kind));
    expect([made[0]?.split(' with ')[1], unplayed, findings]).toEqual([assumed, [], []]);
  });

  it.each([
    [jq('.metadata.labels.a', 'In', 'not a label')],
    [jq('.spec.nodename', 'In', 'a')],
    [jq('.status.phase', 'In', 'Runing')],
    [jq('.metadata.deletionTimestamp')],
  ])('%j gets none, since no new object is like that', (term) => {
    expect(played(stage('one', asking(term))).made).toEqual([]);
  });

  it.each([
    [
      'an opaque term reads',
      asking(isTrue('(.status.done | length) < (.spec.steps | length)')),
      'spec.steps=sample',
    ],
    [
      'outlasts a deletion',
      {
        ...asking(jq('.metadata.deletionTimestamp')),
        next: { finalizers: { remove: [{ value: 'a.io/b' }] } },
      },
      'metadata.finalizers[]=a.io/b',
    ],
  ])('gets a sample with what %s', async (_, spec, assumed) => {
    const stages = [stage('one', spec, WIDGET)];
    expect(played(...stages).made).toEqual([expect.stringContaining(`given ${assumed}`)]);
    expect((await simulated(stages, undefined, { deleteWhenSettled: true })).unplayed).toEqual([]);
  });

  it.each([
    ['terms', Array.from({ length: 5000 }, (_, index) => jq(`.spec.a${index}`, 'In', 'a', 'b'))],
    ['steps', [jq(`.spec${'.a'.repeat(900)}`)]],
    ['characters', [jq(`.spec${' | select(.a)'.repeat(5000)}`)]],
  ])('with too many %s gets none', (_, terms) => {
    expect(played(stage('one', asking(...terms), WIDGET)).made).toEqual([]);
  });

  it('is given up on by the name of its term', () => {
    const { stages, unplayed } = played(
      stage('one', asking(jq('.spec'), isTrue('.metadata.name | explode | add == 7'))),
    );
    expect(unplayed).toEqual([
      expect.stringContaining('no sample can be built for spec.selector.matchExpressions[1]'),
    ]);
    expect(requirementsOf(stages[0]).plain.map(({ path }) => path)).toEqual([['spec']]);
  });

  it('fits together with another, unless the two contradict each other', () => {
    const { stages, samples } = played(
      stage('a-or-b', asking(jq('.metadata.labels.x', 'In', 'a', 'b'))),
      stage('c-or-b', asking(jq('.metadata.labels.x', 'In', 'c', 'b'))),
      stage('none', asking(jq('.metadata.labels.x', 'DoesNotExist'))),
    );
    expect(fit(samples[0], [stages[0], stages[1]]).description).toBe('a plain Pod with x=b');
    expect(fit(samples[0], [stages[0], stages[2]])).toBeUndefined();
  });

  it('gets none past the limit, which is said', async () => {
    const stages = Array.from({ length: 101 }, (_, index) =>
      stage(`s${index}`, { selector: { matchLabels: { n: `n${index}` } }, ...EVENT }, NODE),
    );
    const { own, status } = await simulated(stages);
    expect([own.map(({ rule, object }) => [rule, object.name]), status]).toEqual([
      [['simulate/unknown', 's99']],
      2,
    ]);
  });
});

describe('a status', () => {
  const finish = stage('finish', { ...inPhase('Running'), ...writes('phase: Succeeded') });
  const start = (labels = {}) =>
    stage('start', { ...inPhase('Pending', labels), ...writes('phase: Running') });

  it('is assumed where no Stage leads to it', () => {
    expect(played(finish)).toMatchObject({
      made: ['a plain Pod, assuming status.phase=Running'],
      unplayed: [],
    });
  });

  it('is not assumed where one does', () => {
    expect(played(finish, start())).toMatchObject({ made: [], unplayed: [] });
  });

  it('is reached through the sample of another Stage', () => {
    const fail = stage('fail', { ...inPhase('Running', { b: 'b' }), ...writes('phase: Failed') });
    const { made, unplayed } = played(fail, start({ a: 'a' }));
    expect([made.at(-1), unplayed]).toEqual(['a plain Pod with a=a, b=b', []]);
  });

  it('of a Running Pod has each of its containers', () => {
    const line =
      'message: {{ range $i, $_ := .spec.containers }}{{ (index $.status.containerStatuses $i).name }}{{ end }}';
    const { findings, unplayed } = played(
      stage('one', { ...inPhase('Running', { 'job-name': 'job' }), ...writes(line) }),
    );
    expect([findings, unplayed]).toEqual([[], []]);
  });

  it('that is assumed also gets what the Stage reads of it', () => {
    const reads = stage('one', {
      ...inPhase('Running'),
      ...writes('message: {{ (index .status.conditions 0).type }}'),
    });
    expect(played(reads)).toMatchObject({ findings: [], unplayed: [] });
  });
});

describe('what a Stage reads', () => {
  const reading = (line) =>
    played(stage('one', { ...inPhase('Pending'), ...writes(`phase: Running\n${line}`) }));

  it.each([
    ['message: by {{ .metadata.labels.team }}', 'team=sample'],
    ['{{ $all := .spec.volumes }}message: {{ (index $all 0).name }}', 'spec.volumes[0].name=sample'],
  ])('is filled in for %s', (line, assumed) => {
    const { made, findings } = reading(line);
    expect([made[0], findings]).toEqual([`a plain Pod, given ${assumed}`, []]);
  });

  it.each([
    ['another built-in sample has it', 'message: {{ (index .spec.initContainers 0).name }}'],
    ['no text would do', 'podIP: {{ .metadata.annotations.address | Quote }}'],
    ['the kind has no such field', 'message: on {{ .spec.nodename }}'],
    ['the Stage has a default for it', 'podIP: {{ .metadata.annotations.ip | default "none" }}'],
    ['it is in a status that was not assumed', 'message: {{ (index .status.containerStatuses 0).name }}'],
  ])('stays a finding where %s', (_, line) => {
    expect(reading(line).findings).toHaveLength(1);
  });
});

describe('a starved Stage', () => {
  const start = (spec) => stage('start', { ...writes('phase: Running'), ...spec });
  const fail = (spec) => stage('fail', { ...writes('phase: Failed'), ...spec });

  it('is told which weight gives it which share', async () => {
    const stages = [start({ ...inPhase('Pending'), weight: 2 }), fail(inPhase('Pending', { a: 'b' }))];
    expect((await simulated(stages)).own).toMatchObject([
      {
        rule: 'simulate/starved',
        message: expect.stringMatching(/weight: 2 to win half the time, or 198 to win 99/),
      },
    ]);
  });

  it.each([
    ['a narrower one', inPhase('Pending')],
    ['one for other objects', inPhase('Pending', { c: 'd' })],
  ])('is not one that loses to %s on the given object', async (_, selector) => {
    const stages = [start(selector), fail({ ...inPhase('Pending', { a: 'b' }), weight: 1 })];
    const { own } = await simulated(stages, [
      { ...POD, metadata: { name: 'web', labels: { a: 'b', c: 'd' } } },
    ]);
    expect(own).toEqual([]);
  });
});
