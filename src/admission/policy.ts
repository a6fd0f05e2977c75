import type { Severity } from '../core/finding.ts';
import { series } from '../core/wording.ts';
import type { Default } from '../kinds/default.ts';
import type { Settings } from '../kinds/kind.ts';
import { KWOK_VERSIONS, type KwokVersion, LATEST_KWOK } from '../kwok/releases.ts';
import type { Identity } from './write.ts';

export type Level = Severity | 'off';

/** How strict to be. It comes from `--policy`, `--warn-only` and `--kwok-version`. */
export interface Policy extends Settings {
  /** Turns every refusal into a warning. */
  readonly warnOnly: boolean;
  /** By rule id; a rule that is not here keeps its own severity. */
  readonly rules: ReadonlyMap<string, Level>;
  /** By default id; one that is not here is on or off as it was declared. */
  readonly defaults: ReadonlyMap<string, boolean>;
  readonly exemptions: readonly Exemption[];
}

/** Lowers rules for the objects that match every field it gives. A name that ends in `*` is a prefix. */
export interface Exemption extends Partial<Identity> {
  readonly rules: Readonly<Record<string, 'warn' | 'off'>>;
}

export const STANDARD_POLICY: Policy = {
  warnOnly: false,
  kwokVersion: LATEST_KWOK,
  rules: new Map(),
  defaults: new Map(),
  exemptions: [],
  templateFunctions: new Set(),
  kwokServiceAccount: { namespace: 'kube-system', name: 'kwok-controller' },
};

export const KWOK_VERSION_ADVICE = `write ${series(KWOK_VERSIONS, 'or')}`;

/** Takes "0.7", and a tag such as "v0.7.0" too. */
export function parseKwokVersion(text: string): KwokVersion | undefined {
  const [, minor] = /^v?(\d+\.\d+)(\.\d+)?$/.exec(text) ?? [];
  return KWOK_VERSIONS.find((version) => version === minor);
}

export function isOn({ declaration }: Default, policy: Policy): boolean {
  return policy.defaults.get(declaration.id) ?? declaration.on;
}

export function exempts({ kind, namespace, name }: Exemption, object: Identity): boolean {
  return matches(kind, object.kind) && matches(namespace, object.namespace) && matches(name, object.name);
}

function matches(pattern: string | undefined, name: string | undefined): boolean {
  if (pattern === undefined) return true;
  return pattern.endsWith('*') ? name?.startsWith(pattern.slice(0, -1)) === true : name === pattern;
}

/** Authors choose an object's name and annotations, so neither may relax the check of their permissions. */
export function isAuthorization(ruleId: string): boolean {
  return ruleId.endsWith('/author-rights') || ruleId === 'stage/borrowed-rights';
}
