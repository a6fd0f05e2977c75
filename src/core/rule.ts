import { Finding, type Message, worded } from './finding.ts';
import type { Path } from './path.ts';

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

export interface Rule extends RuleDeclaration {
  /** A finding about a field. */
  at(path: Path, message: Message): Finding;
  /** A finding at a UTF-16 offset inside a field's text. The message is read only if it is shown, and may be a getter. */
  within(source: Source, problem: { readonly offset: number; readonly message: Message }): Finding;
}

const declared = new Map<string, Rule>();

/** Declares a rule and enters it in the catalogue, so that none can be checked yet undocumented. */
export function defineRule(declaration: RuleDeclaration): Rule {
  if (declared.has(declaration.id)) throw new Error(`the rule ${declaration.id} is declared twice`);
  const rule: Rule = {
    ...declaration,
    at: (path, message) => new Finding(rule, path, message),
    within: ({ text, path }, problem) =>
      new Finding(rule, path, () => worded(problem.message), { code: { text, offset: problem.offset } }),
  };
  declared.set(rule.id, rule);
  return rule;
}

/** Complete only once every kind is loaded: use `catalogue` from catalogue/index.ts. */
export function declaredRules(): ReadonlyMap<string, Rule> {
  return declared;
}
