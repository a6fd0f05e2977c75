import { spend } from '../../../core/budget.ts';
import { replace } from '../../../core/fix.ts';
import type { Span } from '../../../core/span.ts';
import {
  type Binary,
  childrenOf,
  type Comprehension,
  type Expression,
  type Select,
} from '../../../languages/cel/tree.ts';
import type { CodeFindings } from '../code-findings.ts';
import type { StageContext } from '../context.ts';
import { impossibleValue, whyNeverEqual } from '../impossible-values.ts';
import { explainMissing, type Meant, meantNames } from '../missing-field.ts';
import { alwaysSet, contradiction, type Terms, whyNeverAbsent } from '../terms.ts';
import {
  ANYWHERE,
  fieldOf,
  isTime,
  itemsOf,
  listOf,
  nameOf,
  rootOf,
  someOf,
  type TypedPath,
} from '../typed-path.ts';
import { constantOf } from './program.ts';
import { unknownField } from './rules.ts';

/** Follows an expression's paths through the fields of a kind, which cel-go takes for a plain map. */
export class PathChecker {
  /** Where the values of each node come from, where that is known. */
  readonly paths = new Map<Expression, TypedPath>();
  private readonly variables: Map<string, TypedPath>;
  private readonly isTyped: boolean;

  constructor(
    private readonly findings: CodeFindings,
    { input, target }: StageContext,
  ) {
    this.variables = new Map([['self', rootOf(input)]]);
    this.isTyped = target.typed !== undefined;
  }

  follow(node: Expression): TypedPath {
    spend();
    const path = this.pathOf(node);
    if (path !== ANYWHERE) this.paths.set(node, path);
    return path;
  }

  /** Adds the comparisons that must all hold for a selector to match. */
  addTerms(node: Expression, terms: Terms): void {
    if (node.type === 'logical' && node.operator === '&&') {
      for (const operand of node.operands) this.addTerms(operand, terms);
    }
    const has = node.type === 'unary' && node.operator === '!' ? node.operand : node;
    if (has.type === 'has') this.addPresence(has, has === node, terms);
    if (node.type !== 'binary') return;
    const { text, isPlain } = this.paths.get(node.left) ?? ANYWHERE;
    const compared = comparedIn(node).map(constantOf);
    // Go reads a missing string as "", which jq does not.
    const values = compared.filter((value) => typeof value === 'string').filter(Boolean);
    if (text === undefined || !isPlain || values.length === 0 || values.length < compared.length) return;
    const operator = node.operator.text === '!=' ? 'NotIn' : 'In';
    const why = terms.add({ subject: text, hasOneValue: true, operator, values });
    this.findings.report(contradiction, node, why);
  }

  /** Only strings are added, since `has()` may miss an empty struct, a zero or a false that jq finds. */
  private addPresence(node: Select, exists: boolean, terms: Terms): void {
    const field = fieldOf(this.paths.get(node.operand) ?? ANYWHERE, node.field.text);
    if (field?.text === undefined || !field.isPlain || field.schema.type !== 'string') return;
    if (!exists && field.isAlwaysSet) this.findings.report(alwaysSet, node, whyNeverAbsent(field));
    const operator = exists ? 'Exists' : 'DoesNotExist';
    const why = terms.add({ subject: field.text, hasOneValue: true, operator, values: [] });
    this.findings.report(contradiction, node, why);
  }

  private pathOf(node: Expression): TypedPath {
    switch (node.type) {
      case 'name':
        return this.variables.get(node.name) ?? ANYWHERE;
      case 'select':
        return this.followField(this.follow(node.operand), node.field.text, node.field, 'this fails');
      case 'has':
        this.followField(this.follow(node.operand), node.field.text, node.field, 'this is always false');
        return ANYWHERE;
      case 'index': {
        const [from, key] = [this.follow(node.operand), constantOf(node.index)];
        this.follow(node.index);
        return typeof key === 'string'
          ? this.followField(from, key, node.index, 'this fails')
          : itemsOf(from);
      }
      case 'comprehension':
        return this.followComprehension(node);
      default:
        for (const child of childrenOf(node)) this.follow(child);
        if (node.type === 'binary') this.checkComparison(node);
        return ANYWHERE;
    }
  }

  private followField(from: TypedPath, name: string, span: Span, effect: string): TypedPath {
    const field = fieldOf(from, name);
    // The compiler has checked the fields of a Pod or a Node.
    if (!field && !this.isTyped) {
      const toItems = 'reach its items with [0] or .exists(x, ...)';
      const meant: Meant = () => meantNames(from, this.findings.code.text, span.start);
      this.findings.report(unknownField, span, explainMissing(from, name, effect, toItems, meant), from);
    }
    return field ?? ANYWHERE;
  }

  private followComprehension({ macro, range, variable, predicate, transform }: Comprehension): TypedPath {
    const list = this.follow(range);
    const isList = list.schema.type === 'list';
    const outer = this.variables.get(variable.name) ?? ANYWHERE;
    this.variables.set(variable.name, isList ? itemsOf(list) : ANYWHERE);
    if (predicate) this.follow(predicate);
    const mapped = transform && listOf(this.follow(transform));
    this.variables.set(variable.name, outer);
    return mapped ?? (macro === 'filter' && isList ? someOf(list) : ANYWHERE);
  }

  private checkComparison(node: Binary): void {
    for (const compared of comparedIn(node)) this.checkValue(node.left, compared);
    if (node.operator.text === '==' || node.operator.text === '!=') this.checkValue(node.right, node.left);
  }

  private checkValue(subject: Expression, compared: Expression): void {
    const field = this.paths.get(subject);
    if (!field || compared.type !== 'literal') return;
    if (compared.scalar === 'null' && this.isTyped && isTime(field)) {
      const message = `KWOK gives an unset time as the year 1, so ${nameOf(field)} is never null; test it with has(...)`;
      this.findings.report(impossibleValue, compared, message, field);
    }
    const value = constantOf(compared);
    if (value === undefined) return;
    const mark = this.findings.code.text[compared.start] === "'" ? "'" : '"';
    const why = whyNeverEqual(field, value, (meant) =>
      /["'\\]/.test(meant) ? [] : replace(compared, mark + meant + mark),
    );
    this.findings.report(impossibleValue, compared, why, field);
  }
}

/** What the left side of a test for equality is held against. */
function comparedIn({ operator, right }: Binary): readonly Expression[] {
  if (operator.text === 'in') return right.type === 'list' ? right.items : [];
  return operator.text === '==' || operator.text === '!=' ? [right] : [];
}
