import { Option } from 'commander';
import type { Cluster } from '../cluster/cluster.ts';
import type { CallListener } from '../cluster/transport.ts';

export interface ClusterFlags {
  kubeconfig?: string;
  context?: string;
}

export function kubeconfigFlag(): Option {
  return new Option('--kubeconfig <file>', 'the cluster, if not the one that kubectl would use');
}

export function contextFlag(): Option {
  return new Option('--context <name>', "the kubeconfig's context, if not the current one");
}

/** The client is loaded only here, since most runs of `serve` and `check` have no use for it. */
export async function connectTo(flags: ClusterFlags, onCall?: CallListener): Promise<Cluster> {
  const { connect } = await import('../cluster/cluster.ts');
  const { env } = process;
  return connect({ kubeconfig: flags.kubeconfig ?? env.KUBECONFIG, context: flags.context, env, onCall });
}
