import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { hook } from '../../src/kinds/execution-hook/example.ts';
import { hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { installAddOnCrds } from '../install/add-ons.ts';
import { objectsIn } from '../support/manifests.ts';
import { ACTIONS, HOOKS } from '../support/objects.ts';
import { ROOT, stagedoor } from '../support/stagedoor.ts';
import { eventually } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const VALIDATING = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/stagedoor';

describeWithCluster('an installation', (server) => {
  async function kubectl(args: string[], input?: string) {
    const { status, stdout, stderr } = await server.kubectl(args, { input });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    return stdout;
  }

  /** The API server's own verdict on a pod of this Deployment, at the `restricted` level. */
  async function expectRestricted(namespace: string, name: string) {
    const { spec } = await server.must('GET', `/apis/apps/v1/namespaces/${namespace}/deployments/${name}`);
    const create = (pod) =>
      server.request('POST', '/api/v1/namespaces/strict/pods?dryRun=All', { metadata: { name }, spec: pod });
    expect(await create(spec.template.spec)).toMatchObject({ status: 201 });
    expect(await create({ ...spec.template.spec, securityContext: {} })).toMatchObject({ status: 403 });
    // OpenShift assigns these two, and refuses a pod that names its own.
    expect(JSON.stringify(spec)).not.toMatch(/runAsUser|fsGroup/);
  }

  beforeAll(async () => {
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await server.must('POST', '/api/v1/namespaces', { metadata: { name: 'strict', labels } });
    await installAddOnCrds(server, 'cert-manager.io');
    await kubectl(['apply', '-k', path.join(ROOT, 'manifests/crds')]);
    const metadata = { name: 'earlier', finalizers: ['example.com/hold'] };
    await eventually(() => server.must('POST', HOOKS, { ...hook(), metadata }));
    await eventually(() => server.must('POST', ACTIONS, hookActionWith({ metadata })));
  });

  it('explains the fields of its CRDs', async () => {
    const text = await eventually(() => kubectl(['explain', 'eh.spec.podSelection.podContainerNamesList']));
    expect(text).toContain("The name of a pod in the hook's namespace");
  });

  it.each(['cert-manager', 'service-ca', 'self-managed'])('applies manifests/%s', async (mode) => {
    const applied = await kubectl(['apply', '-k', path.join(ROOT, 'manifests', mode)]);
    expect(applied.trim().split('\n').slice(-2).join()).toMatch(/^mutatingwebhook.*,validatingwebhook/);
    await expectRestricted('stagedoor', 'stagedoor');
  });

  it('leaves an injected bundle alone when it is applied again', async () => {
    const injection = [{ op: 'add', path: '/webhooks/0/clientConfig/caBundle', value: 'YnVuZGxl' }];
    await server.must('PATCH', VALIDATING, injection, { contentType: 'application/json-patch+json' });
    for (const how of [[], ['--server-side']]) {
      await kubectl(['apply', ...how, '-k', path.join(ROOT, 'manifests/self-managed')]);
      expect((await server.must('GET', VALIDATING)).webhooks[0].clientConfig.caBundle).toBe('YnVuZGxl');
    }
  });

  it.each([
    ['a change of metadata', `${HOOKS}/earlier`, { metadata: { finalizers: null } }, 200],
    ['the same, for a kind with no spec', `${ACTIONS}/earlier`, { metadata: { finalizers: null } }, 200],
    ['a change of spec', `${HOOKS}/earlier`, { spec: { actionName: 'other' } }, 500],
    ['a removed spec', `${HOOKS}/earlier`, { spec: null }, 500],
    ['a first status', `${HOOKS}/earlier/status`, { status: { hookStatuses: [] } }, 500],
    ['a changed action', `${ACTIONS}/earlier`, { action: { exec: { command: ['true'] } } }, 500],
    ['an added timeout', `${ACTIONS}/earlier`, { timeoutSeconds: 5 }, 500],
  ])('with no pod behind it, answers %s at %s with the right status', async (_, at, patch, status) => {
    const reply = await server.request('PATCH', at, patch);
    expect(reply.status).toBe(status);
    if (status === 500) expect(reply.body.message).toContain('failed calling webhook');
  });

  it('applies manifests/operator', async () => {
    await kubectl(['apply', '-k', path.join(ROOT, 'manifests/operator')]);
    await expectRestricted('stagedoor', 'stagedoor-operator');
    const { spec } = await server.must(
      'GET',
      '/apis/apps/v1/namespaces/stagedoor/deployments/stagedoor-operator',
    );
    expect(spec).toMatchObject({ replicas: 1, strategy: { type: 'Recreate' } });
  });

  it.each([
    ['self-managed', 1],
    ['service-ca', 1],
    ['cert-manager', 1],
    ['operator', 2],
  ])('lets an overlay of %s set the image, in %i places', async (folder, places) => {
    const overlay = fs.mkdtempSync(path.join(server.folder, 'overlay-'));
    const kustomization = {
      resources: [path.relative(overlay, path.join(ROOT, 'manifests', folder))],
      images: [{ name: 'stagedoor', newName: 'example.com/door', newTag: 'v2' }],
    };
    fs.writeFileSync(path.join(overlay, 'kustomization.yaml'), JSON.stringify(kustomization));
    const built = await kubectl(['kustomize', overlay]);
    expect(built.match(/image: .*/g)).toEqual(Array(places).fill('image: example.com/door:v2'));
  });

  it('applies what `manifests` prints, with every flag, and stores it as printed', async () => {
    const policy = path.join(server.folder, 'policy.yaml');
    fs.writeFileSync(policy, 'rules:\n  hook-action/timeout: warn\n');
    const { stdout } = await stagedoor([
      ...[
        'manifests',
        '--image=example.com/door:v1',
        '--namespace=doors',
        '--tls=service-ca',
        '--replicas=3',
      ],
      ...['--node-selector=real=yes,zone=010', '--image-pull-secret=on', `--policy=${policy}`, '--warn-only'],
    ]);
    await kubectl(['apply', '-f', '-'], stdout);
    const stored = JSON.parse(await kubectl(['get', '-f', '-', '-o', 'json'], stdout));
    expect(stored.items).toMatchObject(objectsIn(stdout));
    await expectRestricted('doors', 'stagedoor');
  });
});
