import fs from 'node:fs';
import { Option } from 'commander';
import { type Policy, STANDARD_POLICY } from '../admission/policy.ts';
import '../catalogue/index.ts';
import { readText, reasonOf } from '../lint/read-text.ts';
import { printable } from '../text/printable.ts';

export interface PolicyFlags {
  policy?: string;
  warnOnly?: boolean;
}

export interface LoadedPolicy {
  readonly policy: Policy;
  /** The file as it was written, for an installation to carry. Absent without `--policy`. */
  readonly text?: string;
}

/** Many times what it takes to set every rule. */
const MAX_POLICY_BYTES = 64 * 1024;

export function policyFlag(): Option {
  return new Option('--policy <file>', 'sets rules to deny, warn or off, and switches defaults');
}

export function warnOnlyFlag(): Option {
  return new Option('--warn-only', 'turn every refusal into a warning');
}

export async function loadPolicy({ policy: file, warnOnly = false }: PolicyFlags): Promise<LoadedPolicy> {
  if (file === undefined) return { policy: { ...STANDARD_POLICY, warnOnly } };
  // Imported only now, so that a start without a file does not load a YAML parser.
  const { parsePolicy } = await import('../admission/policy-file.ts');
  try {
    const text = await readText(fs.createReadStream(file), MAX_POLICY_BYTES);
    return { policy: { ...parsePolicy(text), warnOnly }, text };
  } catch (error) {
    throw new Error(`policy file ${printable(file, 200)}: ${reasonOf(error)}`, { cause: error });
  }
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
