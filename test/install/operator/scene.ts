// The operator as manifests/operator deploys it, on an API server that logs what its account asks for.
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll } from 'vitest';
import { objectPath } from '../../../src/cluster/paths.ts';
import {
  CONFIGURATIONS,
  type Entry,
  namespaceEntry,
  OPERATOR,
  WEBHOOK,
} from '../../../src/install/inventory.ts';
import type { ApiServer, ApiServerOptions } from '../../support/api-server.ts';
import { auditLog, type AuditLog } from '../../support/audit-log.ts';
import { mustApply } from '../../support/manifests.ts';
import { freePort } from '../../support/ports.ts';
import { ROOT, Running, serve, stagedoor } from '../../support/stagedoor.ts';
import { eventually } from '../../support/wait.ts';
import { describeWithCluster } from '../../support/with-cluster.ts';

export const ACCOUNT = `system:serviceaccount:stagedoor:${OPERATOR.account.name}`;

/** For an operator that has an admin's permissions. */
export const PRIVILEGED = 'privileged-operator';

export function pathOf(entry: Entry, namespace = 'stagedoor') {
  return objectPath({ ...entry, namespace: entry.namespaced ? namespace : undefined });
}

export function describeOperator(
  name: string,
  suite: (scene: Scene, server: ApiServer) => void,
  options: ApiServerOptions = {},
) {
  // A suite may move the operator to the namespace `plat`.
  const audit = auditLog({
    level: 'Metadata',
    users: [ACCOUNT, ACCOUNT.replace('stagedoor', 'plat'), PRIVILEGED],
  });
  describeWithCluster(
    name,
    (server) => {
      const scene = new Scene(server, audit);
      beforeAll(async () => {
        await scene.deployOperator();
        return () => scene.stopAll();
      });
      suite(scene, server);
    },
    {
      ...options,
      users: { ...options.users, [PRIVILEGED]: ['system:masters'] },
      flags: [...audit.flags, ...(options.flags ?? [])],
    },
  );
}

export class Scene {
  readonly #started: Running[] = [];
  #args: string[] = [];
  #env = {};
  #rounds = 0;
  /** Where the helpers below look. */
  namespace = 'stagedoor';

  constructor(
    readonly server: ApiServer,
    readonly audit?: AuditLog,
  ) {}

  /** Applies `manifests`, or else manifests/operator. It starts no process. */
  async deployOperator(manifests?: string) {
    await mustApply(
      this.server,
      manifests ?? fs.readFileSync(path.join(ROOT, 'manifests/operator/operator.yaml'), 'utf8'),
    );
    const { metadata, spec } = (await this.get(OPERATOR.deployment)).spec.template;
    const [{ args, env }] = spec.containers;
    const annotation = /'(.*)'/.exec(env[0].valueFrom.fieldRef.fieldPath)![1];
    this.#args = args;
    this.#env = {
      [env[0].name]: metadata.annotations[annotation],
      KUBECONFIG: await this.server.kubeconfigForServiceAccount(this.namespace, spec.serviceAccountName),
    };
  }

  /** With its Deployment's own arguments, and then these. */
  async startOperator(args: string[] = [], env = {}, bin?: string) {
    const port = await freePort();
    const all = [...this.#args, ...args, '--host=127.0.0.1', `--probe-port=${port}`];
    const running = new Running(all, { ...this.#env, ...env }, bin);
    this.#started.push(running);
    const probe = (route: string) => fetch(`http://127.0.0.1:${port}${route}`);
    const metrics = async () => (await probe('/metrics')).text();
    return Object.assign(running, {
      probe,
      metrics,
      /** Until this many objects are not as they should be. */
      pending: (count: number) =>
        eventually(async () => (await metrics()).includes(`stagedoor_operator_pending_objects ${count}\n`)),
      said: (reason: string) => running.logs().flatMap((line) => (line.reason === reason ? [line.msg] : [])),
    });
  }

  /** Runs the webhook's container, with its own token, behind its Service. */
  async startPod(args: string[] = [], bin?: string) {
    const { serviceAccountName, containers } = (await eventually(() => this.get(WEBHOOK.deployment))).spec
      .template.spec;
    const env = {
      KUBECONFIG: await this.server.kubeconfigForServiceAccount(this.namespace, serviceAccountName),
    };
    const pod = await serve({
      args: [...containers[0].args.slice(1), ...args],
      env,
      certDir: '/nonexistent',
      bin,
    });
    this.#started.push(pod);
    this.server.services.route(this.namespace, 'stagedoor', [pod.port]);
    return pod;
  }

  async stopAll() {
    await Promise.all(this.#started.splice(0).map((running) => running.stop()));
  }

  /** Any command, as the admin. */
  run(...args: string[]) {
    return stagedoor(args, { env: { KUBECONFIG: this.server.kubeconfig } });
  }

  get(entry: Entry) {
    return this.server.must('GET', pathOf(entry, this.namespace));
  }

  async has(entry: Entry) {
    return (await this.server.request('GET', pathOf(entry, this.namespace))).status !== 404;
  }

  /** A list is a JSON patch, and anything else a merge patch. */
  patch(entry: Entry, patch: object, manager = 'someone') {
    const options = Array.isArray(patch) ? { contentType: 'application/json-patch+json' } : {};
    return this.server.must(
      'PATCH',
      `${pathOf(entry, this.namespace)}?fieldManager=${manager}`,
      patch,
      options,
    );
  }

  delete(entry: Entry) {
    return this.server.must('DELETE', pathOf(entry, this.namespace));
  }

  /** Stands in for the Deployment controller. */
  async rollOut({ ready = 2, old = 0 } = {}) {
    const { metadata } = await eventually(() => this.get(WEBHOOK.deployment));
    const status = {
      observedGeneration: metadata.generation,
      replicas: 2 + old,
      updatedReplicas: 2,
      readyReplicas: ready,
      availableReplicas: ready,
    };
    await this.server.must('PATCH', `${pathOf(WEBHOOK.deployment, this.namespace)}/status`, { status });
  }

  /** Stands in for an injector. Each webhook may get a bundle of its own. */
  async inject(bundleFor: (webhook: string) => string) {
    for (const entry of CONFIGURATIONS) {
      await eventually(async () => {
        const configuration = await this.get(entry);
        for (const { name, clientConfig } of configuration.webhooks)
          clientConfig.caBundle = btoa(bundleFor(name));
        await this.server.must(
          'PUT',
          `${pathOf(entry, this.namespace)}?fieldManager=injector`,
          configuration,
        );
      });
    }
  }

  /** Of the Stage's two webhooks. */
  async failurePolicies() {
    const both = await Promise.all(CONFIGURATIONS.map((entry) => this.get(entry)));
    return both.map(({ webhooks }) => webhooks[0].failurePolicy).join();
  }

  async events(reason: string) {
    return (
      await this.server.must(
        'GET',
        `/api/v1/namespaces/${this.namespace}/events?fieldSelector=reason=${reason}`,
      )
    ).items;
  }

  /** The API server's own record of the operator's requests. */
  requests() {
    return this.audit!.events();
  }

  /** All but the renewals of its Lease. */
  writes() {
    const isWrite = ({ verb, stage, objectRef }) =>
      stage === 'RequestReceived' &&
      objectRef?.resource !== 'leases' &&
      !['get', 'list', 'watch'].includes(verb);
    return this.requests()
      .filter(isWrite)
      .map(({ verb, requestURI }) => `${verb} ${requestURI}`);
  }

  /**
   * Resolves once the operator has looked at every object, and found nothing to write. A second look shows that
   * the first is over, with its writes.
   */
  async atRest() {
    await eventually(async () => {
      const before = this.writes().length;
      await this.#nextLook();
      await this.#nextLook();
      return this.writes().length === before;
    });
  }

  /** Any change of its namespace has the operator read each object again. */
  async #nextLook() {
    const paths = Object.values(WEBHOOK).map((entry) => pathOf(entry, this.namespace));
    const since = this.requests().length;
    const annotations = { 'example.com/round': `${++this.#rounds}` };
    await this.patch(namespaceEntry(this.namespace), { metadata: { annotations } });
    await eventually(() => {
      const begun = this.requests()
        .slice(since)
        .filter(({ verb, stage }) => verb === 'get' && stage === 'RequestReceived');
      return paths.every((one) => begun.some(({ requestURI }) => requestURI === one));
    });
  }
}
