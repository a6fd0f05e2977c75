// Which fields of an object are the operator's. All are, but for those named here.
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../core/record.ts';
import { at, listAt, recordAt } from '../../kubernetes/json.ts';
import { valueAt } from '../../kubernetes/schema/value.ts';
import { ISSUER_ANNOTATIONS } from '../../webhook/tls/names.ts';
import { OPERATOR } from '../inventory.ts';
import { FIELD_MANAGER, type LiveObject } from '../live/objects.ts';
import { bundleOf } from '../live/webhooks.ts';
import type { Manifest } from '../manifest.ts';
import { CHECKSUM_ANNOTATIONS } from '../workload.ts';

const BUNDLES = 'webhooks.clientConfig.caBundle';

/** What the API server allocates, or another controller rightly writes. */
const THEIRS: Record<string, string[]> = {
  Namespace: ['spec'],
  // From the token controller before Kubernetes 1.24, and from OpenShift's registry.
  ServiceAccount: ['secrets', 'imagePullSecrets'],
  Service: ['spec.clusterIP', 'spec.clusterIPs', 'spec.ipFamilies', 'spec.ipFamilyPolicy'],
  MutatingWebhookConfiguration: [BUNDLES],
  ValidatingWebhookConfiguration: [BUNDLES],
};

/** These annotations are removed when unwanted, since they belong to another --tls mode or to a removed file. */
const OUR_KEYS = [...Object.values(ISSUER_ANNOTATIONS), ...CHECKSUM_ANNOTATIONS];

/** `object` without status, other people's labels and annotations, or anything else that is not ours. */
export function ourPart(object: object, wanted: Manifest, live: LiveObject): unknown {
  const theirs = ['status', ...(THEIRS[wanted.kind] ?? []), ...(isAutoscaled(live) ? ['spec.replicas'] : [])];
  let part: unknown = object;
  for (const field of theirs) part = edit(part, field.split('.'), () => undefined);
  // The pods' metadata too, which is where `kubectl rollout restart` leaves its mark.
  for (const path of [['metadata'], ['spec', 'template', 'metadata']]) {
    part = edit(part, path, (metadata) => ourMetadata(metadata, at(wanted, ...path)));
  }
  return part;
}

/** What to apply. It names the version that was read, so that it fails if anyone has written since. */
export function toApply(wanted: Manifest, live: LiveObject): unknown {
  const object = { ...wanted, metadata: { ...wanted.metadata, ...versionOf(live) } };
  return isAutoscaled(live) ? edit(object, ['spec', 'replicas'], () => undefined) : object;
}

/**
 * Makes a merge patch safe to send. It names the version that was read, and leaves the owners to the apply.
 * A merge patch replaces the whole list of webhooks, so each webhook keeps its live caBundle.
 */
export function toPatch(patch: unknown, live: LiveObject): unknown {
  const versioned = edit(patch, ['metadata'], (metadata) => ({
    ...recordAt(metadata),
    ...versionOf(live),
    ownerReferences: undefined,
  }));
  const withBundle = (webhook: unknown): unknown =>
    edit(webhook, ['clientConfig', 'caBundle'], () => bundleOf(live, valueAt(webhook, 'name')));
  return edit(versioned, ['webhooks'], (list) => (Array.isArray(list) ? list.map(withBundle) : list));
}

/** The other field managers from which a write of ours took something. */
export function overruled(before: LiveObject, after: LiveObject): string[] {
  const kept = after.metadata.managedFields;
  const losers = before.metadata.managedFields.filter(
    (one) => !kept.some((other) => isDeepStrictEqual(one, other)),
  );
  return [...new Set(losers.map(({ manager }) => manager))].filter((manager) => manager !== FIELD_MANAGER);
}

/** Whether a HorizontalPodAutoscaler set the replicas, and so would undo a repair. One never scales to zero. */
export function isAutoscaled(live: LiveObject): boolean {
  return (
    valueAt(live.spec, 'replicas') !== 0 &&
    live.metadata.managedFields.some(
      ({ manager, subresource }) => manager === 'kube-controller-manager' && subresource === 'scale',
    )
  );
}

function versionOf({ metadata: { uid, resourceVersion } }: LiveObject): object {
  return { uid, resourceVersion };
}

function ourMetadata(metadata: unknown, wanted: unknown): object {
  const ours = (map: string): object => {
    const keys = [...Object.keys(recordAt(wanted, map)), ...OUR_KEYS];
    return Object.fromEntries(Object.entries(recordAt(metadata, map)).filter(([key]) => keys.includes(key)));
  };
  const isOperator = (owner: unknown): boolean => valueAt(owner, 'name') === OPERATOR.clusterRole.name;
  const ownerReferences = listAt(metadata, 'ownerReferences').filter(isOperator);
  return { labels: ours('labels'), annotations: ours('annotations'), ownerReferences };
}

/** A copy in which `change` has replaced what lies at `path`, in every item of a list on the way. */
function edit(value: unknown, path: string[], change: (old: unknown) => unknown): unknown {
  const [step, ...rest] = path;
  if (step === undefined) return change(value);
  if (Array.isArray(value)) return value.map((item) => edit(item, path, change));
  if (!isRecord(value)) return value;
  const { [step]: old, ...others } = value;
  const changed = edit(old, rest, change);
  return changed === undefined ? others : { ...others, [step]: changed };
}
