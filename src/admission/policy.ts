import type { Finding } from '../findings/finding.ts';
import type { Severity } from '../findings/rule.ts';
import type { Default } from '../kinds/default.ts';
import type { Settings } from '../kinds/kind.ts';
import { LATEST_KWOK } from '../kwok/releases.ts';

/** How strict to be. It comes from `--policy` and `--warn-only`. */
export interface Policy extends Settings {
  /** Turns every refusal into a warning. */
  readonly warnOnly: boolean;
  /** By rule id; a rule that is not here keeps its own severity. */
  readonly rules: ReadonlyMap<string, Severity | 'off'>;
  /** By default id; one that is not here is on or off as it was declared. */
  readonly defaults: ReadonlyMap<string, boolean>;
}

export const STANDARD_POLICY: Policy = {
  warnOnly: false,
  kwokVersion: LATEST_KWOK,
  rules: new Map(),
  defaults: new Map(),
  templateFunctions: new Set(),
  kwokServiceAccount: { namespace: 'kube-system', name: 'kwok-controller' },
};

export function severityOf({ rule, softened }: Finding, policy: Policy): Severity | 'off' {
  const severity = policy.rules.get(rule.id) ?? rule.severity;
  return softened && severity === 'deny' ? 'warn' : severity;
}

export function isOn({ declaration }: Default, policy: Policy): boolean {
  return policy.defaults.get(declaration.id) ?? declaration.on;
}
