// Runs `check --fix` on a text in this process.
import { STANDARD_POLICY } from '../../../src/admission/policy.ts';
import { check } from '../../../src/offline/check/check.ts';
import { inputOf } from '../../../src/offline/input/files.ts';
import type { Outcome } from '../../../src/offline/outcome.ts';

export async function fixed(content: string | Buffer) {
  let bytes: Buffer = Buffer.from(content);
  const input = inputOf('f.yaml', () => [bytes]);
  const fixTo = { verb: 'fixed', deliver: (_, after) => void (bytes = after.bytes) };
  const outcomes: Outcome[] = [];
  for await (const outcome of check([input], { policy: STANDARD_POLICY, comparesStages: false, fixTo }))
    outcomes.push(outcome);
  return {
    bytes,
    text: bytes.toString(),
    left: outcomes.filter((outcome) => outcome.type === 'finding'),
    failures: outcomes.flatMap((outcome) => (outcome.type === 'failure' ? outcome.message : [])),
  };
}
