// Fields that take one of a few values, and groups of fields of which one is to be set.
import type { Finding, Rule } from '../../core/finding.ts';
import { setTo } from '../../core/fix.ts';
import { correctionOf } from '../../core/nearest.ts';
import type { Path } from '../../core/path.ts';
import { notOneOf } from '../../core/wording.ts';

/** The finding for a value that is none of its field's choices. `more` ends the message. */
export function wrongChoice(
  rule: Rule,
  path: Path,
  value: string,
  choices: readonly string[],
  more = '',
): Finding {
  return rule.at(path, notOneOf(value, choices) + more, { fix: setTo(correctionOf(value, choices)) });
}

/** Which of several alternative fields are set. */
export function namesOfSet(fields: Record<string, unknown>): string[] {
  return Object.keys(fields).filter((name) => fields[name]);
}
