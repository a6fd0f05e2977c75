import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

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
  const onPath = (env.PATH ?? '').split(path.delimiter);
  for (const folders of [[env.KUBEBUILDER_ASSETS ?? ''], onPath]) {
    const found = binariesIn(folders);
    if (found && (version === undefined || versionOf(found.apiServer) === version)) return found;
  }
  const wanted = version ?? DEFAULT_VERSION;
  const cache = env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
  const prefix = path.join(cache, 'stagedoor', `kubernetes-${wanted}`);
  const cached = () => binariesIn([path.join(prefix, 'bin')]);
  if (!cached()) install(wanted, prefix, onPath);
  const found = cached();
  if (!found) throw new MissingBinaries(wanted, `${prefix} is incomplete and should be deleted`);
  return found;
}

function binariesIn(folders: string[]): Binaries | undefined {
  const [apiServer, etcd, kubectl] = ['kube-apiserver', 'etcd', 'kubectl'].map((name) =>
    which(name, folders),
  );
  return apiServer && etcd && kubectl ? { apiServer, etcd, kubectl } : undefined;
}

function which(name: string, folders: string[]): string | undefined {
  const files = folders.filter(Boolean).map((folder) => path.resolve(folder, name));
  return files.find((file) => fs.existsSync(file));
}

function versionOf(apiServer: string): string | undefined {
  return /v(\d+\.\d+\.\d+)/.exec(spawnSync(apiServer, ['--version'], { encoding: 'utf8' }).stdout)?.[1];
}

/** Installs beside `prefix` and renames, so that test files running at once never see half of it. */
function install(version: string, prefix: string, onPath: string[]): void {
  const installer = ['micromamba', 'mamba', 'conda'].map((name) => which(name, onPath)).find(Boolean);
  if (!installer) throw new MissingBinaries(version, 'none was found');
  process.stderr.write(`installing Kubernetes ${version} from conda-forge into ${prefix}\n`);
  fs.mkdirSync(path.dirname(prefix), { recursive: true });
  const draft = fs.mkdtempSync(`${prefix}.draft-`);
  const target = path.join(draft, 'env');
  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`, 'etcd'];
  const args = ['create', '-y', '-q', '-p', target, '--override-channels', '-c', 'conda-forge', ...packages];
  try {
    const { status, stderr } = spawnSync(installer, args, { encoding: 'utf8' });
    if (status !== 0) {
      throw new MissingBinaries(version, `${installer} failed (${stderr?.trim().split('\n').at(-1)})`);
    }
    fs.renameSync(target, prefix);
  } catch (error) {
    if (!fs.existsSync(prefix)) throw error; // Otherwise another test file got there first.
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}
