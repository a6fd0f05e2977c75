// Every rule and default there is. Each enters itself when its file is loaded, so this loads them all.
import '../../admission/limits.ts';
import type { KnownIds } from '../../admission/policy-file.ts';
import { declaredRules } from '../../core/finding.ts';
import '../../kinds/common/types.ts';
import { declaredDefaults } from '../../kinds/default.ts';
import '../../kinds/execution-hook/pods.ts';
import '../../kinds/index.ts';
import '../check/rules.ts';
import '../stage-test/rules.ts';
import '../../simulator/compare/rules.ts';

/** Every rule, by id. */
export const catalogue = declaredRules();

/** Every default, by id. */
export const defaultsCatalogue = declaredDefaults();

export function knownIds(): KnownIds {
  return { rules: [...catalogue.keys()], defaults: [...defaultsCatalogue.keys()] };
}
