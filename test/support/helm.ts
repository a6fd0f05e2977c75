import { execFile } from 'node:child_process';
import path from 'node:path';
import { program } from './conda.ts';
import { environment, ROOT } from './stagedoor.ts';
import { temporaryFolder } from './tether.ts';

export const CHART = path.join(ROOT, 'charts/stagedoor');

const home = temporaryFolder().path;

/** Runs the real Helm, apart from the developer's own settings. `input` is for `--values -`. */
export function helm(args: string[], { kubeconfig = '/nonexistent', input = '' } = {}) {
  const folders = { HELM_CACHE_HOME: home, HELM_CONFIG_HOME: home, HELM_DATA_HOME: home, KUBECACHEDIR: home };
  const env = environment({ ...folders, KUBECONFIG: kubeconfig });
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(program('helm', 'kubernetes-helm'), args, { env }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}
