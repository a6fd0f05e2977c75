import { type Details, Finding, type Message, worded } from './finding.ts';
import type { Path } from './path.ts';
import type { Span } from './text/span.ts';

export type Severity = 'deny' | 'warn';

/** All that `stagedoor rules` and docs/rules.md say of a rule. */
export interface RuleDeclaration {
  /** `<kind>/<name>`. Policy files and dashboards hold it, so it never changes. */
  readonly id: string;
  readonly severity: Severity;
  /** What it catches, in one line. */
  readonly summary: string;
  /** Why that matters. */
  readonly explanation: string;
  /** A whole object or file that breaks the rule, and the same one fixed. A test runs both. */
  readonly bad: object | string;
  readonly good: object | string;
  /** Set on rules that run only with `--cluster`, in `check`, in `simulate`, or for an older KWOK. */
  readonly needs?: 'cluster' | 'file' | 'simulate' | 'older-kwok';
}

/** A field that holds code. */
export interface Source {
  readonly text: string;
  readonly path: Path;
}

/** A mistake in a field that holds code. */
export interface Report extends Details {
  readonly span: Span;
  /** It is read only if it is shown, and may be a getter. */
  readonly message: Message;
}

export interface Rule extends RuleDeclaration {
  /** A finding about a field. */
  at(path: Path, message: Message, details?: Details): Finding;
  /** A finding about a span of a field's text. */
  within(source: Source, report: Report): Finding;
}

const declared = new Map<string, Rule>();

/** Declares a rule and enters it in the catalogue, so that none can be checked yet undocumented. */
export function defineRule(declaration: RuleDeclaration): Rule {
  if (declared.has(declaration.id)) throw new Error(`the rule ${declaration.id} is declared twice`);
  const rule: Rule = {
    ...declaration,
    at: (path, message, details) => new Finding(rule, path, message, details),
    within: ({ text, path }, report) => {
      const { span, certainty, subject, fix } = report;
      // The span is often a whole node of a syntax tree.
      const code = { text, span: { start: span.start, end: span.end } };
      return new Finding(rule, path, () => worded(report.message), { code, certainty, subject, fix });
    },
  };
  declared.set(rule.id, rule);
  return rule;
}

/** Complete only once every kind is loaded, so prefer `catalogue`, which loads them. */
export function declaredRules(): ReadonlyMap<string, Rule> {
  return declared;
}
