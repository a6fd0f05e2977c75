// Installs what `stagedoor manifests --image` prints, and stands in for the kubelet for its Deployment.
import type { ApiServer } from './api-server.ts';
import { manifests, mustApply, objectsIn } from './manifests.ts';
import { serve } from './stagedoor.ts';

export const CONFIGURATIONS = ['mutating', 'validating'].map(
  (type) => `/apis/admissionregistration.k8s.io/v1/${type}webhookconfigurations/stagedoor`,
);

interface PodOptions {
  /** After the Deployment's own. */
  args?: string[];
  /** Stands in for the mounted Secret. */
  certDir?: string;
  /** How this pod reaches the API server. */
  apiUrl?: string;
}

export type Installation = Awaited<ReturnType<typeof install>>;

export async function install(server: ApiServer, tls: string, namespace: string) {
  const objects = objectsIn(
    await manifests('--image=stagedoor:test', `--tls=${tls}`, `--namespace=${namespace}`),
  );
  const find = (kind: string) => objects.find((object) => object.kind === kind);
  const pod = find('Deployment').spec.template.spec;

  async function apply(...flags: string[]) {
    // cert-manager is stubbed, so its kinds are not served.
    const items = objects.filter(({ apiVersion }) => !apiVersion.startsWith('cert-manager.io/'));
    await mustApply(server, { apiVersion: 'v1', kind: 'List', items }, ...flags);
  }

  /** Runs the container's own arguments and environment, with its ServiceAccount's token. */
  async function startPod({ args = [], certDir = '/nonexistent', apiUrl }: PodOptions = {}) {
    const [
      {
        args: [command, ...ownArgs],
        env: ownEnv = [],
      },
    ] = pod.containers;
    if (command !== 'serve') throw new Error(`the Deployment runs ${command}`);
    const env = Object.fromEntries(
      ownEnv.map(({ name, value, valueFrom }) => [
        name,
        valueFrom?.fieldRef?.fieldPath === 'metadata.namespace' ? namespace : value,
      ]),
    );
    env.KUBECONFIG = await server.kubeconfigForServiceAccount(namespace, pod.serviceAccountName, apiUrl);
    return serve({ args: [...ownArgs, ...args], env, certDir });
  }

  /** The `caBundle` of every webhook, in PEM. */
  async function bundles(): Promise<string[]> {
    const configurations = await Promise.all(CONFIGURATIONS.map((path) => server.must('GET', path)));
    return configurations.flatMap(({ webhooks }) =>
      webhooks.map(({ clientConfig }) => atob(clientConfig.caBundle ?? '')),
    );
  }

  await apply();
  return { objects, find, pod, apply, startPod, bundles };
}
