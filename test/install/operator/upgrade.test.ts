import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { afterEach, beforeAll, expect, it } from 'vitest';
import { namespaceEntry, SECRETS, WEBHOOK } from '../../../src/install/inventory.ts';
import { makeAuthority, makeLeaf } from '../../support/certificates.ts';
import { ROOT } from '../../support/stagedoor.ts';
import { eventually } from '../../support/wait.ts';
import { installAddOnCrds } from '../add-ons.ts';
import { describeOperator, pathOf } from './scene.ts';

const { budget, certificate, deployment, mutating, policy, role, rootIssuer, service, validating } = WEBHOOK;

describeOperator('the operator, with a new image or new flags', (scene, server) => {
  const template = async () => (await scene.get(deployment)).spec.template;
  const create = (entry, fields = {}) =>
    server.must('POST', path.posix.dirname(pathOf(entry)), { metadata: { name: entry.name }, ...fields });

  /** Starts it, lets the pods roll, and waits until all is in place. */
  async function settle(...args: string[]) {
    const operator = await scene.startOperator(args);
    await eventually(async () => {
      await scene.rollOut();
      return (await operator.metrics()).includes('stagedoor_operator_pending_objects 0\n');
    });
    return operator;
  }

  /** Stubs another admission webhook, for updates and creations of one resource. */
  async function admitWith(group: string, resource: string, answer: (object) => object | Promise<object>) {
    const ca = await makeAuthority();
    const webhook = https.createServer(await makeLeaf(ca), async (incoming, outgoing) => {
      const { request, ...envelope } = await json(incoming);
      const response = {
        uid: request.uid,
        allowed: true,
        warnings: ['seen'],
        ...(await answer(request.object)),
      };
      outgoing.setHeader('content-type', 'application/json').end(JSON.stringify({ ...envelope, response }));
    });
    await once(webhook.listen(0, '127.0.0.1'), 'listening');
    const other = { ...mutating, name: 'other' };
    const clientConfig = { url: `https://127.0.0.1:${webhook.address().port}`, caBundle: btoa(ca.cert) };
    const rules = [
      { apiGroups: [group], apiVersions: ['*'], resources: [resource], operations: ['CREATE', 'UPDATE'] },
    ];
    const fixed = {
      name: 'other.example.com',
      sideEffects: 'None',
      admissionReviewVersions: ['v1'],
      timeoutSeconds: 30,
    };
    await create(other, { webhooks: [{ ...fixed, clientConfig, rules }] });
    const target = `${pathOf(Object.values(WEBHOOK).find((entry) => entry.resource === resource))}?dryRun=All`;
    await eventually(async () => (await server.request('PATCH', target, {})).warnings.includes('seen'));
    return async () => {
      await scene.delete(other);
      webhook.close().closeAllConnections();
    };
  }

  beforeAll(async () => {
    await server.kubectl(['apply', '-k', path.join(ROOT, 'manifests/service-ca')]);
    await scene.inject(() => 'from the service CA');
    await create(SECRETS.serviceCa);
    await scene.rollOut();
  });
  afterEach(() => scene.stopAll());

  it('takes over from kubectl and changes the issuer: it fails open, and prunes, only as the pods roll', async () => {
    const operator = await scene.startOperator(['--tls=self-managed']);
    await eventually(async () => (await scene.failurePolicies()) === 'Ignore,Ignore');
    await eventually(async () => (await template()).spec.volumes === undefined);
    for (const entry of [service, mutating, validating]) {
      expect(Object.keys((await scene.get(entry)).metadata.annotations).join()).not.toContain('openshift');
    }
    await scene.rollOut({ old: 1 });
    await scene.atRest();
    expect([await scene.has(SECRETS.serviceCa), await scene.failurePolicies()]).toEqual([
      true,
      'Ignore,Ignore',
    ]);

    await scene.rollOut();
    await operator.pending(0);
    expect([await scene.has(SECRETS.serviceCa), await scene.failurePolicies()]).toEqual([false, 'Fail,Fail']);
    await eventually(
      async () => (await scene.events('Pruned'))[0].involvedObject.name === SECRETS.serviceCa.name,
    );
  });

  it('rolls out a new image in one step, under the selector of every release', async () => {
    const before = await scene.get(deployment);
    const operator = await settle('--image=stagedoor:next');
    const { metadata, spec } = await scene.get(deployment);
    expect(metadata).toMatchObject({ uid: before.metadata.uid, generation: before.metadata.generation + 1 });
    expect(spec.template.spec.containers[0].image).toBe('stagedoor:next');
    expect(spec.selector).toEqual({
      matchLabels: { 'app.kubernetes.io/name': 'stagedoor', 'app.kubernetes.io/component': 'webhook' },
    });
    expect(operator.said('Updated')).toEqual([
      expect.stringContaining('Deployment stagedoor: changed spec.template.spec.containers[0].image'),
    ]);
  });

  it('carries --warn-only and --policy into the Deployment, rolls it for a new policy, and takes both out again', async () => {
    const file = path.join(server.folder, 'policy.yaml');
    const templates = [await template()];
    for (const severity of ['warn', 'deny']) {
      fs.writeFileSync(file, `rules:\n  hook-action/timeout: ${severity}\n`);
      await (await settle('--image=stagedoor:next', '--warn-only', `--policy=${file}`)).stop();
      expect((await scene.get(policy)).data['policy.yaml']).toContain(severity);
      templates.push(await template());
    }
    expect(templates[1].spec.containers[0].args).toEqual(
      expect.arrayContaining(['--warn-only', '--policy=/etc/stagedoor/policy/policy.yaml']),
    );
    expect(templates[2]).not.toEqual(templates[1]);
    expect(await scene.failurePolicies()).toBe('Ignore,Ignore');

    await settle('--image=stagedoor:next');
    expect([await template(), await scene.has(policy), await scene.failurePolicies()]).toEqual([
      templates[0],
      false,
      'Fail,Fail',
    ]);
  });

  it('prunes the disruption budget when it is turned off', async () => {
    await settle('--values-json={"podDisruptionBudget":{"enabled":false}}');
    expect(await scene.has(budget)).toBe(false);
  });

  it("prunes no user's object that only shares a name", async () => {
    await create(policy);
    await settle();
    expect(await scene.has(policy)).toBe(true);
  });

  it('says that cert-manager is missing, goes on once it is there, and prunes its objects later', async () => {
    const operator = await scene.startOperator(['--tls=cert-manager']);
    await eventually(() =>
      operator.said('Failed').join().includes('install cert-manager, or choose another --tls'),
    );
    expect(await scene.has(role)).toBe(true);
    await installAddOnCrds(server, 'cert-manager.io');
    await eventually(async () => (await scene.has(certificate)) && !(await scene.has(role)));
    await operator.stop();

    await create(SECRETS.certManager);
    await settle();
    expect(
      await Promise.all(
        [certificate, rootIssuer, SECRETS.certManager, role].map((entry) => scene.has(entry)),
      ),
    ).toEqual([false, false, false, true]);
  });

  it('reports an immutable field with the command that fixes it', async () => {
    const { spec } = await scene.get(deployment);
    await scene.delete(deployment);
    const labels = { app: 'earlier' };
    await create(deployment, {
      spec: { selector: { matchLabels: labels }, template: { ...spec.template, metadata: { labels } } },
    });
    await scene.startOperator();
    const { message, type } = await eventually(
      async () =>
        (await scene.events('Failed')).find((event) => event.involvedObject.kind === 'Deployment') ?? false,
    );
    expect([type, message]).toEqual(['Warning', expect.stringContaining('spec.selector is immutable')]);

    await server.kubectl(/"kubectl (.*?)"/.exec(message)[1].split(' '));
    await eventually(async () => expect((await scene.get(deployment)).spec.selector).toEqual(spec.selector));
  });

  it('retries a failing object ever more slowly, and keeps the rest meanwhile, even while that one hangs', async () => {
    let answer: object = { allowed: false, status: { message: 'no Services today' } };
    let hanging = 0;
    const end = await admitWith(
      '',
      'services',
      () => ((hanging += Number(answer instanceof Promise)), answer),
    );
    const operator = await scene.startOperator();
    const failures = () =>
      operator.logs().filter(({ kind, reason }) => kind === 'Service' && reason === 'Failed');
    await eventually(() => failures().length >= 6);
    // The waits double from at least 125 ms. Two of the five may be cut short, by the first news from a watch.
    const times = failures().map(({ time }) => Date.parse(time));
    expect(times[5] - times[0]).toBeGreaterThanOrEqual(125 + 250 + 500);
    await eventually(async () => {
      const events = (await scene.events('Failed')).filter(({ message }) =>
        message.includes('no Services today'),
      );
      expect(events.map(({ count }) => count > 1)).toEqual([true]);
    });

    let release;
    answer = new Promise((resolve) => (release = resolve));
    await scene.delete(service);
    await eventually(() => hanging > 0);
    await scene.delete(budget);
    await eventually(() => scene.has(budget));
    expect(await scene.has(service)).toBe(false);
    release({});
    await eventually(() => scene.has(service));
    await end();
  });

  it('comes to rest beside a mutating webhook that changes its Deployment at every write', async () => {
    let calls = 0;
    const end = await admitWith('apps', 'deployments', () => {
      const patch = [
        { op: 'add', path: '/spec/template/spec/containers/0/image', value: 'mirror.example.com/stagedoor' },
        {
          op: 'add',
          path: '/spec/template/spec/containers/0/env',
          value: [{ name: 'CALL', value: `${++calls}` }],
        },
      ];
      return { patchType: 'JSONPatch', patch: btoa(JSON.stringify(patch)) };
    });
    await settle();
    await scene.patch(deployment, { spec: { paused: true } });
    await eventually(async () => !(await scene.get(deployment)).spec.paused);
    await scene.atRest();
    expect((await template()).spec.containers[0].image).toBe('mirror.example.com/stagedoor');
    await end();
  });

  it('fails open when its namespace is being deleted, since the configurations would outlive the pods', async () => {
    await settle();
    await scene.delete(namespaceEntry('stagedoor'));
    await eventually(async () => (await scene.failurePolicies()) === 'Ignore,Ignore');
  });
});
