// Whole installations, in the order in which to apply them: the webhook configurations come last.
import { ourCrds } from './crds.ts';
import { namespaceEntry, WEBHOOK } from './inventory.ts';
import { certManagerObjects } from './issuers.ts';
import { header, type Manifest } from './manifest.ts';
import { accountWith, webhookPermissions } from './rbac.ts';
import type { AtUrl, InCluster } from './settings.ts';
import { configurations } from './webhooks.ts';
import { deployment, disruptionBudget, policyMap, service } from './workload.ts';

export function inCluster(settings: InCluster): Manifest[] {
  const { namespace, tls, policy, crds } = settings;
  return [
    header(namespaceEntry(namespace)),
    ...(crds ? ourCrds() : []),
    ...accountWith(webhookPermissions(tls), WEBHOOK, namespace),
    ...(policy === undefined ? [] : [policyMap(policy, namespace)]),
    ...(tls === 'cert-manager' ? certManagerObjects(namespace) : []),
    service(settings),
    deployment(settings),
    disruptionBudget(settings),
    ...configurations(settings),
  ];
}

export function atUrl(settings: AtUrl): Manifest[] {
  return [...(settings.crds ? ourCrds() : []), ...configurations(settings)];
}
