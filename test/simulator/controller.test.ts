// KWOK's queue, and what a user does in mid-run.
import { describe, expect, it } from 'vitest';
import { runsOf } from '../../src/simulator/lifecycle.ts';
import { Simulation } from '../../src/simulator/simulation.ts';
import { stageOf } from '../../src/simulator/stage.ts';
import { OBJECTS } from '../kubernetes/storage/objects.ts';
import { after, NOW, POD, stage, when, WIDGET, writes } from './simulating.ts';

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

const phase = (from: string, to: string, more = {}) => ({
  ...when('.status.phase', from),
  ...writes(`phase: ${to}`),
  ...more,
});
const start = stage('start', phase('Pending', 'Running'));
const deleted = {
  selector: { matchExpressions: [{ key: '.metadata.deletionTimestamp', operator: 'Exists' }] },
};
const reap = stage('reap', { ...deleted, weight: 1, next: { delete: true } });
const beat = stage('beat', {
  ...when('.status.phase', 'Running'),
  ...after(MINUTE),
  ...writes('startTime: {{ Now }}'),
});
const label = (at: number) => ({ at, patch: { metadata: { labels: { drain: 'true' } } } });

/** Each run is `chance step@seconds,step@seconds end`. */
function play(stages, options = {}, object = POD) {
  const kwokVersion = options.kwokVersion ?? '0.8';
  const ready = stages.map((one) => stageOf(one, kwokVersion));
  const simulation = new Simulation(ready, {}, { now: Date.parse(NOW), kwokVersion, ...options });
  const { lifecycle, findings } = simulation.play(object);
  const runs = runsOf(lifecycle).map((run) => {
    let at = 0;
    const steps = run.steps().flatMap(({ transition: { play, event, wait } }) => {
      at += wait;
      return play || event ? `${play?.stage.name ?? (event.delete ? 'DELETE' : 'PATCH')}@${at / SECOND}` : [];
    });
    return `${run.chance} ${steps} ${run.last.end}`;
  });
  const last = runsOf(lifecycle)[0].last;
  return { lifecycle, runs, last, findings: findings.map(({ finding }) => finding) };
}

describe('a play that is waiting', () => {
  const finish = stage('finish', phase('Running', 'Succeeded', after(MINUTE)));

  it('waits anew when its Stage matches the changed object, and not when a patch changes nothing', () => {
    expect(play([start, finish], { events: [label(40 * SECOND), label(30 * SECOND)] }).runs).toEqual([
      '1 start@0,PATCH@30,PATCH@40,finish@90 settled',
    ]);
  });

  it('is dropped when another Stage matches', () => {
    expect(play([start, finish, reap], { events: [{ at: 30 * SECOND, delete: true }] }).runs).toEqual([
      '1 start@0,DELETE@30,reap@30 deleted',
    ]);
  });

  it('still plays when no Stage matches, and its template sees the object that it matched', () => {
    const copy = stage('copy', {
      ...when('.metadata.labels.drain'),
      ...after(MINUTE),
      ...writes('message: "{{ .metadata.labels.drain | default `unset` }}"'),
    });
    const { runs, last } = play([copy], { events: [label(SECOND)] });
    expect(runs).toEqual(['1 PATCH@1,copy@60 settled']);
    expect(last.object).toMatchObject({
      metadata: { labels: { drain: 'true' } },
      status: { message: 'unset' },
    });
  });

  it('is drawn for again after an event, in the branch where it has not played yet', () => {
    const fail = stage('fail', phase('Running', 'Failed', { weight: 1, ...after(5 * SECOND) }));
    const slow = stage('finish', { ...finish.spec, weight: 19 });
    expect(play([start, slow, fail], { events: [label(10 * SECOND)] }).runs).toEqual([
      '0.9025 start@0,PATCH@10,finish@70 settled',
      '0.05 start@0,fail@5,PATCH@10 settled',
      '0.0475 start@0,PATCH@10,fail@15 settled',
    ]);
  });

  it('is queued again between the writes of its own play', () => {
    const next = { finalizers: { add: [{ value: 'example.com/x' }] }, statusTemplate: 'phase: Running' };
    expect(play([stage('start', { ...start.spec, ...after(5 * SECOND), next })]).runs).toEqual([
      '1 start@5,start@10 settled',
    ]);
  });
});

describe('the clock', () => {
  it('plays a loop out until it stops, and each state tells its time', () => {
    const { runs, last } = play([start, beat], { until: HOUR });
    expect(runs).toEqual([expect.stringMatching(/^1 start@0,beat@60,.*,beat@3600 stopped$/)]);
    expect(last).toMatchObject({ at: HOUR, object: { status: { startTime: '2026-01-01T01:00:00Z' } } });
  });

  it('stops only the branches that are still waiting', () => {
    const rivals = [1, 2].map((n) => stage(`s${n}`, phase('Pending', 'Running', after(n * MINUTE))));
    expect(play(rivals, { until: MINUTE }).runs.sort()).toEqual(['0.5  stopped', '0.5 s1@60 settled']);
  });

  it('joins no branches at different times while the time matters', () => {
    const rivals = [1, 2].map((n) => stage(`s${n}`, phase('Pending', 'Running', after(n * MINUTE))));
    const times = (options) => play(rivals, options).lifecycle.states.map(({ at }) => at);
    expect([times({}).length, times({ timedUntil: HOUR }).sort()]).toEqual([2, [0, 2 * MINUTE, MINUTE]]);
  });

  it('reaches an event after over 1,000 plays of a heartbeat', () => {
    const { runs } = play([start, beat, reap], { events: [{ at: 20 * HOUR, delete: true }] });
    expect(runs).toEqual([expect.stringMatching(/,beat@71940,DELETE@72000,reap@72000 deleted$/)]);
  });

  it('reaches an event from a loop with no delay, which is still an error', () => {
    const stages = [start, stage('back', phase('Running', 'Pending')), reap];
    const { runs, findings } = play(stages, { events: [{ at: MINUTE, delete: true }] });
    expect(runs).toEqual(['1 start@0,back@0,DELETE@60,reap@60 deleted']);
    expect(findings).toMatchObject([{ rule: { id: 'simulate/hot-loop' }, certainty: 'certain' }]);
  });
});

describe('a user', () => {
  it.each([
    ['a loop', [start, beat], /^1 start@0,(beat@\d+,)+DELETE@\d+,reap@\d+ deleted$/],
    ['a failure', [stage('bad', writes('phase: [a]'))], /^1 bad@0,DELETE@0,reap@0 deleted$/],
  ])('deletes the object after %s', (_, stages, run) => {
    expect(play([...stages, reap], { deleteWhenSettled: true }).runs).toEqual([expect.stringMatching(run)]);
  });

  it('patches a subresource, and gets no guess for a patch that is refused', () => {
    const patching = (status) =>
      play([], { events: [{ at: 0, patch: { status }, subresource: 'status' }] }).last;
    expect(patching({ phase: 'Failed' }).object.status.phase).toBe('Failed');
    expect(patching({ phase: 3 })).toMatchObject({
      end: 'unknown',
      cause: expect.stringContaining('refuses'),
    });
  });
});

describe('KWOK', () => {
  it('holds no draw between the Stages of two controllers', () => {
    const boot = stage('boot', { ...after(MINUTE), ...writes('phase: Running') }, OBJECTS.Node);
    const agent = stage('agent', writes('nodeInfo: {bootID: a}'), { apiVersion: '', kind: 'Node' });
    const { runs, last } = play([boot, agent], {}, OBJECTS.Node);
    expect(runs).toHaveLength(1);
    expect(last.object.status).toMatchObject({ phase: 'Running', nodeInfo: { bootID: 'a' } });
  });

  it('takes a new address for each call, which neither hides a loop nor keeps branches apart', () => {
    const twice = stage('twice', phase('Pending', 'Running\nmessage: {{ PodIP }} {{ PodIP }}'));
    expect(play([twice]).last.object.status.message).toBe('10.0.0.2 10.199.0.1');
    expect(play([stage('renew', { ...after(500), ...writes('message: {{ PodIP }}') })]).runs).toEqual([
      '1 renew@0.5,renew@1 loop',
    ]);
    const rivals = ['', '{{ $_ := PodIP }}'].map((first, n) =>
      stage(`s${n}`, phase('Pending', `Running\nmessage: ${first}{{ PodIP }}`)),
    );
    expect(play(rivals).lifecycle.states).toHaveLength(2);
  });

  it.each([
    [[-5, 1], ['1  failed']],
    [[-5], ['1 s0@0 settled']],
    [
      [-1, 1],
      ['0.5 s0@0 settled', '0.5 s1@0 settled'],
    ],
    [
      [3, -2, 3],
      ['0.75 s0@0 settled', '0.25 s2@0 settled'],
    ],
  ])('draws from the weights %j', (weights, runs) => {
    const rivals = weights.map((weight, n) =>
      stage(`s${n}`, phase('Pending', `P${n}`, { weightFrom: { expressionFrom: `"${weight}"` } })),
    );
    expect(play(rivals).runs).toEqual(runs);
  });

  it('keeps the Stages that matched with no chance', () => {
    const { start: first } = play([start, stage('rival', { ...start.spec, weight: 2 })]).lifecycle;
    expect(first.matched.map(({ stage, weight, chance }) => [stage.name, weight, chance])).toEqual([
      ['rival', 2, 1],
      ['start', 0, 0],
    ]);
  });

  it('believes the Stages of a kind with no schema about its status subresource', () => {
    const boot = stage('boot', { next: { statusSubresource: '', statusTemplate: 'phase: Booted' } }, WIDGET);
    expect(play([boot], {}, WIDGET)).toMatchObject({
      last: { object: { status: { phase: 'Booted' } } },
      findings: [],
    });
    const other = stage('other', phase('Booted', 'Halted'), WIDGET);
    expect(play([boot, other], {}, WIDGET).findings).toMatchObject([
      { rule: { id: 'simulate/dropped-field' } },
    ]);
  });

  it("always patches a Pod's status in release 0.5", () => {
    const stages = [stage('start', { next: { statusSubresource: '', statusTemplate: 'phase: Running' } })];
    const phaseIn = (kwokVersion) => play(stages, { kwokVersion }).last.object.status.phase;
    expect([phaseIn('0.5'), phaseIn('0.6')]).toEqual(['Running', 'Pending']);
  });

  it('says from the last state why a Stage has not played when the run is stopped', () => {
    const { nearest } = play([start, beat], { maxPlays: 1 }).lifecycle;
    expect([...nearest.values()].map(({ why }) => why())).toContain(
      'it matches, but the run was stopped first',
    );
  });
});
