// What in a webhook configuration keeps writes away from us.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { series } from '../../core/wording.ts';
import type { Entry } from '../inventory.ts';
import { type LiveObject, titleOf } from '../live/objects.ts';
import { type LiveWebhook, webhooksOf } from '../live/webhooks.ts';
import { DEFAULT_SETTINGS } from '../values.ts';
import { configurations } from '../webhooks.ts';

/** Whatever the flags, every installation has these webhooks, with these rules and at most these conditions. */
const STANDARD = configurations(DEFAULT_SETTINGS)[0]?.webhooks ?? [];

const selector = z.object({ matchLabels: z.unknown().optional(), matchExpressions: z.unknown().optional() });

/** Each way in which the configuration sends us less than it did when it was installed. */
export function narrowings(entry: Entry, live: LiveObject): string[] {
  return STANDARD.flatMap((standard) => {
    const found = webhooksOf(live).find(({ name }) => name === standard.name);
    if (!found) return [`${titleOf(entry)} has no webhook ${standard.name}`];
    const fields = [
      ...['objectSelector', 'namespaceSelector'].filter((field) => selects(found, field)),
      ...(isDeepStrictEqual(found.rules, standard.rules) ? [] : ['rules']),
      ...(!found.matchConditions || isDeepStrictEqual(found.matchConditions, standard.matchConditions)
        ? []
        : ['matchConditions']),
    ];
    return fields.length > 0
      ? [`${titleOf(entry)} was edited: see the ${series(fields, 'and')} of ${standard.name}`]
      : [];
  });
}

function selects(webhook: LiveWebhook, field: string): boolean {
  return Object.keys(selector.safeParse(webhook[field]).data ?? {}).length > 0;
}
