import { kinds } from '../kinds/index.ts';
import type { Kind } from '../kinds/kind.ts';
import { WEBHOOK } from './inventory.ts';
import { injectionAnnotations } from './issuers.ts';
import {
  type ClientConfig,
  header,
  type Manifest,
  type V1MatchCondition,
  type V1MutatingWebhook,
  type V1ValidatingWebhook,
} from './manifest.ts';
import { type AdmissionSettings, type AtUrl, clusterHas, type InCluster } from './settings.ts';

export const SERVICE_PORT = 443;

/** While we hang, a write waits out the timeout in each phase. Where it is admitted anyway, waiting gains less. */
const FAILING_OPEN_SECONDS = 3;

/** Argo CD applies this wave only once the rest, in wave 0, is healthy. */
const LAST_WAVE = { 'argocd.argoproj.io/sync-wave': '1' };

/** AKS would otherwise add a `namespaceSelector` to every webhook, and fight whoever removes it. */
const NO_AKS_SELECTOR = { 'admissions.enforcer/disabled': 'true' };

export interface Configuration extends Manifest {
  webhooks: V1MutatingWebhook[];
}

export function isConfiguration(object: Manifest): object is Configuration {
  return 'webhooks' in object;
}

/** The mutating and the validating configuration, each with one webhook for each kind. */
export function configurations(settings: InCluster | AtUrl): Configuration[] {
  const annotations = {
    ...LAST_WAVE,
    ...NO_AKS_SELECTOR,
    ...('tls' in settings && injectionAnnotations(settings)),
  };
  const webhooksAt = (path: string): V1ValidatingWebhook[] =>
    kinds.map((kind) => webhook(kind, clientConfig(settings, path), settings));
  return [
    {
      ...header(WEBHOOK.mutating, undefined, annotations),
      // Another mutator may add, after our turn, something that wants a default.
      webhooks: webhooksAt('/mutate').map((one) => ({ ...one, reinvocationPolicy: 'IfNeeded' })),
    },
    { ...header(WEBHOOK.validating, undefined, annotations), webhooks: webhooksAt('/validate') },
  ];
}

export function webhookNameOf({ kind }: Kind): string {
  return `${kind.toLowerCase()}.stagedoor.internal`;
}

/** A Service's `caBundle` is left to the issuer: a placeholder would fight it at every apply. */
function clientConfig(settings: InCluster | AtUrl, path: string): ClientConfig {
  return 'url' in settings
    ? { url: settings.url + path, caBundle: Buffer.from(settings.authority).toString('base64') }
    : { service: { namespace: settings.namespace, name: WEBHOOK.service.name, port: SERVICE_PORT, path } };
}

function webhook(kind: Kind, client: ClientConfig, settings: AdmissionSettings): V1ValidatingWebhook {
  const failsOpen = kind.failsOpen === true || settings.warnOnly || settings.failurePolicy === 'ignore';
  return {
    name: webhookNameOf(kind),
    clientConfig: client,
    rules: [
      {
        apiGroups: [kind.group],
        apiVersions: [kind.version],
        resources: [kind.resource, ...(kind.judgesStatus ? [`${kind.resource}/status`] : [])],
        operations: ['CREATE', 'UPDATE'],
        scope: kind.namespaced ? 'Namespaced' : 'Cluster',
      },
    ],
    ...(clusterHas(settings, 'matchConditions') && {
      matchConditions: [kind.sendOnlyIf ?? changesMoreThanMetadata(kind)],
    }),
    matchPolicy: 'Equivalent',
    failurePolicy: failsOpen ? 'Ignore' : 'Fail',
    timeoutSeconds: Math.min(settings.timeoutSeconds, kind.failsOpen ? FAILING_OPEN_SECONDS : Infinity),
    sideEffects: 'None',
    admissionReviewVersions: ['v1'],
  };
}

/** So that a finalizer can be removed while we are down. It avoids CEL's `.?`, to need no more than `has`. */
function changesMoreThanMetadata({ specFields, judgesStatus }: Kind): V1MatchCondition {
  const changes = [...specFields, ...(judgesStatus ? ['status'] : [])].map((field) => {
    const [now, before] = [`object.${field}`, `oldObject.${field}`];
    return `(has(${now}) ? !has(${before}) || ${now} != ${before} : has(${before}))`;
  });
  return { name: 'changes-more-than-metadata', expression: ['oldObject == null', ...changes].join(' || ') };
}
