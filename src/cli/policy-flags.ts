import fs from 'node:fs';
import { InvalidArgumentError, Option } from 'commander';
import type { KnownIds } from '../admission/policy-file.ts';
import { KWOK_VERSION_ADVICE, parseKwokVersion, type Policy, STANDARD_POLICY } from '../admission/policy.ts';
import { catalogue, defaultsCatalogue } from '../offline/catalogue/index.ts';
import type { KwokVersion } from '../kwok/releases.ts';
import { readText, reasonOf } from '../offline/input/read-text.ts';
import { printable } from '../core/text/printable.ts';

export interface PolicyFlags {
  policy?: string;
  warnOnly?: boolean;
  kwokVersion?: KwokVersion;
}

export interface LoadedPolicy {
  readonly policy: Policy;
  /** The file as it was written, for an installation to carry. Absent without `--policy`. */
  readonly text?: string | undefined;
}

/** Many times what it takes to set every rule. */
const MAX_POLICY_BYTES = 64 * 1024;

export function policyFlag(): Option {
  return new Option('--policy <file>', 'sets the levels of rules, exemptions and defaults');
}

export function warnOnlyFlag(): Option {
  return new Option('--warn-only', 'turn every refusal into a warning');
}

export function kwokVersionFlag(): Option {
  const description = `the KWOK release to judge for, if not ${STANDARD_POLICY.kwokVersion} or the policy's`;
  return new Option('--kwok-version <X.Y>', description).argParser((text) => {
    const version = parseKwokVersion(text);
    if (!version)
      throw new InvalidArgumentError(`It is no release that stagedoor knows; ${KWOK_VERSION_ADVICE}.`);
    return version;
  });
}

/** A flag wins over the file. */
export async function loadPolicy({
  policy: file,
  warnOnly = false,
  kwokVersion,
}: PolicyFlags): Promise<LoadedPolicy> {
  const { policy, text }: LoadedPolicy =
    file === undefined ? { policy: STANDARD_POLICY } : await readPolicy(file);
  return { policy: { ...policy, warnOnly, kwokVersion: kwokVersion ?? policy.kwokVersion }, text };
}

async function readPolicy(file: string): Promise<LoadedPolicy> {
  // Imported only now, so that a start without a file does not pay for it.
  const { parsePolicy } = await import('../admission/policy-file.ts');
  try {
    const text = await readText(fs.createReadStream(file), MAX_POLICY_BYTES);
    return { policy: parsePolicy(text, knownIds()), text };
  } catch (error) {
    throw new Error(`policy file ${printable(file, 200)}: ${reasonOf(error)}`, { cause: error });
  }
}

export function knownIds(): KnownIds {
  return { rules: [...catalogue.keys()], defaults: [...defaultsCatalogue.keys()] };
}

/** What is in force, for the start-up log. */
export function policyFields({ rules, defaults, templateFunctions, ...rest }: Policy): object {
  return {
    ...rest,
    rules: Object.fromEntries(rules),
    defaults: Object.fromEntries(defaults),
    templateFunctions: [...templateFunctions],
  };
}
