import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { messageOf } from '../../src/core/wording.ts';
import { condaEnvironment, foldersOnPath, which } from './conda.ts';

export const DEFAULT_VERSION = '1.34.3';

export interface Binaries {
  apiServer: string;
  etcd: string;
  kubectl: string;
}

export class MissingBinaries extends Error {
  constructor(version: string, reason: string) {
    super(
      `no kube-apiserver ${version} with etcd and kubectl: ${reason}; point KUBEBUILDER_ASSETS at a folder ` +
        'that holds the three, put them on PATH, or install micromamba and they are fetched from conda-forge',
    );
  }
}

/**
 * Looks in KUBEBUILDER_ASSETS, then on PATH, then in our cache, which it fills from conda-forge.
 * Without `version`, whichever kube-apiserver is found will do.
 */
export function findBinaries(version?: string, env = process.env): Binaries {
  for (const folders of [[env.KUBEBUILDER_ASSETS ?? ''], foldersOnPath(env)]) {
    const found = binariesIn(folders);
    if (found && (version === undefined || versionOf(found.apiServer) === version)) return found;
  }
  return cachedBinaries(version ?? DEFAULT_VERSION, env);
}

/** KUBEBUILDER_ASSETS usually lacks these, and conda-forge's package has them. */
export function findComponent(
  name: 'kube-controller-manager' | 'kube-scheduler',
  { apiServer }: Binaries,
): string {
  const beside = (file: string) => path.join(path.dirname(file), name);
  return (
    which(name, [path.dirname(apiServer)]) ?? beside(cachedBinaries(DEFAULT_VERSION, process.env).apiServer)
  );
}

function cachedBinaries(version: string, env: NodeJS.ProcessEnv): Binaries {
  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`, 'etcd'];
  try {
    const folder = condaEnvironment(`kubernetes-${version}`, packages, env);
    const found = binariesIn([folder]);
    if (!found) throw new Error(`${folder} is incomplete; delete the folder above it`);
    return found;
  } catch (error) {
    throw new MissingBinaries(version, messageOf(error));
  }
}

function binariesIn(folders: string[]): Binaries | undefined {
  const [apiServer, etcd, kubectl] = ['kube-apiserver', 'etcd', 'kubectl'].map((name) =>
    which(name, folders),
  );
  return apiServer && etcd && kubectl ? { apiServer, etcd, kubectl } : undefined;
}

function versionOf(apiServer: string): string | undefined {
  return /v(\d+\.\d+\.\d+)/.exec(spawnSync(apiServer, ['--version'], { encoding: 'utf8' }).stdout)?.[1];
}
