import { beforeAll, expect, it } from 'vitest';
import { STANDARD_POLICY as policy } from '../../src/admission/policy.ts';
import { connect } from '../../src/cluster/cluster.ts';
import { hook, hookNaming, hookReporting, hookSelecting } from '../../src/kinds/execution-hook/example.ts';
import { noTarget } from '../../src/kinds/execution-hook/pods.ts';
import { hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { audit } from '../../src/offline/audit.ts';
import { check } from '../../src/offline/check/check.ts';
import { inputOf } from '../../src/offline/input/files.ts';
import { collectionOf, createPod, grant } from '../support/asking.ts';
import { named } from '../support/objects.ts';
import { installCrds } from '../support/register.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

async function messagesOf(outcomes) {
  const messages = [];
  for await (const { type, finding, message } of outcomes)
    if (finding || message) messages.push(finding ? finding.message : `${type}: ${message}`);
  return messages;
}

describeWithCluster(
  "a hook's pods",
  (server) => {
    const as = (user?: string) =>
      connect({ kubeconfig: user ? server.kubeconfigFor(user) : server.kubeconfig });
    const create = (object) => server.must('POST', collectionOf(object), object);
    const checked = (object, user?: string) =>
      messagesOf(
        check([inputOf('f.json', () => [Buffer.from(JSON.stringify(object))])], {
          policy,
          cluster: as(user),
        }),
      );
    const requiring = (operator, values?) =>
      hookSelecting({ matchExpressions: [{ key: 'role', operator, values }] });
    const inContainers = (...containerList) =>
      hook({
        podSelection: {
          podContainerSelector: { podSelector: { matchLabels: { app: 'pg' } }, containerList },
        },
      });

    beforeAll(async () => {
      await installCrds(server);
      await create(hookActionWith());
      await createPod(server, 'pg-0', { app: 'pg', role: 'leader' });
      await createPod(server, 'replica', { app: 'pg', role: 'follower' });
    });

    it.each([
      [noTarget.good, []],
      [noTarget.bad, ['there is no pod "pg0" in namespace "default"; did you mean pg-0?']],
      [
        hookNaming({ podName: 'pg-0', containerNames: ['wal', 'db'] }),
        ['the pod has no container "db"; write postgres or wal'],
      ],
      [
        inContainers('postgres', 'postgre'),
        ['none of the selected pods has a container "postgre"; did you mean'],
      ],
      [hookSelecting({ matchLabels: { app: 'pg', role: 'a' } }), ['selects no pod']],
      [requiring('In', ['leader']), []],
      [requiring('In', ['a']), ['selects no pod']],
      [requiring('NotIn', ['leader']), []],
      [requiring('NotIn', ['leader', 'follower']), ['selects no pod']],
      [requiring('Exists'), []],
      [requiring('DoesNotExist'), ['selects no pod']],
      [requiring('Gt'), ['is not supported']],
      [{ ...noTarget.bad, metadata: { name: 'anywhere' } }, []],
    ])('are looked for by check --cluster (%#)', async (object, expected) => {
      expect(await checked(object)).toEqual(expected.map((part) => expect.stringContaining(part)));
    });

    it('are looked for by audit, until the hook has run', async () => {
      const late = named('late', hookNaming({ podName: 'gone' }));
      await create(late);
      const audited = () => messagesOf(audit(as(), { policy }));
      expect(await audited()).toEqual([expect.stringContaining('there is no pod "gone"')]);
      const { status } = hookReporting({ podName: 'gone', containerName: 'db', succeed: true });
      await server.must('PATCH', `${collectionOf(late)}/late/status`, { status });
      expect([await audited(), await checked(late)]).toEqual([[], []]);
    });

    it.each([
      ['fsfreeze', []],
      ['fsfreezes', ['no HookAction among the files is named "fsfreezes"; did you mean fsfreezer?']],
    ])('lets the cluster say whether the actionName %s is a slip', async (actionName, expected) => {
      const items = [named('fsfreezer', hookActionWith()), hook({ actionName })];
      expect(await checked({ kind: 'List', items })).toEqual(expected);
    });

    it('get only a note from a user who may not list them', async () => {
      await grant(server, { to: 'reader', verbs: ['get'], group: 'apps.k8s.io', resources: ['hookaction'] });
      expect(await checked(noTarget.bad, 'reader')).toEqual([
        expect.stringMatching(/^note: .*pods is forbidden/),
      ]);
    });
  },
  { users: { reader: [] } },
);
