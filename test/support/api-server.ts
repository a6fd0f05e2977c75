// A real kube-apiserver and etcd on loopback, with no kubelet, and controllers only on request. Needs no test runner.
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { type Binaries, findBinaries, findComponent } from './binaries.ts';
import { type JsonReply, jsonRequest } from './json-request.ts';
import { type KubectlOptions, type KubectlResult, runKubectl } from './kubectl.ts';
import { freePort } from './ports.ts';
import { ServiceNetwork } from './service-network.ts';
import { spawnTethered, temporaryFolder, type TemporaryFolder, type Tethered } from './tether.ts';
import { eventually } from './wait.ts';

export interface ApiServerOptions {
  /** An exact version, such as 1.21.2. */
  version?: string;
  /** Users besides `admin`, each with its groups. They hold no permissions until RBAC gives them some. */
  users?: Record<string, string[]>;
  /** More flags for kube-apiserver. */
  flags?: string[];
  /** The controllers of kube-controller-manager to run, such as `garbagecollector`. */
  controllers?: string[];
  /** Whether to run kube-scheduler. */
  scheduler?: boolean;
}

export interface RequestOptions {
  /** One of `users`; the admin by default. */
  user?: string;
  /** By default JSON, or a merge patch for PATCH. */
  contentType?: string;
}

export async function startApiServer(options: ApiServerOptions = {}): Promise<ApiServer> {
  const server = new ApiServer(options);
  await server.start();
  return server;
}

export class ApiServer {
  url = '';
  /** The admin's kubeconfig file. */
  kubeconfig = '';
  /** A folder that is removed with the server, for a test's own files too. */
  folder = '';
  /** `services.route(namespace, name, ports)` puts local servers behind a Service. */
  readonly services = new ServiceNetwork((address) => this.#serviceAt(address));

  readonly #options: ApiServerOptions;
  readonly #secret = randomUUID();
  readonly #agent = new https.Agent({ keepAlive: true });
  #binaries!: Binaries;
  #flags: string[] = [];
  #temporary?: TemporaryFolder;
  #etcd?: Tethered;
  #process?: Tethered;
  readonly #components: Tethered[] = [];

  constructor(options: ApiServerOptions = {}) {
    this.#options = options;
  }

  async start(): Promise<void> {
    this.#binaries = findBinaries(this.#options.version);
    this.#temporary = temporaryFolder();
    this.folder = this.#temporary.path;
    try {
      this.url = `https://127.0.0.1:${await freePort()}`;
      this.#flags = await this.#configure(await this.#startEtcd());
      await this.#launch();
      this.kubeconfig = this.kubeconfigFor('admin');
      const { controllers, scheduler } = this.#options;
      // No kubelet sends heartbeats, so a Node stays as a test leaves it.
      if (controllers)
        this.#startComponent(
          'kube-controller-manager',
          `--controllers=${controllers}`,
          '--node-monitor-grace-period=1h',
          '--node-monitor-period=200ms',
        );
      if (scheduler) this.#startComponent('kube-scheduler');
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  /** Kills the API server, runs `whileDown`, and starts it again with the same address and data. */
  async restart(whileDown?: () => unknown): Promise<void> {
    await this.#process?.kill();
    try {
      await whileDown?.();
    } finally {
      await this.#launch();
    }
  }

  async stop(): Promise<void> {
    this.#agent.destroy();
    this.services.close();
    await Promise.all([...this.#components, this.#process, this.#etcd].map((part) => part?.kill()));
    this.#temporary?.remove();
  }

  /** One call, much quicker than kubectl. */
  async request(
    method: string,
    apiPath: string,
    body?: unknown,
    options: RequestOptions = {},
  ): Promise<JsonReply> {
    const usualType = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const headers = {
      authorization: `Bearer ${this.tokenOf(options.user ?? 'admin')}`,
      'content-type': options.contentType ?? usualType,
    };
    const ca = fs.readFileSync(this.caFile);
    return jsonRequest(this.url + apiPath, { method, headers, ca, agent: this.#agent }, body);
  }

  /** `request` for setting a scene: gives the body, and throws unless the call succeeds. */
  async must(...call: Parameters<ApiServer['request']>): Promise<JsonReply['body']> {
    const { status, body } = await this.request(...call);
    if (status >= 300) throw new Error(`${call[0]} ${call[1]} gave ${status}: ${body.message ?? body}`);
    return body;
  }

  kubectl(args: string[], options: KubectlOptions = {}): Promise<KubectlResult> {
    return runKubectl(this.#binaries.kubectl, args, { kubeconfig: this.kubeconfig, ...options });
  }

  get caFile(): string {
    return path.join(this.folder, 'apiserver.crt');
  }

  tokenOf(user: string): string {
    return `${Buffer.from(user).toString('hex')}-${this.#secret}`;
  }

  /** A kubeconfig file for one of `users`. `url` may name a proxy in front of the server. */
  kubeconfigFor(user: string, url = this.url): string {
    return this.#writeKubeconfig(this.tokenOf(user), url);
  }

  /** A kubeconfig file with a real token of a ServiceAccount, which must exist. */
  async kubeconfigForServiceAccount(namespace: string, name: string, url = this.url): Promise<string> {
    const account = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}`;
    const { status } = await this.must('POST', `${account}/token`, { spec: {} });
    return this.#writeKubeconfig(status.token, url);
  }

  #writeKubeconfig(token: string, server: string): string {
    return this.#write(`kubeconfig-${randomUUID().slice(0, 8)}`, {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      clusters: [{ name: 'test', cluster: { server, 'certificate-authority': this.caFile } }],
      users: [{ name: 'test', user: { token } }],
    });
  }

  #write(name: string, content: string | object): string {
    const file = path.join(this.folder, name);
    fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o600 });
    return file;
  }

  async #startEtcd(): Promise<string> {
    const url = `http://127.0.0.1:${await freePort()}`;
    this.#etcd = spawnTethered(this.#binaries.etcd, [
      `--data-dir=${path.join(this.folder, 'etcd')}`,
      `--listen-client-urls=${url}`,
      `--advertise-client-urls=${url}`,
      '--listen-peer-urls=http://127.0.0.1:0',
      '--unsafe-no-fsync',
    ]);
    return url;
  }

  #startComponent(name: Parameters<typeof findComponent>[0], ...flags: string[]): void {
    const common = [`--kubeconfig=${this.kubeconfig}`, '--leader-elect=false', '--secure-port=0'];
    // Kubernetes 1.21 would also serve plain HTTP, on every address.
    if (this.#options.version?.startsWith('1.21.')) common.push('--port=0');
    this.#components.push(spawnTethered(findComponent(name, this.#binaries), [...common, ...flags]));
  }

  async #configure(etcdUrl: string): Promise<string[]> {
    const users = Object.entries({ admin: ['system:masters'], ...this.#options.users });
    const tokens = users.map(([user, groups]) => `${this.tokenOf(user)},${user},${user}-uid,"${groups}"\n`);
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const accountKey = this.#write(
      'accounts.key',
      String(privateKey.export({ type: 'sec1', format: 'pem' })),
    );
    const egress = await this.services.listen(path.join(this.folder, 'services.sock'));
    return [
      `--etcd-servers=${etcdUrl}`,
      `--cert-dir=${this.folder}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      `--secure-port=${new URL(this.url).port}`,
      '--endpoint-reconciler-type=none',
      '--service-cluster-ip-range=127.0.1.0/24',
      `--egress-selector-config-file=${this.#write('egress.json', egress)}`,
      '--authorization-mode=RBAC',
      `--token-auth-file=${this.#write('tokens.csv', tokens.join(''))}`,
      '--service-account-issuer=https://kubernetes.default.svc',
      `--service-account-key-file=${accountKey}`,
      `--service-account-signing-key-file=${accountKey}`,
      // No controller makes the default ServiceAccount that this plugin would want for a Pod.
      '--disable-admission-plugins=ServiceAccount',
      '--enable-priority-and-fairness=false',
      ...(this.#options.flags ?? []),
    ];
  }

  async #launch(): Promise<void> {
    // Collecting garbage less often saves much of the CPU time of a start.
    const started = spawnTethered(this.#binaries.apiServer, this.#flags, { GOGC: '300' });
    this.#process = started;
    const dead = () => [this.#etcd, started].find((part) => !part?.isRunning());
    const isSettled = async () => {
      if (dead()) return true;
      await this.must('GET', '/readyz');
      return this.must('GET', '/api/v1/namespaces/default');
    };
    await eventually(isSettled, { timeout: 150_000, interval: 200 });
    if (dead()) throw new Error(`the API server did not start:\n${dead()?.output()}`);
  }

  async #serviceAt(address: string): Promise<string | undefined> {
    for (const { metadata, spec } of (await this.must('GET', '/api/v1/services')).items) {
      const addresses = (spec.ports ?? []).map(({ port }: { port: number }) => `${spec.clusterIP}:${port}`);
      if (addresses.includes(address)) return `${metadata.namespace}/${metadata.name}`;
    }
    return undefined;
  }
}
