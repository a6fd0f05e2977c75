import * as z from 'zod';
import type { Cluster } from '../../../cluster/cluster.ts';
import type { ObjectRef } from '../../../cluster/paths.ts';
import type { CallOptions } from '../../../cluster/transport.ts';
import { ISSUER_ANNOTATIONS, WEBHOOK_NAME } from '../names.ts';

export const CONFIGURATIONS: ObjectRef[] = ['mutating', 'validating'].map((type) => ({
  apiVersion: 'admissionregistration.k8s.io/v1',
  resource: `${type}webhookconfigurations`,
  name: WEBHOOK_NAME,
}));

/** With one of these, the installation has moved to another issuer, whose injector we must not fight. */
const INJECTOR_ANNOTATIONS = [ISSUER_ANNOTATIONS.serviceCaBundle, ISSUER_ANNOTATIONS.certManagerBundle];

/** Not the manager that applies the rest of a configuration, so that applying it leaves the bundle alone. */
const FIELD_MANAGER = 'stagedoor-certificates';

export const clientConfig = z.object({
  url: z.string().optional(),
  service: z.object({ namespace: z.string(), name: z.string() }).optional(),
  caBundle: z.string().optional(),
});

const configuration = z.object({
  metadata: z.object({
    resourceVersion: z.string(),
    annotations: z.record(z.string(), z.string()).default({}),
  }),
  webhooks: z.array(z.object({ clientConfig })).default([]),
});

/** The webhooks of one configuration that call our Service, as they stood at `resourceVersion`. */
export interface OurWebhooks {
  ref: ObjectRef;
  resourceVersion: string;
  webhooks: { index: number; caBundle: string | undefined }[];
}

/** Gives undefined if the configuration is not there, or its bundles are not ours to write. */
export async function readWebhooks(
  cluster: Cluster,
  ref: ObjectRef,
  namespace: string,
  options: CallOptions,
): Promise<OurWebhooks | undefined> {
  const found = configuration.optional().parse(await cluster.get(ref, options));
  if (!found || INJECTOR_ANNOTATIONS.some((name) => name in found.metadata.annotations)) return undefined;
  const webhooks = found.webhooks.flatMap(({ clientConfig: { service, caBundle } }, index) =>
    service?.name === WEBHOOK_NAME && service.namespace === namespace ? [{ index, caBundle }] : [],
  );
  return { ref, resourceVersion: found.metadata.resourceVersion, webhooks };
}

/** Says whether it had to write. It fails with 409 if the configuration has changed since it was read. */
export async function writeBundle(
  cluster: Cluster,
  { ref, resourceVersion, webhooks }: OurWebhooks,
  bundle: string,
  options: CallOptions,
): Promise<boolean> {
  const repairs = webhooks
    .filter(({ caBundle }) => caBundle !== bundle)
    .map(({ index }) => ({ op: 'add', path: `/webhooks/${index}/clientConfig/caBundle`, value: bundle }));
  if (repairs.length === 0) return false;
  const precondition = { op: 'replace', path: '/metadata/resourceVersion', value: resourceVersion };
  await cluster.patch(ref, 'json', [precondition, ...repairs], { ...options, fieldManager: FIELD_MANAGER });
  return true;
}
