// What stagedoor is measured against. Each webhook serves the certificate in `certDir`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { catalogue } from '../src/offline/catalogue/index.ts';
import { program } from '../test/support/conda.ts';
import { jsonRequest } from '../test/support/json-request.ts';
import { freePort } from '../test/support/ports.ts';
import { decide, review } from '../test/support/review.ts';
import { spawnTethered } from '../test/support/tether.ts';
import { eventually } from '../test/support/wait.ts';

interface Rival {
  url: string;
  stop(): Promise<void>;
}

const here = (file: string): string => path.join(import.meta.dirname, file);

export const FLOOR = here('floor.js');

/** Every example of the rules that hook.rego restates. */
const HOOKS = [...catalogue.values()]
  .filter(({ id, needs }) => id.startsWith('execution-hook/') && !needs)
  .flatMap(({ bad, good }) => [bad, good]);

/** With a `kubeconfig`, it makes one access review for each request to /validate. */
export function startFloor(certDir: string, kubeconfig = ''): Promise<Rival> {
  return start(certDir, process.execPath, (port) => [FLOOR, certDir, `${port}`, kubeconfig]);
}

/** With its request log off, as ours is. */
export async function startOpa(certDir: string): Promise<Rival> {
  const tls = [`--tls-cert-file=${certDir}/tls.crt`, `--tls-private-key-file=${certDir}/tls.key`];
  const flags = ['run', '--server', '--skip-version-check', '--log-level=error', ...tls, here('hook.rego')];
  const opa = await start(certDir, program('opa'), (port) => [...flags, `--addr=127.0.0.1:${port}`]);
  for (const hook of HOOKS) {
    const [theirs, ours] = [await ask(opa.url, certDir, hook), decide('validate', hook).response];
    const verdictOf = ({ allowed, warnings = [] }) => ({ allowed, warns: warnings.length > 0 });
    assert.deepEqual(verdictOf(theirs), verdictOf(ours), `OPA disagrees on ${JSON.stringify(hook)}`);
  }
  return opa;
}

async function start(certDir: string, command: string, args: (port: number) => string[]): Promise<Rival> {
  const port = await freePort();
  const { kill } = spawnTethered(command, args(port));
  const url = `https://127.0.0.1:${port}`;
  await eventually(() => ask(url, certDir, HOOKS[0]));
  return { url, stop: kill };
}

async function ask(url: string, certDir: string, object: object) {
  const options = { method: 'POST', ca: fs.readFileSync(path.join(certDir, 'ca.crt')) };
  return (await jsonRequest(url, options, review(object))).body.response;
}
