import { certainIf, type Report, type Rule } from '../../../core/finding.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import { chargeForProblem } from '../../../languages/problem.ts';
import type { Block, PartialRender } from '../../../languages/template/types/output.ts';
import type { StageContext } from '../context.ts';

/** A mistake in the output. Its subject also identifies it on other routes, where its position may differ. */
export interface OutputReport extends Report {
  readonly subject: string;
  /** For invalid YAML, the template offset of the line above. That line may be the cause, whichever line follows it. */
  readonly lineAbove?: number;
}

/** A mistake that was seen on one route, and may not appear on the others. Its span lies in the template. */
export interface RouteFinding extends OutputReport {
  readonly rule: Rule;
  /** The block that has to run for the mistake to appear. */
  readonly block: Block;
  /** Whether it is the `<no value>` of an unknown field, which has a warning already. */
  readonly isNoValue: boolean;
}

/** Collects the mistakes in the output of one route. */
export class OutputCheck {
  readonly findings: RouteFinding[] = [];
  /** Whether every line could be read. If not, a skipped line may add a missing key or override a wrong value. */
  isComplete = true;
  /** The variables that hold a time in the wrong format. Each is reported once. */
  readonly reportedVariables = new Set<string | undefined>();

  constructor(
    readonly render: PartialRender,
    readonly code: TemplateCode,
    readonly context: StageContext,
  ) {}

  /** The report's span lies in the output. `block` defaults to the one that printed it. */
  report(rule: Rule, report: OutputReport, block?: Block): void {
    const piece = this.render.pieceAt(report.span.start);
    chargeForProblem();
    this.findings.push({
      ...report,
      rule,
      span: this.render.sourceSpan(report.span),
      certainty: certainIf(report.certainty !== 'possible' && this.isComplete && !piece?.printed.inexact),
      block: block ?? piece?.block ?? this.render.output,
      // The value may start with a quote.
      isNoValue:
        piece?.source === 'no value' || this.render.pieceAt(report.span.start + 1)?.source === 'no value',
    });
  }
}
