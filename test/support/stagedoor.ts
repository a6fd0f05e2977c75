// Runs the built command, as a user or a kubelet would.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { jsonRequest } from './json-request.ts';
import { freePort } from './ports.ts';
import { temporaryFolder } from './tether.ts';
import { eventually } from './wait.ts';

export const ROOT = path.join(import.meta.dirname, '../..');
export const WORKER_FILE = path.join(ROOT, 'dist/worker.js');
export const BIN = path.join(ROOT, 'dist/stagedoor.js');

/** V8's flags in the image, so that tests and the benchmark launch a server as it is deployed. */
const V8_FLAGS: string[] = JSON.parse(
  /^ENTRYPOINT (.*)/m.exec(fs.readFileSync(path.join(ROOT, 'Dockerfile'), 'utf8'))![1],
).filter((word) => word.startsWith('--'));

interface RunOptions {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string | Buffer;
}

/** No test may find the developer's own cluster, or depend on their colour settings. */
export function environment(env: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  return { ...process.env, KUBECONFIG: '/nonexistent', NO_COLOR: undefined, FORCE_COLOR: undefined, ...env };
}

/** Runs a command to its end. A failure is a result, not an exception. */
export function stagedoor(args: string[], { env, cwd = ROOT, input = '' }: RunOptions = {}) {
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const options = { env: environment(env), cwd, maxBuffer: 2 ** 28 };
    const child = execFile(process.execPath, [BIN, ...args], options, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** A command that runs until it is stopped. */
export class Running {
  readonly child: ChildProcess;
  /** Resolves to the exit status. */
  readonly exited: Promise<number | null>;
  output = '';

  constructor(args: string[], env?: NodeJS.ProcessEnv, bin = BIN) {
    this.child = spawn(process.execPath, [...V8_FLAGS, bin, ...args], { env: environment(env), cwd: ROOT });
    for (const stream of [this.child.stdout, this.child.stderr])
      stream?.on('data', (text) => (this.output += text));
    const kill = () => this.child.kill('SIGKILL');
    process.once('exit', kill);
    this.exited = once(this.child, 'close').then(([status]) => (process.off('exit', kill), status));
  }

  /** The log so far. */
  logs() {
    const whole = this.output.split('\n').slice(0, -1);
    return whole.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
  }

  async stop(signal: NodeJS.Signals = 'SIGKILL') {
    this.child.kill(signal);
    return this.exited;
  }
}

/** A new folder with a CA and a certificate for loopback. */
export async function localCertificates(): Promise<string> {
  const certDir = temporaryFolder().path;
  const { status, stderr } = await stagedoor(['certs', '--cert-dir', certDir]);
  if (status !== 0) throw new Error(stderr);
  return certDir;
}

export interface ServeOptions {
  /** More flags for `serve`. */
  args?: string[];
  env?: NodeJS.ProcessEnv;
  /** By default a new local one. */
  certDir?: string;
  port?: number;
  /** By default the one in dist/. */
  bin?: string;
}

export type Served = Awaited<ReturnType<typeof serve>>;

/** Starts `stagedoor serve` on loopback, and waits until it is ready. */
export async function serve({ args = [], env, ...given }: ServeOptions = {}) {
  const certDir = given.certDir ?? (await localCertificates());
  const [port, probePort] = [given.port ?? (await freePort()), await freePort()];
  const place = ['--host=127.0.0.1', `--port=${port}`, `--probe-port=${probePort}`, `--cert-dir=${certDir}`];
  const running = new Running(['serve', ...args, ...place], env, given.bin);
  const probe = (route: string) => fetch(`http://127.0.0.1:${probePort}${route}`);
  await eventually(async () => running.child.exitCode !== null || (await probe('/readyz')).ok);
  if (running.child.exitCode !== null) throw new Error(`serve exited:\n${running.output}`);

  const url = `https://127.0.0.1:${port}`;
  const agent = new https.Agent({ keepAlive: true });
  const ca = () => fs.readFileSync(path.join(certDir, 'ca.crt'));
  const headers = { 'content-type': 'application/json' };
  return Object.assign(running, {
    certDir,
    port,
    probePort,
    url,
    ca,
    probe,
    metrics: async () => (await probe('/metrics')).text(),
    post: (route: string, body: unknown) =>
      jsonRequest(url + route, { method: 'POST', headers, agent, ca: ca() }, body),
  });
}
