// `simulate --cluster` on a real API server.
import { beforeAll, expect, it } from 'vitest';
import { collectionOf, crd, OBJECTS, prepare, WIDGET_CRD } from '../kubernetes/storage/objects.ts';
import { stagedoor } from '../support/stagedoor.ts';
import { describeWithCluster } from '../support/with-cluster.ts';
import { fileOf, POD, stage, when, writes } from './simulating.ts';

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
      stage('widget-build', { ...when('.status'), ...writes('phase: Melted') }, OBJECTS.Widget),
    ];
    for (const one of stages) await server.must('POST', '/apis/kwok.x-k8s.io/v1alpha1/stages', one);
    await server.must('POST', '/api/v1/namespaces', { metadata: { name: 'shop' } });
    await server.request('POST', '/api/v1/namespaces/shop/serviceaccounts', {
      metadata: { name: 'default' },
    });
    const metadata = { name: 'web-0', labels: { tier: 'db' } };
    await server.must('POST', '/api/v1/namespaces/shop/pods', { ...POD, metadata });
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
