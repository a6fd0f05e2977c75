// What in a webhook configuration keeps writes away from us.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { series } from '../../core/wording.ts';
import type { Entry } from '../inventory.ts';
import { type LiveObject, titleOf } from '../live/objects.ts';
import { webhookNamed } from '../live/webhooks.ts';
import { DEFAULT_SETTINGS } from '../values.ts';
import { configurations } from '../webhooks.ts';

/** Whatever the flags, every installation has these webhooks, with these rules and at most these conditions. */
const STANDARD = configurations(DEFAULT_SETTINGS)[0]?.webhooks ?? [];

const selector = z.object({ matchLabels: z.unknown().optional(), matchExpressions: z.unknown().optional() });

/** Each way in which the configuration sends us less than it did when it was installed. */
export function narrowings(entry: Entry, live: LiveObject): string[] {
  return STANDARD.flatMap((standard) => {
    const found = webhookNamed(live, standard.name);
    if (!found) return [`${titleOf(entry)} has no webhook ${standard.name}`];
    const { rules, matchConditions = standard.matchConditions } = found;
    const fields = ['objectSelector', 'namespaceSelector'].filter((field) => selects(found[field]));
    if (!isDeepStrictEqual(rules, standard.rules)) fields.push('rules');
    if (!isDeepStrictEqual(matchConditions, standard.matchConditions)) fields.push('matchConditions');
    if (fields.length === 0) return [];
    return [`${titleOf(entry)} was edited: see the ${series(fields, 'and')} of ${standard.name}`];
  });
}

function selects(value: unknown): boolean {
  return Object.keys(selector.safeParse(value).data ?? {}).length > 0;
}
