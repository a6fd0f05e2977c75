// How the webhook's replicas are kept on different nodes, so that losing one node blocks no write for long.
import { SELECTOR } from './pod.ts';
import { clusterHas, type InCluster } from './settings.ts';

const HOSTNAME = 'kubernetes.io/hostname';

/** Only a preference, so that no pod waits in a cluster with one real node, or during a drain. */
const ACROSS_NODES = { maxSkew: 1, topologyKey: HOSTNAME, whenUnsatisfiable: 'ScheduleAnyway' };

/** Counting an earlier rollout's pods would keep replicas together once they share a node. */
export function spreadConstraints(settings: InCluster): object[] {
  const given = settings.topologySpreadConstraints;
  const builtIn = given.some(({ topologyKey }) => topologyKey === HOSTNAME) ? [] : [ACROSS_NODES];
  const ownRollout = {
    labelSelector: SELECTOR,
    ...(clusterHas(settings, 'matchLabelKeys') && { matchLabelKeys: ['pod-template-hash'] }),
  };
  return [...builtIn, ...given].map((one) => ('labelSelector' in one ? one : { ...ownRollout, ...one }));
}

export function rollingUpdate(settings: InCluster): { maxUnavailable: number; maxSurge: number } {
  if (settings.replicas === 1) return { maxUnavailable: 0, maxSurge: 1 };
  // The scheduler does not count a pod that is stopping. If each old pod stops first, the last new one sees only its peers.
  if (!clusterHas(settings, 'matchLabelKeys')) return { maxUnavailable: 1, maxSurge: 0 };
  // A new pod cannot share its node's ports with an old one, so there may be no room for it until one has gone.
  return { maxUnavailable: settings.hostNetwork ? 1 : 0, maxSurge: 1 };
}

const SPREAD_KEY = 'stagedoor.internal/spread';

/** On every pod but those of release 0.2.0. */
export const SPREAD_LABEL = { [SPREAD_KEY]: 'true' };

const preferring = (labelSelector: object): object => ({
  preferredDuringSchedulingIgnoredDuringExecution: [
    { weight: 100, podAffinityTerm: { labelSelector, topologyKey: HOSTNAME } },
  ],
});

/** What the pods of release 0.2.0 have, unless the values gave another. */
export const RELEASED_ANTI_AFFINITY = preferring(SELECTOR);

/** That anti-affinity drives new pods off the old ones' node, and so onto one other. An equal affinity cancels it. */
export function cancellingAffinity({ affinity }: InCluster): object {
  const released = { ...SELECTOR, matchExpressions: [{ key: SPREAD_KEY, operator: 'DoesNotExist' }] };
  return affinity.podAntiAffinity ? {} : { podAffinity: preferring(released) };
}
