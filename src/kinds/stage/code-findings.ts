import type { Finding, Message, Rule, Source } from '../../core/finding.ts';
import type { Span } from '../../core/span.ts';
import { chargeForProblem } from '../../languages/problem.ts';
import type { TypedPath } from './typed-path.ts';

/** Collects the findings in one jq program or CEL expression. */
export class CodeFindings {
  readonly all: Finding[] = [];

  constructor(readonly code: Source) {}

  /** Does nothing without a message. One token is a different mistake for each `field` that it is applied to. */
  report(rule: Rule, span: Span, message: Message | undefined, field?: TypedPath): void {
    if (!message) return;
    chargeForProblem();
    const subject = [field?.text, this.code.text.slice(span.start, span.end)];
    this.all.push(rule.within(this.code, { span, subject, message }));
  }
}

/** Which of several alternative fields are set. */
export function namesOfSet(fields: Record<string, unknown>): string[] {
  return Object.keys(fields).filter((name) => fields[name]);
}
