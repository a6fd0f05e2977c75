// Reads a live webhook configuration.
import * as z from 'zod';
import { clientConfig } from '../../webhook/tls/self-managed/configurations.ts';
import { WEBHOOK } from '../inventory.ts';
import type { LiveObject } from './objects.ts';

const webhook = z.looseObject({
  name: z.string(),
  failurePolicy: z.string().optional(),
  clientConfig,
});
export type LiveWebhook = z.infer<typeof webhook>;

const configuration = z.object({ webhooks: z.array(webhook).default([]) });

export function webhooksOf(live: LiveObject | undefined): LiveWebhook[] {
  return live ? configuration.parse(live).webhooks : [];
}

/** By name, since someone may have reordered the list. */
export function webhookNamed(live: LiveObject | undefined, name: unknown): LiveWebhook | undefined {
  return webhooksOf(live).find((one) => one.name === name);
}

export function bundleOf(live: LiveObject | undefined, name: unknown): string | undefined {
  return webhookNamed(live, name)?.clientConfig.caBundle;
}

/** The namespace in which the configuration calls our Service, if it does. */
export function namespaceCalledBy(live: LiveObject | undefined): string | undefined {
  const services = webhooksOf(live).map(({ clientConfig }) => clientConfig.service);
  return services.find((service) => service?.name === WEBHOOK.service.name)?.namespace;
}
