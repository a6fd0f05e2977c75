import { advised, write } from '../../../core/advice.ts';
import { spend } from '../../../core/budget.ts';
import { type Span, spanOf } from '../../../core/span.ts';
import {
  type Binding,
  type Call,
  childrenOf,
  type Node,
  type Operation,
  type Path,
  type Query,
  type Step,
  walk,
} from '../../../languages/jq/tree.ts';
import type { CodeFindings } from '../code-findings.ts';
import { impossibleValue } from '../impossible-values.ts';
import { explainMissing, type Meant, meantSteps, withoutRepeatedSteps } from '../missing-field.ts';
import { ANYWHERE, fieldOf, itemsOf, listOf, someOf, type TypedPath } from '../typed-path.ts';
import { Comparisons, whyNoTypeName } from './comparisons.ts';
import { arithmetic, asText, FLOW_OF, INT, INT_OR_FLOAT, oneOf, TO_ITEMS, TRUTH } from './functions.ts';
import { keyAsPath } from './key-as-path.ts';
import { whyCallFails, whyStepFails, whySumFails } from './operands.ts';
import {
  assignmentAsTest,
  constantTest,
  filterAsIndex,
  keyIsSubtraction,
  unknownField,
  wrongInput,
} from './rules.ts';
import { assignmentIn, constantOf, explainFilter, isBlank, isFilter } from './syntax.ts';

/** Follows a program's paths through the fields of a kind, and notes the steps and tests that lead nowhere. */
export class PathChecker {
  /** The input of each call of `tostring`. */
  readonly stringified = new Map<Node, TypedPath>();
  private readonly variables = new Map<string, TypedPath>();
  /** The program's own functions, which may hide a builtin. */
  private readonly defined = new Set<string>();
  private readonly comparisons: Comparisons;

  constructor(private readonly findings: CodeFindings) {
    this.comparisons = new Comparisons(findings);
  }

  /** Where the values of `node` come from, when it is run on `input`. */
  follow(node: Node, input: TypedPath): TypedPath {
    spend();
    switch (node.type) {
      case 'identity':
        return input;
      case 'literal':
        if (typeof node.value !== 'number') return ANYWHERE;
        return /^\d+$/.test(this.findings.code.text.slice(node.start, node.end)) ? INT : INT_OR_FLOAT;
      case 'variable':
        return this.variables.get(node.name) ?? ANYWHERE;
      case 'path':
        return this.followPath(node, input);
      case 'operation':
        return this.followOperation(node, input);
      case 'call':
        return this.followCall(node, input);
      case 'binding':
        return someOf(this.followBinding(node, input));
      case 'group':
      case 'label':
        return this.follow(node.body, input);
      case 'interpolation': {
        const parts = node.parts.filter((part) => constantOf(part) !== '');
        const [only, other] = this.followAll(parts, input);
        return only && !other ? asText(only) : ANYWHERE;
      }
      case 'array':
        return node.items ? listOf(this.follow(node.items, input)) : ANYWHERE;
      case 'definitions':
        for (const { name } of node.definitions) this.defined.add(name);
        // A parameter may hide a variable, so the variables are followed in a definition only where there are none.
        if (this.variables.size === 0) this.followAll(node.definitions, ANYWHERE);
        return this.follow(node.body, input);
      case 'if':
        return oneOf([
          ...this.followAll(node.branches, input),
          node.otherwise ? this.follow(node.otherwise, input) : input,
        ]);
      case 'branch':
        this.followCondition(node.condition, input);
        return this.follow(node.result, input);
      case 'try': {
        const result = this.follow(node.body, input);
        return node.handler ? ANYWHERE : someOf(result);
      }
      case 'reduce':
      case 'foreach':
        this.followAll([node.source, node.initial], input);
        return ANYWHERE;
      default:
        // What is left computes new values, and runs all its parts on the input.
        this.followAll(childrenOf(node), input);
        return ANYWHERE;
    }
  }

  /** `follow`, for a query whose result is taken as true or false. */
  followCondition(query: Query, input: TypedPath): TypedPath {
    const equals = assignmentIn(query);
    if (equals) {
      const why = advised('"=" sets the field, and so tests nothing', write('==', equals));
      this.findings.report(assignmentAsTest, equals, why);
    }
    return this.follow(query, input);
  }

  private followAll(nodes: readonly Node[], input: TypedPath): TypedPath[] {
    return nodes.map((node) => this.follow(node, input));
  }

  private followPath({ base, steps, start }: Path, input: TypedPath): TypedPath {
    const { text } = this.findings.code;
    let path = base ? this.follow(base, input) : input;
    for (const [position, step] of steps.entries()) {
      spend();
      // A key is computed from the input of the whole path, except that gojq differs before a "?".
      if (step.type === 'index')
        this.followKey(step.key, steps[position + 1]?.type === 'optional' ? ANYWHERE : input);
      const from = path;
      const meant: Meant = () =>
        (step.type === 'field' ? meantSteps(from, text, step, TO_ITEMS) : undefined) ??
        (base ? undefined : withoutRepeatedSteps(input, text, start));
      path = this.followStep(step, from, meant);
    }
    return path;
  }

  private followKey(key: Query, input: TypedPath): void {
    const { text } = this.findings.code;
    if (isFilter(key)) this.findings.report(filterAsIndex, key, { message: () => explainFilter(text, key) });
    else this.follow(key, input);
  }

  private followStep(step: Step, from: TypedPath, meant: Meant): TypedPath {
    this.findings.report(wrongInput, step, whyStepFails(step, from), from);
    switch (step.type) {
      case 'field':
        return this.followField(step, step.name, from, meant);
      case 'index':
        if (step.key.type === 'string') return this.followField(step, step.key.value, from, meant);
        return from.schema.type === 'map' || typeof constantOf(step.key) === 'number'
          ? itemsOf(from)
          : ANYWHERE;
      case 'iterate':
        return itemsOf(from);
      case 'slice':
        return from.schema.type === 'list' ? someOf(from) : ANYWHERE;
      case 'optional':
        return from;
    }
  }

  private followField(step: Step, name: string, from: TypedPath, meant: Meant): TypedPath {
    return this.isMisreadKey(step, from) ? ANYWHERE : this.stepInto(from, name, step, meant);
  }

  private stepInto(from: TypedPath, name: string, span: Span, meant?: Meant): TypedPath {
    const field = fieldOf(from, name);
    if (field) return field;
    const why = explainMissing(from, name, 'KWOK finds no value', TO_ITEMS, meant);
    this.findings.report(unknownField, span, why, from);
    return ANYWHERE;
  }

  /** Some keys compile as paths: `.labels.example.com` steps into a string, and `.labels.zone-1` subtracts from one. */
  private isMisreadKey({ start, end }: Step, { schema }: TypedPath): boolean {
    const { text } = this.findings.code;
    const isStringMap = schema.type === 'map' && schema.items.type === 'string';
    const around = text.slice(end - 1, end + 2);
    const isCutShort = isStringMap && /^\w[-/]\w/.test(around);
    const key = isCutShort || schema.type === 'string' ? keyAsPath(text, start) : undefined;
    const rule = /^\w-\w/.test(around) ? keyIsSubtraction : unknownField;
    if (key) this.findings.report(rule, key.span, key);
    return key !== undefined;
  }

  private followOperation(node: Operation, input: TypedPath): TypedPath {
    const { family, operands } = node;
    switch (family) {
      case 'pipe':
        return operands.reduce((path, operand) => this.follow(operand, path), input);
      case 'comma':
      case 'alternative': {
        const parts = operands.filter((operand) => !isBlank(operand));
        return oneOf(this.followAll(parts, input));
      }
      case 'assignment':
        // It may well make a field that the kind lacks.
        return ANYWHERE;
      case 'comparison':
        return this.followComparison(node, input);
      case 'and':
      case 'or':
        return this.followLogic(node, input);
      case 'sum':
      case 'product':
        return this.followArithmetic(node, input);
    }
  }

  private followComparison(node: Operation, input: TypedPath): TypedPath {
    const paths = this.followAll(node.operands, input);
    if (!this.defined.has('type')) this.findings.report(impossibleValue, node, whyNoTypeName(node.operands));
    this.comparisons.check(node, paths);
    return TRUTH;
  }

  private followLogic({ operands }: Operation, input: TypedPath): TypedPath {
    const why = 'a string counts as true by itself; repeat the comparison for it, or write | IN("a", "b")';
    for (const operand of operands) {
      if (operand.type === 'string') this.findings.report(constantTest, operand, why);
      this.followCondition(operand, input);
    }
    return TRUTH;
  }

  private followArithmetic({ operands, operators }: Operation, input: TypedPath): TypedPath {
    const paths = this.followAll(operands, input);
    const [first = ANYWHERE] = paths;
    const [operator] = operators;
    if (operator?.symbol === '+')
      this.findings.report(wrongInput, operator, whySumFails(first, operands[1]), first);
    return arithmetic(paths, operators);
  }

  /** What a builtin asks of its input. */
  private checkCall(call: Call, input: TypedPath): void {
    const { name, args } = call;
    const [first] = args;
    if (name === 'IN' && first && args.length === 1) {
      const isSeveral = first.type === 'operation' && first.family === 'comma';
      for (const operand of isSeveral ? first.operands : [first]) this.comparisons.compare(input, operand);
    }
    if (name === 'has' && first?.type === 'string' && input.schema.type === 'object')
      this.stepInto(input, first.value, first);
    this.findings.report(wrongInput, spanOf(name, call.start), whyCallFails(call, input), input);
  }

  private followCall(call: Call, input: TypedPath): TypedPath {
    const { name, args } = call;
    if (this.defined.has(name)) return ANYWHERE;
    this.checkCall(call, input);
    if (name === 'tostring') this.stringified.set(call, input);
    const flow = FLOW_OF.get(`${name}/${args.length}`);
    if (!flow) return ANYWHERE;
    return flow(input, {
      value: (at, subject) => (args[at] ? this.follow(args[at], subject) : ANYWHERE),
      condition: (at, subject) => (args[at] ? this.followCondition(args[at], subject) : ANYWHERE),
    });
  }

  /** Only a lone `$name` takes on the source's path; the variables of other patterns could hold anything. */
  private followBinding({ source, patterns, body }: Binding, input: TypedPath): TypedPath {
    const path = this.follow(source, input);
    const hidden = new Map<string, TypedPath>();
    for (const pattern of patterns) {
      walk(pattern, (node) => {
        if (node.type !== 'capture' || hidden.has(node.name)) return;
        hidden.set(node.name, this.variables.get(node.name) ?? ANYWHERE);
        this.variables.set(node.name, node === pattern && patterns.length === 1 ? path : ANYWHERE);
      });
    }
    const result = this.follow(body, input);
    for (const [name, outer] of hidden) this.variables.set(name, outer);
    return result;
  }
}
