// Whole installations, in the order in which to apply them: the webhook configurations come last.
import alerts from './alerts.json' with { type: 'json' };
import { ourCrds } from './crds.ts';
import { namespaceEntry, WEBHOOK } from './inventory.ts';
import { certManagerObjects, servingAnnotations } from './issuers.ts';
import { header, type Manifest, nonEmpty, withMetadata, type WithSpec } from './manifest.ts';
import { HTTPS_PORT_NAME, PROBE_PORT_NAME, SELECTOR } from './pod.ts';
import { accountWith, aggregatedRoles, webhookPermissions } from './rbac.ts';
import { type AtUrl, clusterHas, type InCluster } from './settings.ts';
import { configurations, SERVICE_PORT } from './webhooks.ts';
import { configMaps, deployment } from './workload.ts';

export function inCluster(settings: InCluster): Manifest[] {
  const { namespace, tls, crds } = settings;
  const own = [
    ...accountWith(webhookPermissions(tls), WEBHOOK, namespace),
    ...(settings.aggregatedRoles ? aggregatedRoles() : []),
    ...configMaps(settings),
    ...(tls === 'cert-manager' ? certManagerObjects(settings) : []),
    service(settings),
    deployment(settings),
    ...(settings.podDisruptionBudget.enabled ? [disruptionBudget(settings)] : []),
    ...(settings.networkPolicy.enabled ? [networkPolicy(settings)] : []),
    ...monitoring(settings),
    ...configurations(settings),
  ];
  return [
    header(namespaceEntry(namespace)),
    ...(crds ? ourCrds() : []),
    ...withCommonMetadata(own, settings),
  ];
}

export function atUrl(settings: AtUrl): Manifest[] {
  return [...(settings.crds ? ourCrds() : []), ...configurations(settings)];
}

export function withCommonMetadata(
  objects: Manifest[],
  { commonLabels, commonAnnotations }: InCluster,
): Manifest[] {
  return objects.map((object) => withMetadata(object, commonLabels, commonAnnotations));
}

function service(settings: InCluster): WithSpec {
  return {
    ...header(WEBHOOK.service, settings.namespace, servingAnnotations(settings)),
    spec: {
      selector: SELECTOR.matchLabels,
      ports: [{ name: HTTPS_PORT_NAME, port: SERVICE_PORT, targetPort: HTTPS_PORT_NAME, protocol: 'TCP' }],
    },
  };
}

/** By default, never the reason why a node cannot be drained: not with one replica, nor with pods that crash. */
function disruptionBudget(settings: InCluster): WithSpec {
  const { maxUnavailable, minAvailable } = settings.podDisruptionBudget;
  return {
    ...header(WEBHOOK.budget, settings.namespace),
    spec: {
      selector: SELECTOR,
      ...(minAvailable === undefined ? { maxUnavailable } : { minAvailable }),
      ...(clusterHas(settings, 'unhealthyPodEviction') && { unhealthyPodEvictionPolicy: 'AlwaysAllow' }),
    },
  };
}

/** The ports go by name, so that it fits old and new pods alike while `port` is being changed. */
function networkPolicy({ namespace, networkPolicy: { from } }: InCluster): WithSpec {
  const to = (port: string): object => ({ ports: [{ port, protocol: 'TCP' }] });
  return {
    ...header(WEBHOOK.networkPolicy, namespace),
    spec: {
      podSelector: SELECTOR,
      policyTypes: ['Ingress'],
      ingress: [{ ...to(HTTPS_PORT_NAME), ...nonEmpty({ from }) }, to(PROBE_PORT_NAME)],
    },
  };
}

function monitoring({ namespace, podMonitor, prometheusRule }: InCluster): WithSpec[] {
  const scrape = { selector: SELECTOR, podMetricsEndpoints: [{ port: PROBE_PORT_NAME, path: '/metrics' }] };
  return [
    { ...podMonitor, entry: WEBHOOK.podMonitor, spec: scrape },
    { ...prometheusRule, entry: WEBHOOK.prometheusRule, spec: alerts },
  ]
    .filter(({ enabled }) => enabled)
    .map(({ entry, labels, spec }) => ({ ...withMetadata(header(entry, namespace), labels), spec }));
}
