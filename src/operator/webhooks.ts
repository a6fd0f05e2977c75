// Reads a stored webhook configuration.
import * as z from 'zod';
import { WEBHOOK } from '../install/inventory.ts';
import type { Stored } from './stored.ts';

const webhook = z.looseObject({
  name: z.string(),
  failurePolicy: z.string().optional(),
  clientConfig: z.object({
    url: z.string().optional(),
    service: z.object({ namespace: z.string(), name: z.string() }).optional(),
    caBundle: z.string().optional(),
  }),
});
export type StoredWebhook = z.infer<typeof webhook>;

const configuration = z.object({ webhooks: z.array(webhook).default([]) });

export function webhooksOf(live: Stored | undefined): StoredWebhook[] {
  return live ? configuration.parse(live).webhooks : [];
}

/** By name, since someone may have reordered the list. */
export function bundleOf(live: Stored | undefined, name: unknown): string | undefined {
  return webhooksOf(live).find((one) => one.name === name)?.clientConfig.caBundle;
}

/** The namespace in which the configuration calls our Service, if it does. */
export function namespaceCalledBy(live: Stored | undefined): string | undefined {
  const services = webhooksOf(live).map(({ clientConfig }) => clientConfig.service);
  return services.find((service) => service?.name === WEBHOOK.service.name)?.namespace;
}
