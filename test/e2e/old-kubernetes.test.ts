import { afterAll, beforeAll, expect, it } from 'vitest';
import { hook } from '../../src/kinds/execution-hook/example.ts';
import { nodeConfiguredBy, nodeWith, source } from '../../src/kinds/node/example.ts';
import { stagePatching } from '../../src/kinds/stage/example.ts';
import { ourAccount } from '../support/asking.ts';
import { HOOKS } from '../support/objects.ts';
import { register } from '../support/register.ts';
import { review } from '../support/review.ts';
import { serve, type Served } from '../support/stagedoor.ts';
import { eventually } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const NODES = '/api/v1/nodes';
const UNSAFE = nodeConfiguredBy({ kubeletConfigKey: '../x' });

describeWithCluster(
  'on Kubernetes 1.21, which stores config sources and has no match conditions',
  (server) => {
    let webhook: Served;

    beforeAll(async () => {
      await server.must('POST', NODES, { ...UNSAFE, metadata: { name: 'early' } });
      webhook = await serve();
      await register(server, webhook, ['--kube-version=1.21']);
    });
    afterAll(() => webhook.stop());

    it('refuses the unsafe key that the API server alone stored', async () => {
      expect((await server.must('GET', `${NODES}/early`)).spec).toMatchObject(UNSAFE.spec);
      const { status, body } = await server.request('POST', NODES, UNSAFE);
      expect(status).toBe(422);
      expect(body.details.causes).toMatchObject([{ field: 'spec.configSource.configMap.kubeletConfigKey' }]);
    });

    it('explains a retired configMapRef', async () => {
      const { body } = await server.request(
        'POST',
        NODES,
        nodeWith({ spec: { configSource: { configMapRef: { name: 'a' } } } }),
      );
      expect(body.message).toContain('replaces the retired configMapRef');
    });

    it('stores a sound source as it is, and judges its status', async () => {
      expect((await server.must('POST', NODES, nodeConfiguredBy())).spec.configSource).toEqual(source());
      const report = (active: object) =>
        server.request('PATCH', `${NODES}/worker-1/status`, { status: { config: { active } } });
      expect((await report(source())).body.message).toContain('[node/version-in-status]');
      expect((await report(source({ uid: 'a', resourceVersion: '1' }))).status).toBe(200);
    });

    it('lets the stored mistake be fixed', async () => {
      expect(
        (await server.request('PATCH', `${NODES}/early`, { spec: nodeConfiguredBy().spec })).status,
      ).toBe(200);
    });

    it('defaults a hook', async () => {
      expect((await server.must('POST', HOOKS, hook())).spec.podSelection.type).toBe('NamesList');
    });

    it('learns what the cluster serves, with no aggregated discovery and no OpenAPI v3', async () => {
      const asking = await serve({ args: ['--cluster', `--kubeconfig=${await ourAccount(server)}`] });
      const warningsOf = async (object: object) =>
        (await asking.post('/validate', review(object))).body.response.warnings;
      const aimedAt = (apiGroup: string, kind: string) =>
        stagePatching({}, { resourceRef: { apiGroup, kind }, weightFrom: { expressionFrom: '.acton' } });
      await eventually(async () => {
        expect(await warningsOf(aimedAt('v1', 'Deployment'))).toEqual([expect.stringContaining('apps/v1?')]);
        expect(await warningsOf(aimedAt('apps.k8s.io/v1alpha1', 'HookAction'))).toEqual([
          expect.stringContaining('no subresource "status"'),
          expect.stringContaining('did you mean action?'),
        ]);
        expect(await warningsOf(nodeConfiguredBy())).toBeUndefined();
      }).finally(() => asking.stop());
      expect(asking.output).not.toContain('could not ask');
    });

    it('lets Nodes register while the webhook is down', async () => {
      await webhook.stop();
      expect((await server.request('POST', NODES, nodeWith({ metadata: { name: 'late' } }))).status).toBe(
        201,
      );
    });
  },
  { version: '1.21.2' },
);
