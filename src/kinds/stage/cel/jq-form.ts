import { printable } from '../../../core/wording.ts';
import type { Binary, Call, Comprehension, Expression, Literal } from '../../../languages/cel/tree.ts';
import { type Program, typeIn } from './program.ts';

/** A longer one would push the message past what the API server keeps of a warning. */
const LONGEST_FORM = 170;

const STRING_TESTS = new Map([
  ['startsWith', 'startswith'],
  ['endsWith', 'endswith'],
  ['contains', 'contains'],
  ['matches', 'test'],
]);

/** What JSON leaves out, and CEL still sees. */
const ZEROS: Record<string, string> = { string: '""', bool: 'false', int: '0', uint: '0', double: '0' };

/** Thrown where jq has no short form that is sure to mean the same. */
class NoJqForm extends Error {}

/** The advice to use jq, with the YAML to put in place of `cel`, if the whole expression can be said in jq. */
export function jqForm(program: Program): string | undefined {
  if (program.code.text.length > 2 * LONGEST_FORM) return undefined;
  if (program.problems.some(({ cause }) => cause !== 'hidden-field')) return undefined;
  try {
    const form = `jq: {${new Translator(program, 'self').fields(program.tree)}}`;
    return printable(form, LONGEST_FORM) === form ? `write ${form}` : undefined;
  } catch (error) {
    if (error instanceof NoJqForm) return undefined;
    throw error;
  }
}

class Translator {
  /** `input` is the one variable that jq's "." stands for here. */
  constructor(
    private readonly program: Program,
    private readonly input: string,
  ) {}

  fields(tree: Expression): string {
    if (this.program.code.use !== 'selector') return `expression: ${yaml(this.path(tree))}`;
    if (tree.type === 'comprehension' && tree.macro === 'exists') {
      return `key: ${yaml(`${this.items(tree, '')} | select(${this.body(tree)})`)}, operator: Exists`;
    }
    if (tree.type === 'binary' && tree.operator.text === '==' && isText(tree.right)) {
      return `key: ${yaml(this.path(tree.left))}, operator: In, values: [${constant(tree.right)}]`;
    }
    return `key: ${yaml(this.condition(tree))}, operator: In, values: ["true"]`;
  }

  private condition(node: Expression): string {
    switch (node.type) {
      case 'logical':
        return node.operands
          .map((operand) =>
            operand.type === 'logical' ? `(${this.condition(operand)})` : this.condition(operand),
          )
          .join(node.operator === '&&' ? ' and ' : ' or ');
      case 'unary':
        if (node.operator === '-') throw new NoJqForm();
        return `(${this.condition(node.operand)} | not)`;
      case 'has':
        return `${this.path({ ...node, type: 'select' })} != null`;
      case 'binary':
        return this.comparison(node);
      case 'call':
        return this.stringTest(node);
      case 'comprehension':
        if (node.macro === 'exists_one') return `(${this.filtered(node)} | length) == 1`;
        if (node.macro !== 'all' && node.macro !== 'exists') throw new NoJqForm();
        return `${node.macro === 'all' ? 'all' : 'any'}(${this.items(node, '?')}; ${this.body(node)})`;
      default:
        return this.path(node);
    }
  }

  private comparison({ operator: { text: operator }, left, right }: Binary): string {
    if (operator === 'in' && right.type === 'list' && right.items.length > 0 && right.items.every(isText)) {
      return `(${this.path(left)} | IN(${right.items.map(constant).join(', ')}))`;
    }
    if (operator === 'in' && isText(left) && typeIn(this.program, right).type === 'map') {
      return `${this.path(right)}[${constant(left)}] != null`;
    }
    if (!/^[=!<>]/.test(operator) || right.type !== 'literal') throw new NoJqForm();
    const counted = left.type === 'call' && left.name.text === 'size' && (left.receiver ?? left.args[0]);
    if (counted) return `(${this.collection(counted)} | length) ${operator} ${constant(right)}`;

    const zero = ZEROS[right.scalar];
    const zeroMatters = zero && (zero === constant(right) || /^[<>]/.test(operator));
    return `${zeroMatters ? `(${this.path(left)} // ${zero})` : this.path(left)} ${operator} ${constant(right)}`;
  }

  private stringTest({ receiver, name, args: [argument] }: Call): string {
    const test = STRING_TESTS.get(name.text);
    if (!test || !receiver || argument?.type !== 'literal') throw new NoJqForm();
    return `(${this.path(receiver)} // "" | ${test}(${constant(argument)}))`;
  }

  private collection(node: Expression): string {
    return node.type === 'comprehension' && node.macro === 'filter' ? this.filtered(node) : this.path(node);
  }

  private filtered(node: Comprehension): string {
    return `[${this.items(node, '?')} | select(${this.body(node)})]`;
  }

  /** The range must be a list, since CEL goes through a map's keys and jq through its values. With `?` it may be absent. */
  private items({ range }: Comprehension, suffix: '' | '?'): string {
    if (typeIn(this.program, range).type !== 'list') throw new NoJqForm();
    return `${this.collection(range)}[]${suffix}`;
  }

  private body({ variable, predicate }: Comprehension): string {
    if (!predicate) throw new NoJqForm();
    return new Translator(this.program, variable.name).condition(predicate);
  }

  private path(node: Expression): string {
    if (node.type === 'name' && node.name === this.input) return '.';
    if (node.type === 'select') return `${this.path(node.operand).replace(/^\.$/, '')}.${node.field.text}`;
    if (node.type === 'index' && node.index.type === 'literal') {
      return `${this.path(node.operand)}[${constant(node.index)}]`;
    }
    throw new NoJqForm();
  }
}

function isText(node: Expression): node is Literal {
  return node.type === 'literal' && node.scalar === 'string' && node.value !== '';
}

function constant(literal: Literal): string {
  if (literal.scalar === 'bytes') throw new NoJqForm();
  return literal.scalar === 'string' ? JSON.stringify(literal.value) : String(literal.value);
}

function yaml(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
