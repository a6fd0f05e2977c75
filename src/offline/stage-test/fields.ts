// A jq path that leads nowhere gives null, so an expectation such as `chance: 0%` would be met whatever happens.
import type { Finding } from '../../core/finding.ts';
import type { Path } from '../../core/path.ts';
import { CodeFindings } from '../../kinds/stage/code-findings.ts';
import { PathChecker } from '../../kinds/stage/jq/path-checker.ts';
import { keyIsSubtraction, unknownField } from '../../kinds/stage/jq/rules.ts';
import { rootOf } from '../../kinds/stage/typed-path.ts';
import type { Schema } from '../../kubernetes/schema/schema.ts';
import { compile } from '../../languages/jq/checker.ts';
import { type Expectation, JQ_KEYS } from './schema.ts';

/** The checker's other findings are left out, since a test may well ask for what can never be. */
export function* checkFields(expectation: Expectation, path: Path, schema: Schema): Iterable<Finding> {
  for (const key of JQ_KEYS) {
    const text = expectation[key];
    if (text === undefined) continue;
    const compiled = compile(text);
    const findings = new CodeFindings({ text, path: path.child(key) });
    if (compiled.ok) new PathChecker(findings).follow(compiled.tree.body, rootOf(schema));
    yield* findings.all.filter(({ rule }) => rule === unknownField || rule === keyIsSubtraction);
  }
}
