// What stands behind the webhook configurations: pods, or a server at a URL.
import type { X509Certificate } from 'node:crypto';
import * as z from 'zod';
import { unlessForbidden } from '../../cluster/errors.ts';
import { REVIEWS, subjectOf } from '../../cluster/facts/access-review.ts';
import { collectionOf } from '../../cluster/paths.ts';
import { messageOf, printable } from '../../core/wording.ts';
import { stage } from '../../kinds/stage/index.ts';
import type { Permission } from '../../kubernetes/permission.ts';
import { readHost } from '../../webhook/tls/hosts.ts';
import { serviceDnsNames, TLS_MODES, type TlsMode } from '../../webhook/tls/names.ts';
import { WEBHOOK } from '../inventory.ts';
import type { Limits } from '../limits.ts';
import { type Container, podOf, rolloutOf } from '../live/deployment.ts';
import { type InstallContext, read, titleOf } from '../live/objects.ts';
import { chainAt, chainInSecret } from './certificate.ts';
import { podTroubles } from './pods.ts';

interface PodSettings {
  image: string;
  tls: TlsMode | undefined;
  hasPolicy: boolean;
  warnOnly: boolean;
  limits: Limits;
}

export interface Backend {
  description: string;
  /** Absent for a server at a URL, and where there is no Deployment. */
  pods?: PodSettings | undefined;
  /** The name that the API server expects in the certificate. */
  host: string;
  /** Empty if it cannot be seen from here. */
  chain: X509Certificate[];
  /** Why it may not answer. */
  causes: string[];
  /** Why it cannot do its work, even if it answers. */
  defects: string[];
  /** What to do about a bad certificate or bundle. */
  remedy: string;
}

const NEEDED = [
  { verb: 'create', of: REVIEWS, job: 'check the authors of hooks and Stages' },
  { verb: 'list', of: stage, job: 'compare a new Stage with the others' },
];

const accessReview = z.object({ status: z.object({ allowed: z.boolean() }) });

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
  const [rollout, pods] = [live && rolloutOf(live), live && settingsOf(podOf(live).container)];
  const mode = pods?.tls;
  const progress = rollout?.progress ?? `there is no ${titleOf(WEBHOOK.deployment)}`;
  const causes = [
    ...(service ? [] : [`there is no ${titleOf(WEBHOOK.service)} in namespace ${namespace}`]),
    ...(rollout?.isAvailable ? [] : [`no ready pod: ${progress}`, ...(await podTroubles(context))]),
  ];
  const [host = ''] = serviceDnsNames(namespace);
  return {
    description: [`in namespace ${namespace}`, ...(mode ? [`--tls ${mode}`] : []), progress].join(', '),
    pods,
    host,
    chain: mode ? await chainInSecret(context, mode) : [],
    causes,
    defects: live ? await missingPermissions(context) : [],
    remedy: mode ? REMEDIES[mode](namespace) : 'install again',
  };
}

export async function backendAt(url: URL): Promise<Backend> {
  const origin = printable(url.origin, 200);
  const remedy = `run "stagedoor certs", and apply "stagedoor manifests --url ${origin}" again`;
  const known = { description: `at ${origin}`, defects: [], host: readHost(url.hostname), remedy };
  try {
    return { ...known, chain: await chainAt(url), causes: [] };
  } catch (error) {
    const cause = `nothing answers at ${origin} from here either (${messageOf(error) || 'connection refused'}); is "stagedoor serve" running?`;
    return { ...known, chain: [], causes: [cause] };
  }
}

function settingsOf({ image, args, env = [], resources }: Container): PodSettings {
  const variable = (key: string): string => env.find(({ name }) => name === `STAGEDOOR_${key}`)?.value ?? '';
  return {
    image: printable(image, 200),
    tls: TLS_MODES.find((mode) => args.includes(`--tls=${mode}`)),
    hasPolicy: args.some((arg) => arg.startsWith('--policy')) || variable('POLICY') !== '',
    warnOnly: args.includes('--warn-only') || /^(true|1|yes|on)$/i.test(variable('WARN_ONLY')),
    limits: resources.limits ?? {},
  };
}

/** The probes need not show this: not every caller may write a hook, and not every write needs an access review. */
async function missingPermissions(context: InstallContext): Promise<string[]> {
  const held = await Promise.all(
    NEEDED.map(({ verb, of: { group, resource } }) => mayHold(context, { verb, group, resource })),
  );
  const cause = `${titleOf(WEBHOOK.clusterBinding)} or its ClusterRole is missing, out of date or edited`;
  return NEEDED.filter((_, index) => !held[index]).map(
    ({ verb, of, job }) =>
      `the webhook may not ${verb} ${of.resource}, so it cannot ${job}: ${cause}; install again`,
  );
}

/** True also if the caller may not ask. */
async function mayHold(
  { cluster, namespace, signal }: InstallContext,
  permission: Permission,
): Promise<boolean> {
  const spec = { ...subjectOf({ namespace, name: WEBHOOK.account.name }), resourceAttributes: permission };
  const answer = await cluster.create(collectionOf(REVIEWS), { spec }, { signal }).catch(unlessForbidden);
  return answer === undefined || accessReview.parse(answer).status.allowed;
}
