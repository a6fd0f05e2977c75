import { execFile, spawnSync } from 'node:child_process';
import { BIN, environment } from './stagedoor.ts';

/** Node cannot make a terminal; util-linux's `script` can. */
export const HAS_TERMINAL = spawnSync('script', ['--version']).status === 0;

/** The arguments with which `script` runs the built command on a terminal, after the shell commands `first`. */
export function scriptArguments(args: string[], first = ''): string[] {
  const line = [process.execPath, BIN, ...args].map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
  return ['-qec', `${first}exec ${line}`, '/dev/null'];
}

/** All that the built command writes to a terminal. */
export function onTerminal(args: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
  const options = { env: environment({ TERM: 'xterm', ...env }) };
  return new Promise((resolve) =>
    execFile('script', scriptArguments(args), options, (_, stdout) => resolve(stdout)),
  );
}
