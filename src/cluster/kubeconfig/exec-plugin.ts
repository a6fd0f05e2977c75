// Kubernetes' credential plugin protocol. client-node tells a plugin nothing, and hides its prompts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import * as z from 'zod';
import { messageOf } from '../../core/wording.ts';
import { type ExecConfig, parseSecretYaml } from './file.ts';
import type { Target } from './target.ts';

/** For a plugin that has nobody to wait for. */
const TIMEOUT_MS = 60_000;

const EXEC_EXTENSION = 'client.authentication.k8s.io/exec';

const execCredential = z.object({
  status: z.object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.string().nullish(),
  }),
});
type ExecCredential = z.infer<typeof execCredential>['status'];

/** Whether the plugin gets the terminal, to ask the user something. */
export function isInteractive({ interactiveMode }: ExecConfig): boolean {
  return interactiveMode !== 'Never' && isatty(0);
}

export async function runPlugin(
  plugin: ExecConfig,
  target: Target,
  signal: AbortSignal,
): Promise<ExecCredential> {
  if (plugin.interactiveMode === 'Always' && !isInteractive(plugin)) {
    throw new Error(
      `the exec plugin ${plugin.command} has interactiveMode Always, and standard input is no terminal`,
    );
  }
  const credential = parse(await outputOf(plugin, target, signal));
  if (credential?.token || (credential?.clientCertificateData && credential.clientKeyData)) return credential;
  throw new Error(
    `the exec plugin ${plugin.command} printed no ExecCredential with a token or a certificate`,
  );
}

async function outputOf(plugin: ExecConfig, target: Target, signal: AbortSignal): Promise<string> {
  const { command, args, installHint } = plugin;
  const interactive = isInteractive(plugin);
  const child = spawn(command, args ?? [], {
    env: environmentOf(plugin, target),
    stdio: interactive ? ['inherit', 'pipe', 'inherit'] : ['ignore', 'pipe', 'pipe'],
    timeout: interactive ? undefined : TIMEOUT_MS,
    signal,
  });
  // Even with no terminal, a plugin may print an address at which to log in.
  let lastWords = '';
  child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
    process.stderr.write(chunk);
    lastWords = (lastWords + chunk).slice(-500);
  });
  const ended = once(child, 'close').catch((error: unknown) => {
    throw new Error(
      `cannot run the exec plugin (${messageOf(error)})${installHint ? `. ${installHint}` : ''}`,
    );
  });
  const [output = ''] = await Promise.all([child.stdout ? text(child.stdout) : undefined, ended]);
  if (child.exitCode === 0) return output;
  const ending = `the exec plugin ${command} ended with ${child.signalCode ?? `status ${String(child.exitCode)}`}`;
  throw new Error(lastWords.trim() ? `${lastWords.trim()} (${ending})` : ending);
}

function environmentOf(plugin: ExecConfig, { cluster, env }: Target): NodeJS.ProcessEnv {
  const { extensions, 'certificate-authority': caFile, ...fields } = cluster;
  const clusterInfo = plugin.provideClusterInfo && {
    ...fields,
    ...(caFile && { 'certificate-authority-data': fs.readFileSync(caFile, 'base64') }),
    config: extensions?.find(({ name }) => name === EXEC_EXTENSION)?.extension,
  };
  const spec = { interactive: isInteractive(plugin), cluster: clusterInfo || undefined };
  return {
    ...env,
    ...Object.fromEntries((plugin.env ?? []).map(({ name, value }) => [name, value ?? ''])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion: plugin.apiVersion, kind: 'ExecCredential', spec }),
  };
}

function parse(output: string): ExecCredential | undefined {
  try {
    return execCredential.parse(parseSecretYaml(output)).status;
  } catch {
    return undefined;
  }
}
