// From the values that a user gives to the settings of an installation, by Helm's rules and the chart's.
import fs from 'node:fs';
import * as z from 'zod';
import { parseConfig, validateConfig } from '../admission/config-file.ts';
import { isAuthorization, type Policy } from '../admission/policy.ts';
import { parsePolicy } from '../admission/policy-file.ts';
import { isRecord } from '../core/record.ts';
import { messageOf, printable } from '../core/wording.ts';
import { valueAt } from '../kubernetes/schema/value.ts';
import { merge } from '../kubernetes/storage/patches.ts';
import { knownIds } from '../offline/catalogue/index.ts';
import { readText, reasonOf } from '../offline/input/read-text.ts';
import { DEFAULT_LIFETIMES, shortestCaLifetime } from '../webhook/tls/names.ts';
import { lowLimits } from './limits.ts';
import type { InCluster } from './settings.ts';
import { DEFAULT_VALUES, type Values, valuesSchema } from './values.ts';

/** Some of the values, as a user gave them. Null removes a default. */
export type Given = Record<string, unknown>;

/** Ways to lower the check of authors that bypass `warnOnly` and `policy`. */
const LOWERING = /^(--warn-only|--policy|STAGEDOOR_WARN_ONLY|STAGEDOOR_POLICY)/;

/** Room for the longest policy, and much more. */
const MAX_VALUES_BYTES = 256 * 1024;

/** The shortest certificate that cert-manager issues, and how long one lasts unless it is told, in seconds. */
const CERT_MANAGER = { shortest: 3600, usual: 90 * 86_400 };

/** As a container runtime tells a registry from the first part of a repository. */
const REGISTRY = /^([^/]*[.:][^/]*|localhost)\//;

export async function readValues(file: string): Promise<Given> {
  try {
    return parseValues(await readText(fs.createReadStream(file), MAX_VALUES_BYTES));
  } catch (error) {
    throw new Error(`values file ${printable(file, 200)}: ${reasonOf(error)}`, { cause: error });
  }
}

/** The values that `text` gives. It throws on the first mistake in them. */
export function parseValues(text: string): Given {
  const given = parseConfig(text, z.record(z.string(), z.unknown()));
  withDefaults(given);
  return given;
}

/** It throws on values that would break the webhook, such as a policy that `serve` would refuse. */
export function resolveValues(given: Given, namespace: string): InCluster {
  const values = withDefaults(given);
  const [refusal] = refusals(values);
  if (refusal !== undefined) throw new Error(refusal);
  const text = policyText(values.policy);
  let policy: Policy;
  try {
    policy = parsePolicy(text ?? '', knownIds());
  } catch (error) {
    throw new Error(`the value "policy": ${messageOf(error)}`, { cause: error });
  }
  const aggregatedRoles = values.aggregatedRoles && checksAuthors(values, policy);
  return { ...values, image: imageOf(values), namespace, aggregatedRoles, policy: text };
}

/** As in Helm, maps are merged, and anything else in `later` replaces what was there. A null stays, to remove its default. */
export function mergeValues(earlier: Given, later: Given): Given {
  const merged = Object.entries(later).map(([key, value]): [string, unknown] => {
    const old = valueAt(earlier, key);
    return [key, isRecord(old) && isRecord(value) ? mergeValues(old, value) : value];
  });
  return { ...earlier, ...Object.fromEntries(merged) };
}

function withDefaults(given: Given): Values {
  // The schema would put back the resources that `resources: null` has removed.
  return validateConfig({ resources: {}, ...merge(DEFAULT_VALUES, given) }, valuesSchema);
}

/** These are not in the schema, so that a file with one still opens, and a later file or a flag can correct it. */
function* refusals(values: Values): Iterable<string> {
  const { port, probePort, resources, tls, caLifetime = DEFAULT_LIFETIMES.caLifetime } = values;
  if (port === probePort) yield `port and probePort are both ${port}; change one of them`;
  for (const { resource, limit, least, harm } of lowLimits(resources.limits))
    yield `resources.limits.${resource} is ${limit}, at which ${harm}; make it at least ${least}, or null`;
  const shortest = shortestCaLifetime(values.caOverlap ?? DEFAULT_LIFETIMES.overlap);
  if (tls === 'self-managed' && caLifetime < shortest)
    yield `caLifetime leaves no time to rotate; make it at least ${shortest}, or shorten caOverlap`;
  if (tls === 'cert-manager') yield* certManagerRefusals(caLifetime, values.leafLifetime);
}

function* certManagerRefusals(caLifetime: number, leafLifetime = CERT_MANAGER.usual): Iterable<string> {
  for (const [key, seconds] of Object.entries({ caLifetime, leafLifetime })) {
    if (seconds < CERT_MANAGER.shortest)
      yield `${key} is ${seconds}, but cert-manager issues nothing for under an hour; make it at least ${CERT_MANAGER.shortest}`;
  }
  // The CA is renewed with a third of its life left, and the bundle gets it only with the next leaf, up to two thirds of a leaf's life later.
  if (caLifetime <= 2 * leafLifetime)
    yield `caLifetime is ${caLifetime}, so the CA could expire before cert-manager renews the leaf; make it more than ${2 * leafLifetime}, which is twice leafLifetime, or shorten that`;
}

/** An image that is in the registry already stays as it is, since the operator is given the result. */
function imageOf({ image, global }: Values): string {
  const registry = global?.imageRegistry?.replace(/\/$/, '');
  return !registry || image.startsWith(`${registry}/`) ? image : `${registry}/${image.replace(REGISTRY, '')}`;
}

/** A map is written as Helm's toPrettyJson writes it, since the pods carry the checksum of the text. */
function policyText(policy: Values['policy']): string | undefined {
  if (!isRecord(policy)) return policy;
  const sortKeys = (_: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return Object.keys(policy).length > 0 ? JSON.stringify(policy, sortKeys, 2) : undefined;
}

/** Whether a hook is certain to be refused if its author may not exec into its pods. */
function checksAuthors({ warnOnly, failurePolicy, extraArgs, extraEnv }: Values, { rules }: Policy): boolean {
  const isLowered =
    [...rules].some(([id, level]) => isAuthorization(id) && !id.startsWith('stage/') && level !== 'deny') ||
    [...extraArgs, ...extraEnv.map(({ name }) => name)].some((setting) => LOWERING.test(setting));
  return !warnOnly && failurePolicy === 'fail' && !isLowered;
}
