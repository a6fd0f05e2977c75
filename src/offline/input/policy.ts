import fs from 'node:fs';
import type { Policy } from '../../admission/policy.ts';
import { printable } from '../../core/wording.ts';
import { knownIds } from '../catalogue/index.ts';
import { readText, reasonOf } from './read-text.ts';

/** Many times what it takes to set every rule. */
const MAX_POLICY_BYTES = 64 * 1024;

/** `text` is the file as it was written, for an installation to carry. */
export async function readPolicy(file: string): Promise<{ policy: Policy; text: string }> {
  // Imported only now, so that a start without a file does not pay for it.
  const { parsePolicy } = await import('../../admission/policy-file.ts');
  try {
    const text = await readText(fs.createReadStream(file), MAX_POLICY_BYTES);
    return { policy: parsePolicy(text, knownIds()), text };
  } catch (error) {
    throw new Error(`policy file ${printable(file, 200)}: ${reasonOf(error)}`, { cause: error });
  }
}
