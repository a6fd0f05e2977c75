import { type Advice, advised, wordsOf, write } from '../../core/advice.ts';
import { replace } from '../../core/fix.ts';
import { pointAt, type Span, spanOf } from '../../core/span.ts';
import { printable, quote } from '../../core/wording.ts';
import { advisedProblem, type Problem, SyntaxProblem } from '../problem.ts';
import { characterAt } from '../syntax.ts';
import { actionAt, OPERAND } from './action-text.ts';
import { isKeyword, type Token } from './token.ts';
import type { Operand } from './tree.ts';

const COMPARISONS = { '==': 'eq', '!=': 'ne', '<=': 'le', '>=': 'ge', '<': 'lt', '>': 'gt' };

/** What people bring from other languages, and how a template says it. The first match counts. */
const FOREIGN_SYNTAX: readonly (readonly [string, string])[] = [
  ...Object.entries(COMPARISONS).map(([operator, name]) => [operator, `compare with ${name} a b`] as const),
  ['&&', 'write and a b'],
  ['||', 'write or a b'],
  ['!', 'write not a'],
  ['[', 'write index .list 0 or index .map "key"'],
  ['?', 'write ternary a b condition'],
  ['/*', 'a comment must touch its braces: {{/* ... */}}'],
  ['*', 'write mul a b'],
  ['/', 'write div a b'],
  ['%', 'write mod a b'],
  ['{{', 'actions do not nest, so close the one before with }} or use parentheses'],
  ['}', 'an action ends with }}'],
  [',', 'separate arguments with spaces'],
  [':=', 'only a $variable at the start of an action can be set'],
  ['=', 'compare with eq a b, or set a variable with $name = value'],
  [':', 'close the action with }} first, or declare a variable with $name := value'],
];

const FUNCTION_OF_OPERATOR = new Map(Object.entries({ ...COMPARISONS, '+': 'add', '-': 'sub', '*': 'mul' }));

/** An operator between two operands, which are all that a condition, a variable's value or an action holds. */
const INFIX = new RegExp(String.raw`^((?:else )?if |\$\w+ :?= |)(${OPERAND}) (\S\S?) (${OPERAND})(?= \||$)`);

/** Far enough to see any real path, and near enough to keep a message short. */
const LONGEST_PATH = 120;

/** Explains a problem as an operator that was written between its operands, if it lies at one. */
export function infixOperator(text: string, { span }: Problem): Problem | undefined {
  const action = actionAt(text, span.start);
  const [written = '', before = '', left = '', operator = '', right = ''] =
    INFIX.exec(action?.text ?? '') ?? [];
  const name = FUNCTION_OF_OPERATOR.get(operator);
  if (!action || !name || span.start !== action.start + before.length + left.length + 1) return undefined;
  // Without a whole number beside it, "+" may be meant to join strings, or to add fractions.
  if (/[-+*]/.test(operator) && !/^\d+$/.test(right)) return undefined;
  const call = write(`${name} ${left} ${right}`, {
    start: action.start + before.length,
    end: action.start + written.length,
  });
  return {
    span: spanOf(operator, span.start),
    ...advised(`unexpected ${quote(operator)} in an action`, call),
  };
}

/** Explains the character at `offset`, which cannot stand there. */
export function strayCharacter(text: string, offset: number): SyntaxProblem {
  const [found, advice] = FOREIGN_SYNTAX.find(([syntax]) => text.startsWith(syntax, offset)) ?? [
    characterAt(text, offset),
    'remove it, or put it in a string',
  ];
  return new SyntaxProblem(spanOf(found, offset), `unexpected ${quote(found)} in an action; ${advice}`);
}

/** Explains the character at `offset`, which touches the name before it. */
export function characterAfterName(text: string, offset: number): SyntaxProblem {
  const next = text.slice(offset, offset + 3);
  const span = { start: offset, end: offset + 1 };
  if (next === '-}}') {
    const message = 'a trim marker needs a space before it; write " -}}"';
    return new SyntaxProblem(span, message, next, replace(pointAt(offset), ' '));
  }
  const lookUp = /^[-/]\w/.test(next) ? asLookUp(text, offset) : undefined;
  if (lookUp === undefined && !/^(?:["'`$+-]|=[^=])/.test(next)) return strayCharacter(text, offset);
  const problem = `a name cannot contain ${quote(next.charAt(0))}`;
  return advisedProblem(span, problem, lookUp ?? 'put a space before it', lookUp && wordsOf(lookUp));
}

/** Explains the token at `span`, which stands where a value should. */
export function notAnOperand(text: string, token: Token, span: Span): SyntaxProblem {
  if (isKeyword(token)) {
    return new SyntaxProblem(span, `the keyword "${token}" cannot stand here; give it a {{ }} of its own`);
  }
  if (token !== '}}' && token !== ')' && token !== '|') return strayCharacter(text, span.start);
  return new SyntaxProblem(span, `a value is missing before "${token}"; add one, such as .metadata.name`);
}

/** Explains why the next operand may not touch `before`. */
export function missingSpace(text: string, before: Operand): SyntaxProblem {
  const source = printable(text.slice(before.start, before.end));
  const next = text.slice(before.end, before.end + 2);
  let advice = 'put a space between two operands';
  if (next[0] === '(' && before.type === 'function')
    advice = `arguments follow after a space, as in ${source} .value`;
  else if (/^\.\d/.test(next)) advice = `take an item with index ${source} 0`;
  else if (next[0] === '.') advice = 'a dot joins two field names, as in .metadata.name';
  const message = `unexpected ${quote(next.charAt(0))} right after ${source}; ${advice}`;
  return new SyntaxProblem({ start: before.end, end: before.end + 1 }, message, source + next.charAt(0));
}

/** Turns the path around `offset`, such as `.metadata.labels.app-name`, into a call of `index`. */
function asLookUp(text: string, offset: number): Advice | undefined {
  const words = text.slice(Math.max(0, offset - LONGEST_PATH), offset).split(/[^\w.$]/);
  const path = words.at(-1) ?? '';
  if (!/^(?:\$\w*)?\./.test(path)) return undefined;
  // The keys of these two maps often hold dots themselves.
  const map = /\.(?:labels|annotations)(?=\.)/.exec(path);
  const split = map ? map.index + map[0].length : path.lastIndexOf('.');
  const [rest = ''] = text.slice(offset, offset + LONGEST_PATH).split(/[^\w./-]/);
  const call = `index ${path.slice(0, split) || '.'} "${path.slice(split + 1)}${rest}"`;
  const span = spanOf(path + rest, offset - path.length);
  const isAlone = /[{(|=]-? *$/.test(text.slice(Math.max(0, span.start - 8), span.start));
  // Outside those maps, .replicas-1 may be a subtraction. A path after ")" belongs to what stands before it.
  const isKey = (map !== null || /^(?:-[a-z]\w*)+$/.test(rest)) && text[span.start - 1] !== ')';
  return write(isAlone ? call : `(${call})`, isKey ? span : undefined);
}
