// `simulate --cluster` on a real API server.
import { beforeAll, expect, it } from 'vitest';
import { collectionOf, crd, OBJECTS, prepare, WIDGET_CRD } from '../../kubernetes/storage/objects.ts';
import { stagedoor } from '../../support/stagedoor.ts';
import { describeWithCluster } from '../../support/with-cluster.ts';
import { fileOf, POD, stage, when, writes } from '../../simulator/simulating.ts';

const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const STAGE_CRD = crd(
  'Stage',
  { spec: OPEN },
  { group: 'kwok.x-k8s.io', version: 'v1alpha1', scope: 'Cluster' },
);

describeWithCluster('simulate --cluster', (server) => {
  const simulate = (...args: string[]) =>
    stagedoor(['simulate', '--cluster', '--kubeconfig', server.kubeconfig, ...args]);

  beforeAll(async () => {
    await prepare(server, [WIDGET_CRD, STAGE_CRD]);
    const stages = [
      stage('pod-start', { ...when('.metadata.labels.tier', 'web'), ...writes('phase: Running') }),
      stage('pod-archive', { ...when('.status.phase', 'Succeeded'), next: { delete: true } }),
      stage('pod-finish', {
        selector: { matchLabels: { tier: 'db' }, ...when('.status.phase', 'Running').selector },
        ...writes('phase: Succeeded'),
      }),
      stage('widget-build', { ...when('.status'), ...writes('phase: Melted') }, OBJECTS.Widget),
    ];
    for (const one of stages) await server.must('POST', '/apis/kwok.x-k8s.io/v1alpha1/stages', one);
    await server.must('POST', '/api/v1/namespaces', { metadata: { name: 'shop' } });
    await server.request('POST', '/api/v1/namespaces/shop/serviceaccounts', {
      metadata: { name: 'default' },
    });
    const metadata = { name: 'web-0', labels: { tier: 'db' } };
    await server.must('POST', '/api/v1/namespaces/shop/pods', { ...POD, metadata });
    const annotations = { 'kwok.x-k8s.io/node': 'fake' };
    await server.must('POST', '/api/v1/nodes', { metadata: { name: 'fake', annotations } });
    await server.must('POST', '/api/v1/nodes', { metadata: { name: 'real' } });
    await server.must('POST', '/api/v1/nodes?fieldManager=kwok', {
      metadata: { name: 'written' },
      spec: { unschedulable: true },
    });
    for (const nodeName of ['fake', 'real', 'written', 'gone']) {
      const pod = { metadata: { ...metadata, name: `on-${nodeName}` }, spec: { ...POD.spec, nodeName } };
      await server.must('POST', '/api/v1/namespaces/shop/pods', pod);
    }
    await server.must('POST', collectionOf(OBJECTS.Widget), {
      ...OBJECTS.Widget,
      metadata: { name: 'blue' },
    });
  });

  it("says why a live Pod is stuck, with the cluster's Stages", async () => {
    const { stdout, stderr } = await simulate('--object', 'po/web-0', '-n', 'shop', '--explain');
    expect(stdout).toContain('Pod shop/web-0\n');
    expect(stdout).toContain('not pod-start: .metadata.labels.tier gives "db", not "web"');
    expect(stderr).toContain('po/web-0 has no Node yet');
  });

  it.each([
    ['pod/on-gone', 'it is on the Node "gone", which does not exist'],
    ['pod/on-real', expect.stringContaining('"real", which shows no sign that KWOK manages it')],
    ['node/real', expect.stringContaining('it shows no sign')],
    ['pod/on-fake', undefined],
    ['pod/on-written', undefined],
  ])('tells whether KWOK manages %s', async (reference, unmanaged) => {
    const { stdout } = await simulate('--object', reference, '-n', 'shop', '-o', 'json');
    expect(JSON.parse(stdout).runs[0].unmanaged).toEqual(unmanaged);
  });

  const startAll = () =>
    fileOf([stage('pod-start', { ...when('.status.phase', 'Pending'), ...writes('phase: Running') })]);

  it('explains the present state first, and the later ones in brief', async () => {
    const { stdout } = await simulate(
      '--overlay',
      startAll(),
      '--object',
      'pod/on-gone',
      '-n',
      'shop',
      '--explain',
    );
    expect(stdout.split('\n').slice(0, 10)).toEqual([
      'Pod shop/on-gone',
      '  now: it is on the Node "gone", which does not exist',
      '  now: it matches pod-start',
      '    not pod-finish: .status.phase gives "Pending", not "Running"',
      '    not pod-archive: .status.phase gives "Pending", not "Succeeded"',
      '  if KWOK managed it:',
      '  0s  pod-start    status.phase Pending → Running',
      '  0s  pod-finish   status.phase Running → Succeeded',
      '  0s  pod-archive  deletes it',
      '  deleted',
    ]);
  });

  it("leaves the cluster's Stages out without --overlay", async () => {
    const { stdout } = await simulate(startAll(), '--object', 'pod/on-fake', '-n', 'shop');
    expect(stdout).toContain('Played 1 Stage on 1 object');
  });

  it('drops the findings of a Stage that --overlay replaces', async () => {
    const file = fileOf([
      stage('widget-build', { ...when('.status'), ...writes('phase: Ready') }, OBJECTS.Widget),
    ]);
    const { stdout, stderr } = await simulate('--overlay', file, '--object', 'widget/blue');
    expect(stdout).toContain('Played 1 of 4 Stages on 1 object: 1 run, 0 errors, 0 warnings.');
    expect(stderr).toContain(`"widget-build" at ${file}:1:1 replaces the one in the cluster`);
  });

  it("validates with the cluster's CRD, and writes nothing", async () => {
    const url = `${collectionOf(OBJECTS.Widget)}/blue`;
    const before = await server.must('GET', url);
    const failing = await simulate('--object', 'widgets.example.com/blue', '-o', 'json');
    expect(JSON.parse(failing.stdout).runs).toMatchObject([
      { end: 'failed', cause: expect.stringContaining('"Melted"') },
    ]);

    const file = fileOf([stage('build', { ...when('.status'), ...writes('phase: Ready') }, OBJECTS.Widget)]);
    const { stdout } = await simulate(file, '--object', 'widget/blue', '-o', 'json');
    expect(JSON.parse(stdout).runs).toMatchObject([
      { end: 'settled', final: { status: { phase: 'Ready', tier: 'basic' } } },
    ]);
    expect(await server.must('GET', url)).toEqual(before);
  });

  it.each([
    ['pod/web-0', 'the cluster has no Pod "web-0" in the namespace "default"'],
    ['plod/web-0', '"plod/web-0" is no file, and the cluster has no kind "plod"'],
  ])('says that there is no %s', async (reference, message) => {
    expect(await simulate('--object', reference)).toMatchObject({
      status: 2,
      stderr: `error: ${message}\n`,
    });
  });
});
