import fs from 'node:fs';
import path from 'node:path';
import { didYouMean } from '../../core/text/phrases.ts';
import { printable, quote } from '../../core/text/printable.ts';
import { type ClusterEntry, KubectlConfig, type UserEntry } from './loader.ts';
import { proxyFor } from './proxy.ts';

export interface ClusterChoice {
  /** A file, or a list as in KUBECONFIG. By default KUBECONFIG, then ~/.kube/config, then our own pod. */
  kubeconfig?: string | undefined;
  context?: string | undefined;
  /** The environment: it may name a proxy, and an exec plugin inherits it. */
  env?: NodeJS.ProcessEnv;
}

/** Where the API server is, and who we are to it. */
export interface Target {
  cluster: ClusterEntry;
  user: UserEntry;
  namespace: string;
  env: NodeJS.ProcessEnv;
}

export function findTarget({ kubeconfig, context: chosen, env = {} }: ClusterChoice): Target {
  const config = load(kubeconfig);
  const name = chosen ?? config.currentContext;
  if (!name) throw new Error('the kubeconfig has no current context; choose one with --context');
  const context = config.getContextObject(name);
  if (!context) {
    const known = config.contexts.map((other) => printable(other.name));
    throw new Error(`the kubeconfig has no context ${quote(name)}${didYouMean(name, known)}`);
  }
  if (!context.cluster)
    throw new Error(`the context ${quote(name)} names no cluster; choose another with --context`);
  const found = config.getCluster(context.cluster);
  if (!found) throw new Error(`the kubeconfig has no cluster ${quote(context.cluster)}`);
  if (!/^https?:\/\//.test(found.server) || !URL.canParse(found.server)) {
    throw new Error(`the kubeconfig's server ${quote(found.server)} is no URL; write https://HOST:PORT`);
  }
  const cluster = { ...found, proxyUrl: found.proxyUrl || proxyFor(new URL(found.server), env) };
  const user: UserEntry = config.getUser(context.user) ?? { name: 'anonymous' };
  const namespace = context.namespace?.trim() || 'default';
  if (cluster.server.startsWith('https:')) return { cluster, user, namespace, env };
  // Like kubectl, we talk to a plain HTTP server (kubectl proxy, kwokctl) but send it no credentials.
  const anonymous = { name: 'anonymous', impersonation: user.impersonation };
  return { cluster: { ...cluster, skipTLSVerify: true }, user: anonymous, namespace, env };
}

function load(kubeconfig: string | undefined): KubectlConfig {
  const config = new KubectlConfig();
  if (!kubeconfig) {
    config.loadFromDefault();
    return config;
  }
  const files = kubeconfig.split(path.delimiter).filter((file) => fs.existsSync(file));
  if (files.length === 0) throw new Error(`there is no kubeconfig at ${printable(kubeconfig, 200)}`);
  for (const file of files) {
    const part = new KubectlConfig();
    part.loadFromFile(file);
    config.mergeConfig(part);
  }
  return config;
}
