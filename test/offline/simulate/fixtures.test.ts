// Small sets of Stages, each of which shows one thing that is easy to get wrong, played as a user would play them.
import path from 'node:path';
import { expect, it } from 'vitest';
import { fixture } from '../../behaviour/rows.ts';
import { type Options, simulated, simulatedText } from '../../simulator/simulating.ts';

const fileOf = (name: string) => path.join(import.meta.dirname, 'fixtures', `${name}.yaml`);
const play = (name: string, options?: Options, objects?: unknown[]) =>
  simulated([], objects, { paths: [fileOf(name)], ...options });
const stagesOf = ({ plays }) => plays.map(({ stage }) => stage);

const NODE_STAGES = ['node-fast-node-initialize', 'node-heartbeat-node-heartbeat'].map((name) =>
  fixture(`stock/${name}.yaml`),
);

it.each(['add-on-alone', 'samples-to-fit'])('plays every Stage of %s on a sample that fits', async (name) => {
  const { unplayed, findings } = await play(name);
  // Two Stages of samples-to-fit do meet, on a ReplicaSet's Pod with the label.
  expect([unplayed, findings.filter(({ rule }) => rule !== 'simulate/tie')]).toEqual([[], []]);
});

it('says what a sample assumed', async () => {
  const { stdout } = await simulatedText([], undefined, { paths: [fileOf('add-on-alone')] });
  expect(stdout).toContain('assuming status.phase=Running');
  expect((await play('add-on-alone')).runs.at(-1).sample).toContain('assuming status.phase=Running');
});

it('fails a play whose address the API server refuses', async () => {
  const { runs, status } = await play('bad-pod-ip');
  expect(runs[0]).toMatchObject({ end: 'failed', final: { status: { phase: 'Pending' } } });
  expect(status).toBe(1);
});

it('fails a play that gives a Pod a second address', async () => {
  const [run] = (await play('second-pod-ip')).runs;
  expect([stagesOf(run), run.end]).toEqual([['start', 'knock-back', 'start'], 'failed']);
});

it('advises a deletion in mid-run, which then makes the Stage play', async () => {
  expect((await play('delete-in-mid-run')).unplayed).toEqual([
    { stage: 'remove', why: expect.stringMatching(/; try --delete-at 30s$/) },
  ]);
  const { runs, unplayed } = await play('delete-in-mid-run', { events: [{ at: 30_000, delete: true }] });
  expect(runs[0]).toMatchObject({ end: 'deleted', plays: [{ at: 0 }, { stage: 'remove', at: 30_000 }] });
  expect(unplayed).toEqual([{ stage: 'finish', why: expect.stringMatching(/^it matches, but/) }]);
});

it('deletes an object that loops', async () => {
  const paths = [fileOf('delete-while-looping'), ...NODE_STAGES];
  const { runs, own } = await simulated([], undefined, { paths, deleteWhenSettled: true });
  expect(runs).toContainEqual(expect.objectContaining({ end: 'terminating' }));
  expect(own).toMatchObject([{ rule: 'simulate/terminating' }]);
  const { stdout } = await simulatedText([], undefined, { paths, events: [{ at: 3_600_000, delete: true }] });
  expect(stdout).toMatch(/more plays of node-heartbeat\n.*\n {2}a user deletes it at 1h\n/);
});

it('has every Stage of a loop in some run', async () => {
  const { runs } = await simulated([], undefined, { paths: [fileOf('loops-in-json'), ...NODE_STAGES] });
  expect(runs.flatMap(stagesOf)).toEqual(expect.arrayContaining(['spot-down', 'spot-up']));
});

it('skips a Stage that is escaped for Helm, and lets no --expect pass for that', async () => {
  expect(await play('escaped-for-helm')).toMatchObject({
    runs: [],
    findings: [{ rule: 'file/helm-template', level: 'warning' }],
    status: 0,
  });
  expect((await play('escaped-for-helm', { expect: ['true'] })).status).toBe(2);
});

it('refuses weights that crash KWOK', async () => {
  const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'a', annotations: { w: '-5' } } };
  expect(await play('negative-weight', {}, [node])).toMatchObject({
    own: [{ rule: 'simulate/failed', level: 'error' }],
    status: 1,
  });
});

it('believes a Stage about the subresource of a kind with no schema', async () => {
  expect(await play('no-status-subresource')).toMatchObject({
    runs: [{ final: { status: { phase: 'Booted' } } }],
    findings: [],
  });
});

it('plays a Stage again that matched between its own two writes', async () => {
  expect(stagesOf((await play('plays-twice')).runs[0])).toEqual(['pod-start', 'pod-start']);
});

it('has no draw between the Stages of two controllers', async () => {
  const { runs } = await play('two-controllers');
  expect(runs.map((run) => new Set(stagesOf(run)))).toEqual([new Set(['agent-up', 'boot'])]);
});
