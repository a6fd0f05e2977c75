import { execFile } from 'node:child_process';
import path from 'node:path';

export interface KubectlOptions {
  /** Standard input, for `-f -`. Anything but text is sent as JSON. */
  input?: string | object;
  /** Who to act as; the admin by default. */
  kubeconfig?: string;
}

export interface KubectlResult {
  status: number;
  stdout: string;
  stderr: string;
}

/** Runs kubectl, with its cache beside the kubeconfig. A failure is a result, not an exception. */
export function runKubectl(
  binary: string,
  args: string[],
  { input = '', kubeconfig }: KubectlOptions & { kubeconfig: string },
): Promise<KubectlResult> {
  const cache = path.join(path.dirname(kubeconfig), 'kubectl-cache');
  const all = [`--kubeconfig=${kubeconfig}`, `--cache-dir=${cache}`, ...args];
  return new Promise((resolve) => {
    const child = execFile(binary, all, { maxBuffer: 2 ** 28 }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode ?? 1, stdout, stderr }),
    );
    // kubectl may exit without reading its input.
    child.stdin?.on('error', () => {}).end(typeof input === 'string' ? input : JSON.stringify(input));
  });
}
