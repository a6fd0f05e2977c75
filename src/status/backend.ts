// What stands behind the webhook configurations: pods, or a server at a URL.
import type { X509Certificate } from 'node:crypto';
import * as z from 'zod';
import { WEBHOOK } from '../install/inventory.ts';
import { rolloutOf } from '../install/live/deployment.ts';
import { type InstallContext, type LiveObject, read, titleOf } from '../install/live/objects.ts';
import { messageOf } from '../text/phrases.ts';
import { printable } from '../text/printable.ts';
import { readHost } from '../tls/hosts.ts';
import { serviceDnsNames, TLS_MODES, type TlsMode } from '../tls/names.ts';
import { chainAt, chainInSecret } from './certificate.ts';
import { podTroubles } from './pods.ts';

export interface Backend {
  description: string;
  /** Whether there is any trace of it. */
  isInstalled: boolean;
  /** The name that the API server expects in the certificate. */
  host: string;
  /** Empty if it cannot be seen from here. */
  chain: X509Certificate[];
  causes: string[];
  /** What to do about a bad certificate or bundle. */
  remedy: string;
}

const containers = z.array(z.object({ args: z.array(z.string()).default([]) }));
const deployment = z.object({ spec: z.object({ template: z.object({ spec: z.object({ containers }) }) }) });

const REMEDIES: Record<TlsMode, (namespace: string) => string> = {
  'self-managed': (namespace) =>
    `the pods see to that, so read "kubectl -n ${namespace} logs deployment/${WEBHOOK.deployment.name}"`,
  'service-ca': () => "check OpenShift's service CA operator",
  'cert-manager': () => 'check cert-manager and its CA injector',
};

export async function backendInCluster(context: InstallContext): Promise<Backend> {
  const { namespace } = context;
  const [service, live] = await Promise.all([
    read(context, WEBHOOK.service),
    read(context, WEBHOOK.deployment),
  ]);
  const [rollout, mode] = [live && rolloutOf(live), live && modeOf(live)];
  const pods = rollout?.progress ?? `there is no ${titleOf(WEBHOOK.deployment)}`;
  const causes = [
    ...(service ? [] : [`there is no ${titleOf(WEBHOOK.service)} in namespace ${namespace}`]),
    ...(rollout?.isAvailable ? [] : [`no ready pod: ${pods}`, ...(await podTroubles(context))]),
  ];
  const [host = ''] = serviceDnsNames(namespace);
  return {
    description: [`in namespace ${namespace}`, ...(mode ? [`--tls ${mode}`] : []), pods].join(', '),
    isInstalled: live !== undefined,
    host,
    chain: mode ? await chainInSecret(context, mode) : [],
    causes,
    remedy: mode ? REMEDIES[mode](namespace) : 'install again',
  };
}

export async function backendAt(url: URL): Promise<Backend> {
  const origin = printable(url.origin, 200);
  const remedy = `run "stagedoor certs", and apply "stagedoor manifests --url ${origin}" again`;
  const known = { description: `at ${origin}`, isInstalled: true, host: readHost(url.hostname), remedy };
  try {
    return { ...known, chain: await chainAt(url), causes: [] };
  } catch (error) {
    const cause = `nothing answers at ${origin} from here either (${messageOf(error) || 'connection refused'}); is "stagedoor serve" running?`;
    return { ...known, chain: [], causes: [cause] };
  }
}

function modeOf(live: LiveObject): TlsMode | undefined {
  const args = deployment.parse(live).spec.template.spec.containers.flatMap((container) => container.args);
  return TLS_MODES.find((mode) => args.includes(`--tls=${mode}`));
}
