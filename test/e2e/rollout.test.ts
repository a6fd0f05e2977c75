// The rollout that docs/policy.md describes, in order: audit, check against the cluster, then --warn-only.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { hook } from '../../src/kinds/execution-hook/example.ts';
import { hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { stage, stageMatching } from '../../src/kinds/stage/example.ts';
import { catalogue } from '../../src/offline/catalogue/index.ts';
import { collectionOf, createPod, grant } from '../support/asking.ts';
import { auditLog } from '../support/audit-log.ts';
import { named } from '../support/objects.ts';
import { freePort } from '../support/ports.ts';
import { installCrds, register } from '../support/register.ts';
import { serve, stagedoor } from '../support/stagedoor.ts';
import { HAS_TERMINAL, onTerminal } from '../support/terminal.ts';
import { temporaryFolder } from '../support/tether.ts';
import { eventually } from '../support/wait.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const folder = temporaryFolder().path;
const inFolder = (name: string, content: object) => {
  fs.writeFileSync(path.join(folder, name), JSON.stringify(content));
  return path.join(folder, name);
};

const audit = auditLog({ level: 'Metadata', verbs: ['create'], resources: [{ group: 'kwok.x-k8s.io' }] });

const lines = (...objects: object[]) => objects.map((object) => JSON.stringify(object)).join('\n');

describeWithCluster(
  'rolling out',
  (server) => {
    const run = (args: string[], { kubeconfig = server.kubeconfig, input = '' } = {}) =>
      stagedoor(args, { env: { KUBECONFIG: kubeconfig }, input });
    const create = (object) => server.must('POST', collectionOf(object), object);
    const rulesIn = ({ stdout }) => JSON.parse(stdout).findings.map(({ rule }) => rule);

    it('audit notes a CRD that is not installed', async () => {
      const { status, stdout, stderr } = await run(['audit']);
      expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining('Found no Stage') });
      expect(stderr).toContain('note: the CRD for Stage (kwok.x-k8s.io/v1alpha1) is not installed');
    });

    it('audit judges every page of every kind', async () => {
      await installCrds(server);
      for (let batch = 0; batch < 26; batch++) {
        await Promise.all([...'0123456789'].map((n) => create(named(`a-${batch}-${n}`, stage({})))));
      }
      await create(named('last', stageMatching({ key: '.metadata.labels.app-name', operator: 'Exists' })));
      await create(hookActionWith({ timeoutSeconds: -1 }));
      await create(hook({ actionName: 'gone' }));
      await createPod(server, 'pg-0');
      await create({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'node' } });

      const { status, stdout, stderr } = await run(['audit']);
      expect({ status, stderr }).toEqual({
        status: 1,
        stderr: expect.stringMatching(/^note: some Stages were not compared: .*\n$/),
      });
      expect(stdout.split('\n')).toEqual([
        expect.stringMatching(/^Stage last: error: spec\.selector\.\S+key: 1:22: .* \[stage\/jq\]$/),
        expect.stringMatching(/^HookAction default\/fsfreeze: error: timeoutSeconds: -1 is negative/),
        'Checked 264 objects, skipped 0: 2 errors, 0 warnings.',
        '',
      ]);
    });

    it.runIf(HAS_TERMINAL)('audit shows its progress on a terminal', async () => {
      expect(await onTerminal(['audit'], { KUBECONFIG: server.kubeconfig })).toContain(
        'Stages: 250 of 261\r',
      );
    });

    it('audit takes a policy, and asks the cluster', async () => {
      const policy = inFolder('policy.json', { rules: { 'stage/jq': 'off', 'hook-action/timeout': 'warn' } });
      const result = await run(['audit', '--cluster', '--output=json', `--policy=${policy}`]);
      expect(result.status).toBe(0);
      expect(rulesIn(result)).toEqual(['execution-hook/unknown-action', 'hook-action/timeout']);
    });

    it('audit fails on a list that is forbidden, and reports the others', async () => {
      await grant(server, { to: 'reader', verbs: ['list'], group: 'apps.k8s.io', resources: ['hookaction'] });
      const result = await run(['audit', '--output=json'], { kubeconfig: server.kubeconfigFor('reader') });
      expect(result).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/cannot list Stages: .*forbidden/),
      });
      expect(rulesIn(result)).toEqual(['hook-action/timeout']);
    });

    it.each([[['audit']], [['check', '--cluster', '-']]])(
      '%j fails once if nothing answers',
      async (args) => {
        const kubeconfig = server.kubeconfigFor('reader', `https://127.0.0.1:${await freePort()}`);
        const { status, stderr } = await run(args, { kubeconfig, input: lines(stage({}), stage({})) });
        expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/^error: .*\n$/) });
      },
    );

    it('check --cluster adds its warnings, and counts on the HookActions of the same files', async () => {
      const unserved = stage({ resourceRef: { apiGroup: 'example.com/v1', kind: 'Widget' } });
      const input = lines(
        unserved,
        named('new', hookActionWith()),
        hook({ actionName: 'new' }),
        named('thaw', hook({ actionName: 'gone' })),
      );
      expect(rulesIn(await run(['check', '--output=json', '-'], { input }))).toEqual([]);
      const asked = await run(['check', '--output=json', '--cluster', '-'], { input });
      expect(rulesIn(asked)).toEqual(['stage/kind-not-served', 'execution-hook/unknown-action']);
    });

    it("check --cluster reviews the permissions of the policy's account for KWOK", async () => {
      await server.must('POST', '/api/v1/namespaces/default/serviceaccounts', { metadata: { name: 'sim' } });
      const rule = catalogue.get('stage/kwok-rights')!;
      const policy = `--policy=${inFolder('account.json', { kwokServiceAccount: 'default/sim' })}`;
      const check = async (example, ...flags) =>
        rulesIn(await run(['check', '--output=json', '--cluster', ...flags, '-'], { input: lines(example) }));
      const to = 'system:serviceaccount:default:sim';
      await grant(server, {
        to,
        verbs: ['get', 'list', 'watch', 'patch', 'delete'],
        resources: ['pods', 'pods/status'],
      });
      expect(await check(rule.bad)).toEqual([]);
      expect(await check(rule.bad, policy)).toContain(rule.id);
      expect(await check(rule.good, policy)).toEqual([]);
    });

    it('--warn-only admits, and says what it would refuse to the author, the metrics and the audit log', async () => {
      const webhook = await serve({ args: ['--warn-only'] });
      onTestFinished(() => webhook.stop());
      await register(server, webhook, ['--warn-only']);
      const input = named('waived', stage({ weight: -1 }));
      expect(await server.kubectl(['create', '-f', '-'], { input })).toMatchObject({
        status: 0,
        stderr: expect.stringMatching(
          /^Warning: spec\.weight: .* \(refused without --warn-only\) \[stage\/negative\]/,
        ),
      });
      expect(await webhook.metrics()).toContain(
        'stagedoor_findings_total{rule="stage/negative",outcome="waived"} 1',
      );
      const annotation = '"stage.stagedoor.internal/would-refuse":"stage/negative"';
      await eventually(() => audit.text().includes(annotation));

      await webhook.stop();
      expect((await create(named('unchecked', stage({ weight: -1 })))).spec.weight).toBe(-1);
    });
  },
  { users: { reader: [] }, flags: audit.flags },
);
