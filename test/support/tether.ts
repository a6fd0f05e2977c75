// Processes and folders that cannot outlive this process, even if it is killed: beside each waits a
// shell, reading from a pipe that only we hold, and it cleans up when the pipe closes.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Readable } from 'node:stream';

export interface Tethered {
  /** The end of what it has printed. */
  output(): string;
  stderr: Readable;
  isRunning(): boolean;
  kill(): Promise<void>;
}

const KEPT_OUTPUT = 8_000;

export function spawnTethered(command: string, args: string[], env: NodeJS.ProcessEnv = {}): Tethered {
  // `detached` gives the two a process group of their own, which is what `kill 0` ends.
  const script = 'exec 3<&0; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';
  const child = spawn('/bin/sh', ['-c', script, 'sh', command, ...args], {
    detached: true,
    env: { ...process.env, ...env },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => (output = (output + chunk).slice(-KEPT_OUTPUT)));
  }
  const closed = new Promise<void>((resolve) => child.once('close', () => resolve()));
  return {
    output: () => output,
    stderr: child.stderr,
    isRunning: () => child.exitCode === null && child.signalCode === null,
    kill() {
      child.kill('SIGKILL');
      return closed;
    },
  };
}

export interface TemporaryFolder {
  path: string;
  remove(): void;
}

export function temporaryFolder(): TemporaryFolder {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'stagedoor-'));
  // The pause lets tethered processes die first, so that none writes into the folder again.
  const janitor = spawn('/bin/sh', ['-c', 'read _; sleep 1; rm -rf -- "$1"', 'sh', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  janitor.unref();
  return {
    path: folder,
    remove() {
      fs.rmSync(folder, { recursive: true, force: true });
      janitor.kill();
    },
  };
}
