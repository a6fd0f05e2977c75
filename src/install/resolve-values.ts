// From the values that a user gives to the settings of an installation, by Helm's rules and the chart's.
import fs from 'node:fs';
import * as z from 'zod';
import { parseConfig, validateConfig } from '../admission/config-file.ts';
import { parsePolicy } from '../admission/policy-file.ts';
import { isAuthorization, type Policy } from '../admission/policy.ts';
import { messageOf, printable } from '../core/wording.ts';
import { isRecord, valueAt } from '../kubernetes/schema/value.ts';
import { knownIds } from '../offline/catalogue/index.ts';
import { readText, reasonOf } from '../offline/input/read-text.ts';
import { DEFAULT_LIFETIMES, OVERLAPS_BEFORE_EXPIRY } from '../webhook/tls/names.ts';
import type { InCluster } from './settings.ts';
import { DEFAULT_VALUES, type Values, valuesSchema } from './values.ts';

/** Some of the values, as a user gave them. Null removes a default. */
export type Given = Record<string, unknown>;

/** Ways to lower the check of authors that bypass `warnOnly` and `policy`. */
const LOWERING = /^(--warn-only|--policy|STAGEDOOR_WARN_ONLY|STAGEDOOR_POLICY)/;

/** Room for the longest policy, and much more. */
const MAX_VALUES_BYTES = 256 * 1024;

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

/** It throws on values with which no pod could start, such as a policy that `serve` would refuse. */
export function resolveValues(given: Given, namespace: string): InCluster {
  const values = withDefaults(given);
  checkTogether(values);
  const text = policyText(values.policy);
  let policy: Policy;
  try {
    policy = parsePolicy(text ?? '', knownIds());
  } catch (error) {
    throw new Error(`the value "policy": ${messageOf(error)}`, { cause: error });
  }
  const aggregatedRoles = values.aggregatedRoles && checksAuthors(values, policy);
  return { ...values, namespace, aggregatedRoles, policy: text };
}

/** As in Helm, maps are merged, and anything else in `later` replaces what was there. */
export function mergeValues(earlier: Given, later: Given): Given {
  const merged = Object.entries(later).map(([key, value]): [string, unknown] => {
    const old = valueAt(earlier, key);
    return [key, isRecord(old) && isRecord(value) ? mergeValues(old, value) : value];
  });
  return { ...earlier, ...Object.fromEntries(merged) };
}

function withDefaults(given: Given): Values {
  // The schema would put back the resources that `resources: null` has removed.
  return validateConfig({ resources: {}, ...withoutNulls(mergeValues(DEFAULT_VALUES, given)) }, valuesSchema);
}

function withoutNulls(values: Given): Given {
  const kept = Object.entries(values).filter(([, value]) => value !== null);
  return Object.fromEntries(kept.map(([key, value]) => [key, isRecord(value) ? withoutNulls(value) : value]));
}

/** With any of these, no pod could start. */
function checkTogether({ port, probePort, tls, caLifetime, caOverlap }: Values): void {
  if (port === probePort) throw new Error(`port and probePort are both ${port}; change one of them`);
  const shortest = 2 * OVERLAPS_BEFORE_EXPIRY * (caOverlap ?? DEFAULT_LIFETIMES.overlap);
  if (tls === 'self-managed' && (caLifetime ?? DEFAULT_LIFETIMES.caLifetime) < shortest)
    throw new Error(
      `caLifetime leaves no time to rotate; make it at least ${shortest}, or shorten caOverlap`,
    );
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
