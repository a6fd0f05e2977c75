import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { BY_LABEL, BY_NAME, hook } from '../../src/kinds/execution-hook/example.ts';
import { hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { nodeConfiguredBy, nodeWith } from '../../src/kinds/node/example.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { ACTIONS, HOOKS, named, STAGES } from '../support/objects.ts';
import { installCrds, register } from '../support/register.ts';
import { ROOT, serve, type Served } from '../support/stagedoor.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const HELD = ['example.com/held'];

describeWithCluster('behind a real API server', (server) => {
  let webhook: Served;
  const apply = (input: object, ...flags: string[]) =>
    server.kubectl(['apply', '-f', '-', ...flags], { input });

  beforeAll(async () => {
    await installCrds(server);
    await server.must(
      'POST',
      HOOKS,
      named('early', hook({ podSelection: { ...BY_NAME, ...BY_LABEL } }), HELD),
    );
    await server.must('POST', STAGES, named('early', stage({ weight: -1 }), HELD));
    await server.must('POST', ACTIONS, named('early', hookActionWith({ timeoutSeconds: -1 }), HELD));
    webhook = await serve();
    await register(server, webhook);
  });
  afterAll(() => webhook.stop());

  it.each([
    ['stage', 'Stage'],
    ['execution-hook', 'ExecutionHook'],
    ['hook-action', 'HookAction'],
    ['node', 'Node'],
  ])('has kubectl list both findings of the bad %s, and admits the good one', async (folder, kind) => {
    const bad = await server.kubectl(['apply', '-f', `${ROOT}/examples/${folder}/bad.yaml`]);
    expect(bad.status).toBe(1);
    expect(bad.stderr).toMatch(
      new RegExp(`^The ${kind} "[-\\w]+" is invalid: \\n(\\* \\S+: .+ \\[${folder}/[-\\w]+\\]\\n){2}$`),
    );
    const good = await server.kubectl(['apply', '-f', `${ROOT}/examples/${folder}/good.yaml`]);
    expect(good).toMatchObject({ status: 0, stderr: '' });
  });

  it('prints a warning, and stores the object with its defaults', async () => {
    const { status, stderr } = await apply(
      named('warned', stage({ resourceRef: { kind: 'Pod' }, selector: undefined, next: { delete: true } })),
    );
    expect(status).toBe(0);
    expect(stderr).toMatch(/^Warning: spec\.selector: .+ \[stage\/no-selector\]\n$/);
    expect((await server.must('GET', `${STAGES}/warned`)).spec).toEqual({
      resourceRef: { apiGroup: 'v1', kind: 'Pod' },
      weight: 0,
      next: { delete: true, statusSubresource: 'status' },
    });
  });

  it("shows a hook's outcome in kubectl get", async () => {
    await server.must('POST', HOOKS, named('ran', hook()));
    const hookStatuses = [
      { podName: 'pg-0', containerName: 'db' },
      { podName: 'pg-1', containerName: 'db', succeed: true },
      { podName: 'pg-2', containerName: 'db', succeed: false, error: { errorType: 'Timeout' } },
    ];
    await server.must('PATCH', `${HOOKS}/ran/status`, { status: { hookStatuses } });
    // This name is a category too, which kubectl would refuse here if it held both kinds.
    const { stdout } = await server.kubectl(['get', 'executionhook', 'ran']);
    expect(stdout).toMatch(/SUCCEEDED-IN +FAILED-IN +ERROR +AGE\nran .* pg-1 +pg-2 +Timeout /);
  });

  it('judges and defaults a dry run, and stores nothing', async () => {
    expect(
      (await server.request('POST', `${STAGES}?dryRun=All`, named('dry', stage({ weight: -1 })))).status,
    ).toBe(422);
    expect(
      (await server.must('POST', `${HOOKS}?dryRun=All`, named('dry', hook()))).spec.podSelection.type,
    ).toBe('NamesList');
    expect((await server.request('GET', `${HOOKS}/dry`)).status).toBe(404);
  });

  it('keeps the largest int64 whole beside a default', async () => {
    const text = JSON.stringify(named('patient', stage({ delay: { durationMilliseconds: 1234 } })));
    await server.must('POST', STAGES, text.replace('1234', '9223372036854775807'));
    const { stdout } = await server.kubectl(['get', '--raw', `${STAGES}/patient`]);
    expect(stdout).toMatch(/"durationMilliseconds":9223372036854775807.*"weight":0/);
  });

  describe.each([
    ['client', []],
    ['server', ['--server-side']],
  ])('%s-side apply', (name, flags) => {
    const applied = async (collection: string, object: object) => {
      expect(await apply(named(name, object), ...flags)).toMatchObject({ status: 0 });
      return server.must('GET', `${collection}/${name}`);
    };

    it('changes nothing the second time', async () => {
      const objects = { [STAGES]: stage({ next: { patches: [{ template: 'spec: {}' }] } }), [HOOKS]: hook() };
      for (const [collection, object] of Object.entries(objects)) {
        const first = await applied(collection, object);
        expect(await applied(collection, object)).toEqual(first);
      }
    });

    it('lets a hook switch its selection, and back', async () => {
      const selected = async (podSelection: object) =>
        (await applied(HOOKS, hook({ podSelection }))).spec.podSelection;
      expect(await selected({ podContainerSelector: { containerList: ['db'] } })).toEqual({
        type: 'Selector',
        podContainerSelector: { containerList: ['db'], podSelector: {} },
      });
      expect(await selected(BY_NAME)).toEqual({ type: 'NamesList', ...BY_NAME });
    });
  });

  it('judges and shortens a status', async () => {
    const write = (error: object) =>
      server.request('PATCH', `${HOOKS}/early/status`, {
        status: { hookStatuses: [{ podName: 'pg-0', containerName: 'db', error }] },
      });
    expect((await write({ errorType: 'Oops' })).status).toBe(422);
    const { body } = await write({ errorType: 'Error', message: 'é'.repeat(1000) });
    expect(body.status.hookStatuses[0].error.message).toBe('é'.repeat(512));
  });

  it('lets an object that was stored before it came be edited, but not made worse', async () => {
    const edited = await server.request('PATCH', `${HOOKS}/early`, { spec: { actionName: 'thaw' } });
    expect(edited).toMatchObject({
      status: 200,
      warnings: [
        expect.stringContaining('stored already'),
        expect.stringContaining('[execution-hook/changed-after-run]'),
      ],
    });
    expect((await server.request('PATCH', `${HOOKS}/early`, { spec: { actionName: 'Thaw' } })).status).toBe(
      422,
    );
    expect((await server.request('PATCH', `${ACTIONS}/early`, { timeoutSeconds: -2 })).status).toBe(422);
  });

  describe('while the webhook is down', () => {
    beforeAll(() => webhook.stop());

    it('takes no new Stage or hook', async () => {
      expect((await server.request('POST', STAGES, stage({}))).status).toBe(500);
      expect((await server.request('POST', HOOKS, named('late', hook()))).status).toBe(500);
    });

    it('lets Nodes register and report', async () => {
      await server.must('POST', '/api/v1/nodes', named('plain', nodeWith({})));
      await server.must('POST', '/api/v1/nodes', named('configured', nodeConfiguredBy()));
      expect(
        (await server.request('PATCH', '/api/v1/nodes/plain/status', { status: { phase: 'Running' } }))
          .status,
      ).toBe(200);
    });

    it.each([STAGES, HOOKS, ACTIONS])(
      'lets the finalizer of an invalid object in %s be removed',
      async (collection) => {
        await server.must('DELETE', `${collection}/early`);
        await server.must('PATCH', `${collection}/early`, { metadata: { finalizers: null } });
        expect((await server.request('GET', `${collection}/early`)).status).toBe(404);
      },
    );
  });
});
