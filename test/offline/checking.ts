// Runs `check` on a text in this process.
import { type Policy, STANDARD_POLICY } from '../../src/admission/policy.ts';
import { check } from '../../src/offline/check/check.ts';
import { inputOf } from '../../src/offline/input/files.ts';
import type { Outcome } from '../../src/offline/outcome.ts';

export const HEAD = 'apiVersion: kwok.x-k8s.io/v1alpha1\nkind: Stage\nmetadata: {name: example}\n';

/** A sound Stage of seven lines, which ends inside `spec`. */
export const STAGE = `${HEAD}spec:\n  resourceRef: {kind: Pod}\n  selector: {}\n  steps: [{delete: true}]\n`;

export async function outcomesOf(text: string, policy: Policy = STANDARD_POLICY): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const input = inputOf('f.yaml', () => [Buffer.from(text)]);
  for await (const outcome of check([input], { policy })) outcomes.push(outcome);
  return outcomes;
}

export async function findingsIn(text: string, policy?: Policy) {
  return (await outcomesOf(text, policy)).filter((outcome) => outcome.type === 'finding');
}

/** `line:column level rule`, `checked`, `skipped`, or the message of a failure or a note. */
export function briefOf(outcome: Outcome): string {
  if (outcome.type !== 'finding') return 'message' in outcome ? outcome.message : outcome.type;
  const { location, level, finding } = outcome;
  return `${location?.line}:${location?.column} ${level} ${finding.rule.id}`;
}

export async function brief(text: string, policy?: Policy): Promise<string[]> {
  return (await outcomesOf(text, policy)).map(briefOf);
}
