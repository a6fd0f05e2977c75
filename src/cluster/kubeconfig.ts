import fs from 'node:fs';
import path from 'node:path';
// The package's index would also load a generated client for every Kubernetes API.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { Cluster, User } from '@kubernetes/client-node/dist/config_types.js';
import { parse } from 'yaml';
import * as z from 'zod';
import { didYouMean, messageOf } from '../text/phrases.ts';
import { printable, quote } from '../text/printable.ts';

export interface ClusterChoice {
  /** A file, or a list as in KUBECONFIG. By default KUBECONFIG, then ~/.kube/config, then our own pod. */
  kubeconfig?: string | undefined;
  context?: string | undefined;
}

/** Where the API server is, and who we are to it. */
export interface Target {
  cluster: Cluster;
  user: User;
}

export function findTarget(choice: ClusterChoice): Target {
  const config = load(choice.kubeconfig);
  const name = choice.context ?? config.currentContext;
  if (!name) throw new Error('the kubeconfig has no current context; choose one with --context');
  const context = config.getContextObject(name);
  if (!context) {
    const known = config.contexts.map((other) => printable(other.name));
    throw new Error(`the kubeconfig has no context ${quote(name)}${didYouMean(name, known)}`);
  }
  const cluster = config.getCluster(context.cluster);
  if (!cluster) throw new Error(`the kubeconfig has no cluster ${quote(context.cluster)}`);
  if (!/^https?:\/\//.test(cluster.server) || !URL.canParse(cluster.server)) {
    throw new Error(`the kubeconfig's server ${quote(cluster.server)} is no URL; write https://HOST:PORT`);
  }
  const anonymous = { name: 'anonymous' };
  // Like kubectl, we talk to a plain HTTP server (kubectl proxy, kwokctl) but send it no credentials.
  if (cluster.server.startsWith('http:'))
    return { cluster: { ...cluster, skipTLSVerify: true }, user: anonymous };
  return { cluster, user: config.getUser(context.user) ?? anonymous };
}

function load(kubeconfig: string | undefined): KubeConfig {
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

const tokenFiles = z.object({
  users: z.array(
    z.object({ name: z.string(), user: z.object({ tokenFile: z.string().optional() }).nullish() }),
  ),
});

/** The library's loader, corrected where it differs from kubectl's. */
class KubectlConfig extends KubeConfig {
  /** The library's last resort is whatever listens on localhost:8080, which may be our own probe port. */
  override loadFromClusterAndUser(): never {
    throw new Error('no cluster is configured; pass --kubeconfig, set KUBECONFIG, or run in a pod');
  }

  /** The first file to set something wins, and a name may come twice. */
  override mergeConfig(later: KubeConfig): void {
    this.currentContext ||= later.currentContext;
    this.clusters.push(...later.clusters);
    this.users.push(...later.users);
    this.contexts.push(...later.contexts);
  }

  override loadFromFile(file: string): void {
    try {
      const text = fs.readFileSync(file, 'utf8');
      if (text.trim() === '') return;
      super.loadFromFile(file);
      if (text.includes('tokenFile')) this.#useTokenFiles(text, path.dirname(file));
    } catch (error) {
      // The lines after the first quote the file, which holds credentials.
      const reason = printable(messageOf(error).split('\n', 1).join(''), 200);
      throw new Error(`cannot read the kubeconfig ${printable(file, 200)}: ${reason}`, { cause: error });
    }
  }

  /** The library overlooks a user's `tokenFile`, though it can reread one for a pod. */
  #useTokenFiles(text: string, folder: string): void {
    const written = tokenFiles.safeParse(parse(text)).data?.users ?? [];
    this.users = this.users.map((user) => {
      const file = written.find(({ name }) => name === user.name)?.user?.tokenFile;
      if (!file) return user;
      return {
        ...user,
        authProvider: { name: 'tokenFile', config: { tokenFile: path.resolve(folder, file) } },
      };
    });
  }
}
