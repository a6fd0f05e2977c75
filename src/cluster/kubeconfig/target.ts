import fs from 'node:fs';
import path from 'node:path';
import { KubeConfig } from '@kubernetes/client-node';
import { didYouMean, printable, quote } from '../../core/wording.ts';
import {
  type ClusterEntry,
  type ContextEntry,
  type Kubeconfig,
  readKubeconfig,
  type UserEntry,
} from './file.ts';

const POD_TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount/token';

export interface ClusterChoice {
  /** A file, or a list as in KUBECONFIG. By default ~/.kube/config, and then the pod's own account. */
  kubeconfig?: string | undefined;
  context?: string | undefined;
  /** The environment: it names the home folder and any proxy, and an exec plugin inherits it. */
  env?: NodeJS.ProcessEnv;
}

/** Where the API server is, and who we are to it. */
export interface Target {
  cluster: ClusterEntry & { server: string };
  user: UserEntry;
  namespace: string;
  env: NodeJS.ProcessEnv;
}

/** As in kubectl, the first file to define a name wins. */
export function findTarget({ kubeconfig, context: chosen, env = {} }: ClusterChoice): Target {
  const configs = kubeconfig ? readList(kubeconfig) : [defaultConfig(env)];
  const name = chosen ?? configs.map((config) => config['current-context']).find(Boolean);
  if (!name) throw new Error('the kubeconfig has no current context; choose one with --context');
  const context = contextNamed(name, configs);
  if (!context?.cluster)
    throw new Error(`the context ${quote(name)} names no cluster; choose another with --context`);
  const { cluster } =
    configs.flatMap(({ clusters = [] }) => clusters).find((one) => one.name === context.cluster) ?? {};
  if (!cluster) throw new Error(`the kubeconfig has no cluster ${quote(context.cluster)}`);
  const { server = '' } = cluster;
  if (!/^https?:\/\//.test(server) || !URL.canParse(server))
    throw new Error(`the kubeconfig's server ${quote(server)} is no URL; write https://HOST:PORT`);
  const { user = {} } =
    configs.flatMap(({ users = [] }) => users).find((one) => one.name === context.user) ?? {};
  return { cluster: { ...cluster, server }, user, namespace: context.namespace?.trim() || 'default', env };
}

function contextNamed(name: string, configs: Kubeconfig[]): ContextEntry | undefined {
  const all = configs.flatMap(({ contexts = [] }) => contexts);
  const found = all.find((one) => one.name === name);
  if (found) return found.context;
  const known = all.map((one) => printable(one.name ?? ''));
  throw new Error(`the kubeconfig has no context ${quote(name)}${didYouMean(name, known)}`);
}

function readList(list: string): Kubeconfig[] {
  const files = list.split(path.delimiter).filter((file) => fs.existsSync(file));
  if (files.length === 0) throw new Error(`there is no kubeconfig at ${printable(list, 200)}`);
  return files.map(readKubeconfig);
}

/** kubectl's last resort is localhost:8080. That may be our own probe port, so it is not tried. */
function defaultConfig(env: NodeJS.ProcessEnv): Kubeconfig {
  const home = env.HOME || env.USERPROFILE;
  const file = home && path.join(home, '.kube', 'config');
  if (file && fs.existsSync(file)) return readKubeconfig(file);
  if (fs.existsSync(POD_TOKEN)) return podConfig();
  throw new Error('no cluster is configured; pass --kubeconfig, set KUBECONFIG, or run in a pod');
}

function podConfig(): Kubeconfig {
  const pod = new KubeConfig();
  pod.loadFromCluster();
  return {
    'current-context': pod.currentContext,
    contexts: pod.contexts.map((context) => ({ name: context.name, context })),
    clusters: pod.clusters.map(({ name, server, caFile }) => ({
      name,
      cluster: { server, 'certificate-authority': caFile },
    })),
    users: pod.users.map(({ name }) => ({ name, user: { tokenFile: POD_TOKEN } })),
  };
}
