import { InvalidArgumentError, Option } from 'commander';
import { KWOK_VERSION_ADVICE, parseKwokVersion, type Policy, STANDARD_POLICY } from '../admission/policy.ts';
import type { KwokVersion } from '../kwok/releases.ts';
import { readPolicy } from '../offline/input/policy.ts';

export interface PolicyFlags {
  policy?: string;
  warnOnly?: boolean;
  kwokVersion?: KwokVersion;
}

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
export async function loadPolicy(flags: PolicyFlags): Promise<Policy> {
  const { policy: file, warnOnly = false, kwokVersion } = flags;
  const policy = file === undefined ? STANDARD_POLICY : (await readPolicy(file)).policy;
  return { ...policy, warnOnly, kwokVersion: kwokVersion ?? policy.kwokVersion };
}
