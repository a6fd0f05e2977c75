import { type Parsed, parsing, SyntaxProblem } from '../problem.ts';
import { Cursor } from './cursor.ts';
import { KEYWORD_VALUES, numberType, numberValue, quotedValue } from './lexer.ts';
import { type Level, limitChains, limitLength, Nesting } from './limits.ts';
import { expandMacro } from './macros.ts';
import {
  type BinaryOperator,
  type Expression,
  type Literal,
  type Logical,
  ORDERINGS,
  type StructLiteral,
  type Value,
  type Word,
} from './tree.ts';

type Infix = { readonly precedence: number } & (
  | { readonly level: 'logical'; readonly text: Logical['operator'] }
  | { readonly level: Level; readonly text: BinaryOperator }
);

/** A higher precedence binds tighter, and equals group to the left. Only `? :` is looser than these. */
const TABLE: readonly Infix[] = [
  { precedence: 1, level: 'logical', text: '||' },
  { precedence: 2, level: 'logical', text: '&&' },
  ...row(3, 'comparison', ['==', '!=', 'in', ...ORDERINGS]),
  ...row(4, 'arithmetic', ['+', '-']),
  ...row(5, 'arithmetic', ['*', '/', '%']),
];

const INFIX: ReadonlyMap<string, Infix> = new Map(TABLE.map((infix) => [infix.text, infix]));

function row(precedence: number, level: Level, operators: readonly BinaryOperator[]): Infix[] {
  return operators.map((text) => ({ precedence, level, text }));
}

/** These may name a field or a method, but no variable or function. */
const RESERVED = new Set(
  'as break const continue else for function if import let loop namespace package return var void while'.split(
    ' ',
  ),
);

/** Reads the grammar of cel-go 0.26 with its standard macros, without optional or backquoted fields. */
export function parse(text: string): Parsed<Expression> {
  return parsing(() => {
    limitLength(text);
    const tree = new Parser(new Cursor(text)).whole();
    limitChains(tree);
    return tree;
  });
}

class Parser {
  private readonly nesting = new Nesting();

  constructor(private readonly cursor: Cursor) {}

  whole(): Expression {
    const tree = this.expression();
    if (this.cursor.peek().type !== 'end') throw this.cursor.unexpected('an operator or the end');
    return tree;
  }

  private expression(level: 'group' | 'conditional' = 'group'): Expression {
    const { start } = this.cursor.peek();
    this.nesting.enter(level, start);
    let node = this.operation();
    if (this.cursor.accept('?')) {
      const whenTrue = this.operation();
      this.cursor.expect(':');
      const whenFalse = this.expression('conditional');
      node = { type: 'conditional', condition: node, whenTrue, whenFalse, start, end: this.cursor.end };
    }
    this.nesting.leave(level);
    return node;
  }

  /** Operands joined by operators that bind tighter than `precedence`. */
  private operation(precedence = 0): Expression {
    const { start } = this.cursor.peek();
    let node = this.unary();
    while (true) {
      const infix = INFIX.get(this.cursor.peek().text);
      if (!infix || infix.precedence <= precedence) return node;
      node = this.infix(node, infix, start);
    }
  }

  private infix(left: Expression, { text, level, precedence }: Infix, start: number): Expression {
    if (level === 'logical') {
      const operands = [left];
      while (this.cursor.accept(text)) operands.push(this.operation(precedence));
      return { type: 'logical', operator: text, operands, start, end: this.cursor.end };
    }
    const operator = { text, start: this.cursor.take().start, end: this.cursor.end };
    this.nesting.enter(level, operator.start);
    const right = this.operation(precedence);
    this.nesting.leave(level);
    return { type: 'binary', operator, left, right, start, end: this.cursor.end };
  }

  /** A run of one operator. Pairs cancel before types are checked, so `!!1` is the int 1. */
  private unary(): Expression {
    const { text: operator, start } = this.cursor.peek();
    if ((operator !== '!' && operator !== '-') || this.atNegativeNumber()) return this.postfix();
    let count = 0;
    while (this.cursor.accept(operator)) count++;
    const operand = this.postfix();
    return count % 2 === 0 ? operand : { type: 'unary', operator, operand, start, end: this.cursor.end };
  }

  private postfix(): Expression {
    const { start } = this.cursor.peek();
    let node = this.primary();
    while (true) {
      if (this.cursor.at('[')) {
        node = { type: 'index', operand: node, index: this.enclosed(), start, end: this.cursor.end };
      } else if (this.cursor.accept('.')) {
        const field = this.cursor.name();
        node = this.cursor.at('(')
          ? this.call(node, field, start)
          : { type: 'select', operand: node, field, start, end: this.cursor.end };
      } else {
        return node;
      }
    }
  }

  private primary(): Expression {
    const { type, text, start } = this.cursor.peek();
    if (type === 'name' || text === '.') return this.atStruct() ? this.struct() : this.named();
    if (text === '(') return this.enclosed();
    if (text === '[') {
      return { type: 'list', items: this.items(() => this.expression()), start, end: this.cursor.end };
    }
    if (text === '{') {
      const entries = this.items(() => ({ key: this.expression(), value: this.entryValue() }));
      return { type: 'map', entries, start, end: this.cursor.end };
    }
    return this.literal();
  }

  private literal(): Literal {
    const { start } = this.cursor.peek();
    const sign = this.atNegativeNumber() && this.cursor.accept('-') ? -1 : 1;
    const token = this.cursor.peek();
    let value: Value | undefined = KEYWORD_VALUES.get(token.text);
    if (token.type === 'number') value = numberValue(token, sign);
    if (token.type === 'quoted') value = quotedValue(token);
    if (!value) throw this.cursor.unexpected('a value');
    return { type: 'literal', start, end: this.cursor.take().end, ...value };
  }

  private atNegativeNumber(): boolean {
    const next = this.cursor.peek(1);
    return this.cursor.at('-') && next.type === 'number' && numberType(next) !== 'uint';
  }

  /** A variable, or a call without a receiver. */
  private named(): Expression {
    const { start } = this.cursor.peek();
    const dot = this.cursor.accept('.') ? '.' : '';
    const { text, end } = this.cursor.name();
    if (RESERVED.has(text)) {
      const fix = text === 'if' ? 'write condition ? a : b' : 'it can only name a field';
      throw new SyntaxProblem({ start, end }, `"${text}" is a reserved word; ${fix}`);
    }
    const name = dot + text;
    return this.cursor.at('(')
      ? this.call(undefined, { text: name, start, end }, start)
      : { type: 'name', name, start, end };
  }

  private call(receiver: Expression | undefined, name: Word, start: number): Expression {
    const args: Expression[] = [];
    this.cursor.open();
    if (!this.cursor.atClose()) {
      do args.push(this.expression());
      while (this.cursor.accept(','));
    }
    this.cursor.close();
    return expandMacro({ type: 'call', receiver, name, args, start, end: this.cursor.end });
  }

  /** Whether a dotted name and a brace come next. */
  private atStruct(): boolean {
    for (let ahead = this.cursor.at('.') ? 1 : 0; this.cursor.peek(ahead).type === 'name'; ahead += 2) {
      const { text } = this.cursor.peek(ahead + 1);
      if (text !== '.') return text === '{';
    }
    return false;
  }

  private struct(): StructLiteral {
    const { start } = this.cursor.peek();
    let name = '';
    while (!this.cursor.at('{')) name += this.cursor.take().text;
    const entries = this.items(() => ({ field: this.cursor.name(), value: this.entryValue() }));
    return { type: 'struct', name, entries, start, end: this.cursor.end };
  }

  private entryValue(): Expression {
    this.cursor.expect(':');
    return this.expression();
  }

  private enclosed(): Expression {
    this.cursor.open();
    const node = this.expression();
    this.cursor.close();
    return node;
  }

  /** The items of a literal in brackets. Unlike arguments they may end in a comma, even when there are none. */
  private items<Item>(item: () => Item): Item[] {
    const items: Item[] = [];
    this.cursor.open();
    if (!this.cursor.accept(',')) {
      while (!this.cursor.atClose()) {
        items.push(item());
        if (!this.cursor.accept(',')) break;
      }
    }
    this.cursor.close();
    return items;
  }
}
