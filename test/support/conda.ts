// Programs that the tests and the benchmark need, kept in the user's cache folder.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export function which(name: string, folders: string[]): string | undefined {
  const files = folders.filter(Boolean).map((folder) => path.resolve(folder, name));
  return files.find((file) => fs.existsSync(file));
}

export function foldersOnPath(env = process.env): string[] {
  return (env.PATH ?? '').split(path.delimiter);
}

/** The bin folder of the environment `name`, which is installed from conda-forge the first time. */
export function condaEnvironment(name: string, packages: string[], env = process.env): string {
  const prefix = path.join(env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'stagedoor', name);
  if (!fs.existsSync(prefix)) install(prefix, packages, foldersOnPath(env));
  return path.join(prefix, 'bin');
}

/** Installs beside `prefix` and renames, so that test files running at once never see half of it. */
function install(prefix: string, packages: string[], onPath: string[]): void {
  const installer = ['micromamba', 'mamba', 'conda'].map((name) => which(name, onPath)).find(Boolean);
  if (!installer) throw new Error('there is no micromamba, mamba or conda to install with');
  process.stderr.write(`installing ${packages.join(' ')} from conda-forge into ${prefix}\n`);
  fs.mkdirSync(path.dirname(prefix), { recursive: true });
  const draft = fs.mkdtempSync(`${prefix}.draft-`);
  const target = path.join(draft, 'env');
  const args = ['create', '-y', '-q', '-p', target, '--override-channels', '-c', 'conda-forge', ...packages];
  try {
    const { status, stderr } = spawnSync(installer, args, { encoding: 'utf8' });
    if (status !== 0) throw new Error(`${installer} failed (${stderr?.trim().split('\n').at(-1)})`);
    fs.renameSync(target, prefix);
  } catch (error) {
    if (!fs.existsSync(prefix)) throw error; // Otherwise another test file got there first.
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

/** A program from PATH, or else from its conda-forge package. */
export function program(name: string, inPackage = name): string {
  return which(name, foldersOnPath()) ?? path.join(condaEnvironment(name, [inPackage]), name);
}
