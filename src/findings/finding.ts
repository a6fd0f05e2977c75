import type { Position } from '../text/position.ts';
import type { Path } from './path.ts';
import type { Rule } from './rule.ts';

/** One fault at one field. Whether it refuses the write is decided later, by the policy and the update rule. */
export interface Finding {
  readonly rule: Rule;
  readonly path: Path;
  /** What is wrong, then the fix. It holds neither the path nor the rule id. */
  readonly message: string;
  /** Where in the field's text the fault lies, when the field holds code. */
  readonly place?: Position & { readonly offset: number };
  /** What an update must leave as it is to be excused, where that is not the whole value at `path`. */
  readonly offending?: unknown;
  /** The fault may never take effect, so no policy makes it more than a warning. */
  readonly softened?: boolean;
}

export function softened(finding: Finding): Finding {
  return { ...finding, softened: true };
}

/** Passes findings on, softened if they lie in a part that has no effect. */
export function* softenedIf(ignored: boolean, findings: Iterable<Finding>): Iterable<Finding> {
  for (const finding of findings) yield ignored ? softened(finding) : finding;
}

/** `1:22: what is wrong; the fix [rule id]`, without the path, which clients print themselves. */
export function describe({ rule, message, place }: Finding): string {
  return `${place ? `${place.line}:${place.column}: ` : ''}${message} [${rule.id}]`;
}
