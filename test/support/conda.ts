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

/** A folder in the cache, which `make` creates the first time. */
export function cachedFolder(name: string, make: (folder: string) => void, env = process.env): string {
  const folder = path.join(env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'stagedoor', name);
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(path.dirname(folder), { recursive: true });
  // It is made beside its place and renamed, so that test files running at once never see half of it.
  const draft = fs.mkdtempSync(`${folder}.draft-`);
  try {
    make(path.join(draft, 'new'));
    fs.renameSync(path.join(draft, 'new'), folder);
  } catch (error) {
    if (!fs.existsSync(folder)) throw error; // Otherwise another test file got there first.
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/** The bin folder of the environment `name`, which is installed from conda-forge the first time. */
export function condaEnvironment(name: string, packages: string[], env = process.env): string {
  return path.join(
    cachedFolder(name, (prefix) => install(prefix, packages, foldersOnPath(env)), env),
    'bin',
  );
}

function install(prefix: string, packages: string[], onPath: string[]): void {
  const installer = ['micromamba', 'mamba', 'conda'].map((name) => which(name, onPath)).find(Boolean);
  if (!installer) throw new Error('there is no micromamba, mamba or conda to install with');
  process.stderr.write(`installing ${packages.join(' ')} from conda-forge\n`);
  const args = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages];
  const { status, stderr } = spawnSync(installer, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(`${installer} failed (${stderr?.trim().split('\n').at(-1)})`);
}

/** A program from PATH, or else from its conda-forge package. */
export function program(name: string, inPackage = name): string {
  return which(name, foldersOnPath()) ?? path.join(condaEnvironment(name, [inPackage]), name);
}
