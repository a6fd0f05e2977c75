import type { Message } from '../../../core/finding.ts';
import type { Rule } from '../../../core/rule.ts';
import { MAX_PROBLEMS } from '../../../languages/problem.ts';
import type { Block, PartialRender } from '../../../languages/template/types/output.ts';

/** A finding on one route, before it is known whether it holds on others. */
export interface RouteFinding {
  readonly rule: Rule;
  /** In the template. */
  readonly offset: number;
  readonly message: Message;
  /** Even on this route, some objects may get by. */
  readonly doubtful: boolean;
  /** The arm that has to run for it to show. */
  readonly block: Block;
}

/** One pass over the output of one route. */
export class Reading {
  readonly findings: RouteFinding[] = [];
  /** Whether every line was read. If not, nothing is known to be missing, and a later key may set a value right. */
  isComplete = true;
  /** The variables whose format has been found wrong. */
  readonly blamed = new Set<string | undefined>();
  /** Counted apart, so that no number of warnings can crowd out a refusal. */
  private readonly counts = { refusals: 0, warnings: 0 };

  constructor(readonly render: PartialRender) {}

  /** `at` is an offset in the output. */
  report(rule: Rule, at: number, message: Message, doubtful = false, block?: Block): void {
    const piece = this.render.pieceAt(at);
    const where = block ?? piece?.block ?? this.render.output;
    doubtful ||= rule.severity === 'warn' || !this.isComplete || Boolean(piece?.printed.inexact);
    const mayRefuse = !doubtful && !where.parent;
    if (this.counts[mayRefuse ? 'refusals' : 'warnings']++ >= MAX_PROBLEMS) return;
    this.findings.push({ rule, offset: this.render.sourceOffset(at), message, doubtful, block: where });
  }
}
