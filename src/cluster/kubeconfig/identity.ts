// What a kubeconfig's user shows the API server: headers, and perhaps a client certificate.
import fs from 'node:fs';
import type { RequestOptions } from 'node:https';
import { KubeConfig, type User } from '@kubernetes/client-node';
import { valueAt } from '../../kubernetes/schema/value.ts';
import type { Certificates } from './connection.ts';
import { runPlugin } from './exec-plugin.ts';
import type { ExecConfig, UserEntry } from './file.ts';
import type { Target } from './target.ts';

/** How soon a token or a certificate that has been replaced in its file is noticed. */
const REREAD_MS = 60_000;

interface Identity {
  headers: Record<string, string | string[]>;
  certificates: Certificates;
  staleAt: number;
}

export async function identityOf(target: Target, signal: AbortSignal): Promise<Identity> {
  const { cluster } = target;
  const impersonation = impersonationOf(target.user);
  // Like kubectl, we talk to a plain HTTP server (kubectl proxy, kwokctl) but send it no credentials.
  if (!isSecure(target)) return { headers: impersonation, certificates: {}, staleAt: Infinity };

  const { user, staleAt } = await currentUser(target, signal);
  const config = new KubeConfig();
  const trust = { caFile: cluster['certificate-authority'], caData: cluster['certificate-authority-data'] };
  config.loadFromClusterAndUser(
    { name: 'cluster', server: cluster.server, skipTLSVerify: false, ...trust },
    libraryUser(user),
  );
  const headers: Record<string, string> = {};
  const options: RequestOptions = { headers };
  await config.applyToHTTPSOptions(options);
  const { auth, ca, cert, key } = options;
  const basic = auth && { Authorization: `Basic ${base64(auth)}` };
  return { headers: { ...impersonation, ...headers, ...basic }, certificates: { ca, cert, key }, staleAt };
}

/** kubectl runs the exec plugin only for a user with no other credentials. */
export function pluginOf(target: Target): ExecConfig | undefined {
  const { exec, token, tokenFile, username, ...user } = target.user;
  const other =
    token || tokenFile || username || user['client-certificate'] || user['client-certificate-data'];
  return isSecure(target) && exec?.command && !other ? exec : undefined;
}

function isSecure({ cluster }: Target): boolean {
  return cluster.server.startsWith('https:');
}

/** What an exec plugin gives takes the place of the written user, until it expires. */
async function currentUser(
  target: Target,
  signal: AbortSignal,
): Promise<{ user: UserEntry; staleAt: number }> {
  const plugin = pluginOf(target);
  if (!plugin) return { user: target.user, staleAt: Date.now() + REREAD_MS };
  const given = await runPlugin(plugin, target, signal);
  const user = {
    token: given.token ?? undefined,
    'client-certificate-data': base64(given.clientCertificateData ?? ''),
    'client-key-data': base64(given.clientKeyData ?? ''),
  };
  return { user, staleAt: given.expirationTimestamp ? Date.parse(given.expirationTimestamp) : Infinity };
}

function libraryUser(entry: UserEntry): User {
  const authProvider = entry['auth-provider'];
  if (authProvider?.name === 'oidc') refuseExpired(authProvider.config?.['id-token']);
  return {
    name: 'user',
    token: tokenOf(entry),
    username: entry.username,
    password: entry.password ?? '',
    certFile: entry['client-certificate'],
    certData: entry['client-certificate-data'],
    keyFile: entry['client-key'],
    keyData: entry['client-key-data'],
    authProvider,
  };
}

/** As in kubectl, the file wins, and `token` serves if the file is empty or cannot be read. */
function tokenOf({ token, tokenFile }: UserEntry): string | undefined {
  try {
    return ((tokenFile && fs.readFileSync(tokenFile, 'utf8').trim()) || token)?.trim();
  } catch (error) {
    if (!token) throw error;
    return token.trim();
  }
}

/** The library would refresh it. That may use up the refresh token, and only kubectl stores the next one. */
function refuseExpired(idToken: unknown): void {
  const payload = Buffer.from(String(idToken).split('.')[1] ?? '', 'base64url').toString();
  if (Number(valueAt(JSON.parse(payload || '{}'), 'exp')) * 1000 > Date.now()) return;
  throw new Error(
    'the oidc id-token in the kubeconfig has expired; run a kubectl command such as "kubectl version" to refresh it, or log in again',
  );
}

function impersonationOf(user: UserEntry): Record<string, string[]> {
  if (!user.as && !user['as-groups']?.length) return {};
  const headers: Record<string, string[]> = {
    'Impersonate-User': user.as ? [user.as] : [],
    'Impersonate-Uid': user['as-uid'] ? [user['as-uid']] : [],
    'Impersonate-Group': user['as-groups'] ?? [],
  };
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    headers[`Impersonate-Extra-${encodeURIComponent(key)}`] = values ?? [];
  }
  // Go reads a header as UTF-8, and Node writes it as Latin-1.
  const asUtf8 = (value: string): string => Buffer.from(value).toString('latin1');
  return Object.fromEntries(Object.entries(headers).map(([header, values]) => [header, values.map(asUtf8)]));
}

function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}
