import type { Explanation } from '../../core/advice.ts';
import type { Finding, Rule, Source } from '../../core/finding.ts';
import type { Span } from '../../core/span.ts';
import { chargeForProblem } from '../../languages/problem.ts';
import type { TypedPath } from './typed-path.ts';

/** Collects the findings in one jq program or CEL expression. */
export class CodeFindings {
  readonly all: Finding[] = [];

  constructor(readonly code: Source) {}

  /** Does nothing without a `why`. One token is a different mistake for each `field` that it is applied to. */
  report(rule: Rule, span: Span, why: string | Explanation | undefined, field?: TypedPath): void {
    if (!why) return;
    chargeForProblem();
    const subject = [field?.text, this.code.text.slice(span.start, span.end)];
    this.all.push(
      rule.within(this.code, { ...(typeof why === 'string' ? { message: why } : why), span, subject }),
    );
  }
}
