// The webhook's Deployment, and the ConfigMaps that it mounts. charts/stagedoor/templates has the same for Helm.
import { createHash } from 'node:crypto';
import { SECRET_NAMES } from '../webhook/tls/names.ts';
import { type Entry, WEBHOOK } from './inventory.ts';
import { header, type Manifest, nonEmpty, type WithSpec } from './manifest.ts';
import { commonContainer, commonPod, containerPorts, nodeAffinityOf, SELECTOR } from './pod.ts';
import type { InCluster } from './settings.ts';
import { cancellingAffinity, rollingUpdate, SPREAD_LABEL, spreadConstraints } from './spread.ts';
import { DEFAULT_VALUES, type Values } from './values.ts';

/** Each volume of ours is mounted here, under its own name. */
const MOUNTS = '/etc/stagedoor';

/** Time for a pod's removal from the Service to reach every API server. */
const SHUTDOWN_DELAY_SECONDS = 10;
/** The delay, then up to 10 s for the requests in flight, and as much again to spare. */
const GRACE_SECONDS = 30;

/** A value that reaches `serve` as a file. `flag` is also the name of its volume. */
interface MountedFile {
  value: 'policy' | 'clientCa';
  entry: Entry;
  flag: string;
  file: string;
}

const FILES: MountedFile[] = [
  { value: 'policy', entry: WEBHOOK.policy, flag: 'policy', file: 'policy.yaml' },
  { value: 'clientCa', entry: WEBHOOK.clientCa, flag: 'client-ca', file: 'ca.crt' },
];

/** A file is read once, at start-up, so a change to it has to change the pods. */
const checksumAnnotation = ({ flag }: MountedFile): string => `stagedoor.internal/${flag}-sha256`;
export const CHECKSUM_ANNOTATIONS = FILES.map(checksumAnnotation);

function filesOf(settings: InCluster): (MountedFile & { text: string })[] {
  return FILES.flatMap((file) => {
    const text = settings[file.value];
    return text === undefined ? [] : [{ ...file, text }];
  });
}

export function configMaps(settings: InCluster): Manifest[] {
  return filesOf(settings).map(({ entry, file, text }) => ({
    ...header(entry, settings.namespace),
    data: { [file]: text },
  }));
}

export function deployment(settings: InCluster): WithSpec {
  const { namespace, replicas, podLabels, podAnnotations } = settings;
  const annotations = { ...podAnnotations };
  for (const file of filesOf(settings))
    annotations[checksumAnnotation(file)] = createHash('sha256').update(file.text).digest('hex');
  return {
    ...header(WEBHOOK.deployment, namespace),
    spec: {
      replicas,
      selector: SELECTOR,
      strategy: { type: 'RollingUpdate', rollingUpdate: rollingUpdate(settings) },
      template: {
        metadata: {
          labels: { ...podLabels, ...SPREAD_LABEL, ...SELECTOR.matchLabels },
          ...nonEmpty({ annotations }),
        },
        spec: pod(settings),
      },
    },
  };
}

function pod(settings: InCluster): object {
  const { tls, hostNetwork, affinity, extraVolumes } = settings;
  const volumes = [
    ...(tls === 'self-managed' ? [] : [{ name: 'tls', secret: { secretName: SECRET_NAMES[tls] } }]),
    ...filesOf(settings).map(({ flag, entry }) => ({ name: flag, configMap: { name: entry.name } })),
  ];
  return {
    serviceAccountName: WEBHOOK.account.name,
    containers: [container(settings, volumes)],
    ...nonEmpty({ volumes: [...volumes, ...extraVolumes] }),
    ...(hostNetwork && { hostNetwork, dnsPolicy: 'ClusterFirstWithHostNet' }),
    affinity: nonEmpty({
      ...cancellingAffinity(settings),
      ...affinity,
      nodeAffinity: nodeAffinityOf(settings),
    }),
    topologySpreadConstraints: spreadConstraints(settings),
    terminationGracePeriodSeconds: GRACE_SECONDS,
    ...commonPod(settings),
  };
}

function container(settings: InCluster, volumes: { name: string }[]): object {
  const { port, probePort, resources, extraEnv, extraVolumeMounts } = settings;
  const mounts = volumes.map(({ name }) => ({ name, mountPath: `${MOUNTS}/${name}`, readOnly: true }));
  return {
    name: 'webhook',
    ...commonContainer(settings),
    args: argumentsOf(settings),
    ports: containerPorts({ https: port, probes: probePort }),
    ...nonEmpty({ resources, env: extraEnv, volumeMounts: [...mounts, ...extraVolumeMounts] }),
  };
}

function argumentsOf(settings: InCluster): string[] {
  const { tls, namespace, warnOnly, extraArgs } = settings;
  return [
    'serve',
    '--host=::',
    `--tls=${tls}`,
    tls === 'self-managed' ? `--namespace=${namespace}` : `--cert-dir=${MOUNTS}/tls`,
    '--cluster',
    `--shutdown-delay=${SHUTDOWN_DELAY_SECONDS}`,
    ...filesOf(settings).map(({ flag, file }) => `--${flag}=${MOUNTS}/${flag}/${file}`),
    ...(warnOnly ? ['--warn-only'] : []),
    ...flagsFor(settings, ['port', 'probePort', 'logLevel', 'kwokVersion', 'tlsMinVersion']),
    ...flagsFor(settings, tls === 'self-managed' ? ['leafLifetime', 'caLifetime', 'caOverlap'] : []),
    ...extraArgs,
  ];
}

type ScalarKey = {
  [Key in keyof Values]-?: Values[Key] extends string | number | undefined ? Key : never;
}[keyof Values];

/** These values are named after their flags. One that is left at its default is not passed. */
function flagsFor(settings: InCluster, keys: ScalarKey[]): string[] {
  return keys
    .filter((key) => settings[key] !== DEFAULT_VALUES[key])
    .map((key) => `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}=${String(settings[key])}`);
}
