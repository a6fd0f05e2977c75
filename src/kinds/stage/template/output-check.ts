import type { Advice } from '../../../core/advice.ts';
import { certainIf, type Report, type Rule } from '../../../core/finding.ts';
import { type Fix, replace } from '../../../core/fix.ts';
import { pointAt, type Span } from '../../../core/span.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import { chargeForProblem } from '../../../languages/problem.ts';
import { actionAt, type ActionText } from '../../../languages/template/action-text.ts';
import type { Block, PartialRender } from '../../../languages/template/types/output.ts';
import type { YamlScalar } from '../../../languages/yaml/tree.ts';
import { plainValue } from '../../../languages/yaml/values.ts';
import type { StageContext } from '../context.ts';

/** A mistake in the output. Its subject also identifies it on other routes, where its position may differ. */
interface OutputReport extends Report {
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
  readonly reportedVariables = new Set<string>();

  constructor(
    readonly render: PartialRender,
    readonly code: TemplateCode,
    readonly context: StageContext,
  ) {}

  /** Puts `text` in place of a span of the output, if the template holds that span as it is printed. */
  rewrite(span: Span, text: string | undefined): Fix {
    const [piece, other] = this.render.piecesIn(span.start, span.end);
    return piece?.source === 'text' && !other ? replace(this.render.sourceSpan(span), text) : [];
  }

  /** Gives a scalar another text, in the quotes that it has. A bare one gets quotes only if YAML needs them. */
  rewriteText(node: YamlScalar, text: string | undefined): Fix {
    if (text === undefined || node.style === 'literal' || node.style === 'folded') return [];
    if (node.style === 'single') return this.rewrite(node, `'${text.replaceAll("'", "''")}'`);
    const mayBeBare = node.style === 'plain' && /^[\w/][\w./~-]*$/.test(text) && plainValue(text) === text;
    return this.rewrite(node, mayBeBare ? text : JSON.stringify(text));
  }

  /** Removes the quotes at both ends of a span of the output, if the template holds them both. */
  unquote({ start, end }: Span): Fix {
    const edits = [start, end - 1].flatMap((at) => this.rewrite({ start: at, end: at + 1 }, ''));
    return edits.length === 2 ? edits : [];
  }

  /** The action that prints the whole of a span of the output. */
  actionOf({ start, end }: Span): ActionText | undefined {
    const [piece, other] = this.render.piecesIn(start, end);
    const isWhole = piece && !other && piece.source !== 'text' && piece.printed.text.length === end - start;
    const action = isWhole ? actionAt(this.code.text, piece.start) : undefined;
    // Braces in a string can make an action seem to end early.
    return action?.whole.end === piece?.end ? action : undefined;
  }

  /** The advice to add a function to the action that prints a span. Without a span there is no fix. */
  pipeThrough(name: string, span: Span | undefined): Advice {
    const action = span && this.actionOf(span);
    return {
      words: `pipe it through ${name}`,
      fix: action ? replace(pointAt(action.end), ` | ${name}`) : [],
    };
  }

  /** The report's span lies in the output, and its fix in the template. `block` defaults to the one that printed it. */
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
