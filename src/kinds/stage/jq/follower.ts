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
import { MAX_PROBLEMS, type Problem } from '../../../languages/problem.ts';
import { FLOW_OF } from './functions.ts';
import { isFilter } from './indexes.ts';
import { keyAsPath } from './key-as-path.ts';
import { ANYWHERE, explainMissing, fieldOf, itemsOf, listOf, oneOf, type Place } from './place.ts';

/** Follows a program's paths through the fields of a kind, and notes the steps that lead nowhere. */
export class Follower {
  readonly problems: Problem[] = [];
  private readonly variables = new Map<string, Place>();
  /** The program's own functions, which may hide a builtin. */
  private readonly defined = new Set<string>();

  constructor(private readonly text: string) {}

  /** Where the values of `node` come from, when it is run on `input`. */
  follow(node: Node, input: Place): Place {
    switch (node.type) {
      case 'identity':
        return input;
      case 'variable':
        return this.variables.get(node.name) ?? ANYWHERE;
      case 'path':
        return this.followPath(node, input);
      case 'operation':
        return this.followOperation(node, input);
      case 'call':
        return this.followCall(node, input);
      case 'binding':
        return this.followBinding(node, input);
      case 'group':
      case 'label':
        return this.follow(node.body, input);
      case 'array':
        return node.items ? listOf(this.follow(node.items, input)) : ANYWHERE;
      case 'definitions':
        for (const { name } of node.definitions) this.defined.add(name);
        return this.follow(node.body, input);
      case 'if':
        return oneOf([
          ...this.followAll(node.branches, input),
          node.otherwise ? this.follow(node.otherwise, input) : input,
        ]);
      case 'branch':
        this.follow(node.condition, input);
        return this.follow(node.result, input);
      case 'try': {
        const result = this.follow(node.body, input);
        return node.handler ? ANYWHERE : result;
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

  private followAll(nodes: readonly Node[], input: Place): Place[] {
    return nodes.map((node) => this.follow(node, input));
  }

  private followPath({ base, steps }: Path, input: Place): Place {
    let place = base ? this.follow(base, input) : input;
    for (const [position, step] of steps.entries()) {
      // A key is computed from the input of the whole path, except that gojq differs before a "?".
      const isSure = steps[position + 1]?.type !== 'optional';
      if (isSure && step.type === 'index' && !isFilter(step.key)) this.follow(step.key, input);
      place = this.followStep(step, place);
    }
    return place;
  }

  private followStep(step: Step, place: Place): Place {
    switch (step.type) {
      case 'field':
        return this.followField(step, step.name, place);
      case 'index':
        if (step.key.type === 'string') return this.followField(step, step.key.value, place);
        return place.type.type === 'map' || isPosition(step.key) ? itemsOf(place) : ANYWHERE;
      case 'iterate':
        return itemsOf(place);
      case 'slice':
      case 'optional':
        return place;
    }
  }

  private followField(step: Step, name: string, place: Place): Place {
    if (this.problems.length >= MAX_PROBLEMS) return ANYWHERE;
    const field = fieldOf(place, name);
    const message = this.misreadKey(step, place) ?? (field ? undefined : explainMissing(place, name));
    if (message === undefined) return field ?? ANYWHERE;
    this.problems.push({ offset: step.start, message });
    return ANYWHERE;
  }

  /** Some keys compile as paths: `.labels.example.com` steps into a string, and `.labels.zone-1` subtracts from one. */
  private misreadKey({ start, end }: Step, { type }: Place): string | undefined {
    const isCutShort =
      type.type === 'map' &&
      type.items.type === 'string' &&
      /^\w[-/]\w/.test(this.text.slice(end - 1, end + 2));
    return isCutShort || type.type === 'string' ? keyAsPath(this.text, start)?.message : undefined;
  }

  private followOperation({ family, operands }: Operation, input: Place): Place {
    switch (family) {
      case 'pipe':
        return operands.reduce((place, operand) => this.follow(operand, place), input);
      case 'comma':
      case 'alternative':
        return oneOf(
          this.followAll(
            operands.filter((operand) => !isBlank(operand)),
            input,
          ),
        );
      case 'assignment':
        // It may well make a field that the kind lacks.
        return ANYWHERE;
      default:
        this.followAll(operands, input);
        return ANYWHERE;
    }
  }

  private followCall({ name, args }: Call, input: Place): Place {
    const flow = FLOW_OF.get(`${name}/${args.length}`);
    if (!flow || this.defined.has(name)) return ANYWHERE;
    return flow(input, (position, subject) =>
      args[position] ? this.follow(args[position], subject) : ANYWHERE,
    );
  }

  /** Only a lone `$name` takes on the source's place; the variables of other patterns could hold anything. */
  private followBinding({ source, patterns, body }: Binding, input: Place): Place {
    const place = this.follow(source, input);
    const hidden = new Map<string, Place>();
    for (const pattern of patterns) {
      walk(pattern, (node) => {
        if (node.type !== 'capture' || hidden.has(node.name)) return;
        hidden.set(node.name, this.variables.get(node.name) ?? ANYWHERE);
        this.variables.set(node.name, node === pattern && patterns.length === 1 ? place : ANYWHERE);
      });
    }
    const result = this.follow(body, input);
    for (const [name, outer] of hidden) this.variables.set(name, outer);
    return result;
  }
}

/** `0` or `-1`. */
function isPosition(key: Query): boolean {
  const number = key.type === 'sign' ? key.operand : key;
  return number.type === 'literal' && typeof number.value === 'number';
}

/** `{}`, `[]` or `empty`: the usual fallbacks, which add nothing to step into. */
function isBlank(query: Query): boolean {
  if (query.type === 'call') return query.name === 'empty';
  return (query.type === 'object' || query.type === 'array') && childrenOf(query).length === 0;
}
