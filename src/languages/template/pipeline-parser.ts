// Parses what stands inside an action:
//
//     pipeline = [ variable [ "," variable ] ( ":=" | "=" ) ] command { "|" command } [ "|" ]
//     command  = operand { space operand }
//     operand  = constant | "." | ( field | variable | function | "(" pipeline ")" ) { field }

import type { Span } from '../../core/span.ts';
import { quote } from '../../core/wording.ts';
import { SyntaxProblem } from '../problem.ts';
import { missingSpace, notAnOperand, strayCharacter } from './hints.ts';
import type { Lexer } from './lexer.ts';
import { characterValue, stringValue } from './strings.ts';
import type { Command, FunctionName, Operand, Pipeline, StringLiteral, Target } from './tree.ts';

const CONSTANTS = new Set<Operand['type']>(['boolean', 'character', 'nil', 'number', 'string']);

/** Blocks and parentheses together. Real templates stay under ten, and any walk may safely recurse this far. */
export const MAX_DEPTH = 100;

/** The depth inside the block or parenthesis that `opening` starts. */
export function deeper(depth: number, opening: Span): number {
  if (depth < MAX_DEPTH) return depth + 1;
  const message = `nested more than ${MAX_DEPTH} levels deep; move a part into a variable or a define`;
  throw new SyntaxProblem(opening, message, 'depth');
}

/** Stops at the `}}` or `)` after the pipeline. Only a `range` may set two variables. */
export function parsePipeline(lexer: Lexer, depth: number, maxTargets = 1): Pipeline {
  const { start } = lexer;
  const targets = atTarget(lexer) ? parseTargets(lexer, maxTargets) : [];
  const reassigns = targets.length > 0 && !lexer.accept(':=') && lexer.accept('=');
  const commands: [Command, ...Command[]] = [parseCommand(lexer, depth)];
  while (lexer.accept('|') && !atClose(lexer)) commands.push(parsePipedCommand(lexer, depth));
  return { type: 'pipeline', start, end: lexer.previousEnd, targets, reassigns, commands };
}

export function parseString(lexer: Lexer): StringLiteral {
  const { start, end } = lexer;
  const value = stringValue(lexer.text, lexer);
  lexer.advance();
  return { type: 'string', start, end, value };
}

function parseTargets(lexer: Lexer, maxTargets: number): Target[] {
  const targets: Target[] = [];
  // After the comma, Go also takes a variable that starts the value: `range $i, $list`.
  while (atTarget(lexer)) {
    targets.push({ start: lexer.start, end: lexer.end, name: lexer.take() });
    if (!lexer.accept(',')) break;
    if (targets.length === maxTargets || !lexer.is('variable')) {
      const message = 'only range sets more than one variable, and only two; write range $i, $item := .list';
      throw new SyntaxProblem({ start: lexer.previousEnd - 1, end: lexer.previousEnd }, message, 'targets');
    }
  }
  return targets;
}

function parsePipedCommand(lexer: Lexer, depth: number): Command {
  if (lexer.is('|') && !lexer.spaced) throw strayCharacter(lexer.text, lexer.start - 1);
  const command = parseCommand(lexer, depth);
  const { head } = command;
  if (CONSTANTS.has(head.type) || (head.type === 'field' && head.fields.length === 0)) {
    const value = quote(lexer.text.slice(head.start, head.end));
    const message = `nothing can be piped into the value ${value}; name a function first, such as default`;
    throw new SyntaxProblem(head, message, `| ${value}`);
  }
  return command;
}

function parseCommand(lexer: Lexer, depth: number): Command {
  const head = parseOperand(lexer, depth);
  const args: Operand[] = [];
  while (!lexer.is('|') && !atClose(lexer)) {
    const { spaced } = lexer;
    const operand = parseOperand(lexer, depth);
    if (!spaced) throw missingSpace(lexer.text, args.at(-1) ?? head);
    args.push(operand);
  }
  return { type: 'command', start: head.start, end: lexer.previousEnd, head, args };
}

function parseOperand(lexer: Lexer, depth: number): Operand {
  const { token, text, start, end } = lexer;
  switch (token) {
    case 'field': {
      const fields = parseFields(lexer);
      return { type: 'field', start, end: lexer.previousEnd, fields };
    }
    case '.':
      lexer.advance();
      return { type: 'field', start, end, fields: [] };
    case 'variable': {
      const name = lexer.take();
      const fields = atAttachedField(lexer) ? parseFields(lexer) : [];
      return { type: 'variable', start, end: lexer.previousEnd, name, fields };
    }
    case 'function':
      return withFields(lexer, { type: 'function', start, end, name: lexer.take() });
    case '(':
      return withFields(lexer, parseParenthesized(lexer, depth));
    case 'string':
      return parseString(lexer);
    case 'character':
      lexer.advance();
      return { type: 'character', start, end, codePoint: characterValue(text, { start, end }) };
    case 'number':
      return { type: 'number', start, end, text: lexer.take() };
    case 'true':
    case 'false':
      lexer.advance();
      return { type: 'boolean', start, end, value: token === 'true' };
    case 'nil':
      lexer.advance();
      return { type: 'nil', start, end };
    default:
      throw notAnOperand(text, token, lexer);
  }
}

function parseParenthesized(lexer: Lexer, depth: number): Pipeline {
  const { start, end } = lexer;
  lexer.advance();
  const pipeline = parsePipeline(lexer, deeper(depth, { start, end }));
  if (!lexer.accept(')'))
    throw new SyntaxProblem({ start, end: lexer.previousEnd }, 'this "(" is never closed; add ")" before }}');
  return { ...pipeline, start, end: lexer.previousEnd };
}

function withFields(lexer: Lexer, operand: FunctionName | Pipeline): Operand {
  if (!atAttachedField(lexer)) return operand;
  const fields = parseFields(lexer);
  return { type: 'chain', start: operand.start, end: lexer.previousEnd, operand, fields };
}

function parseFields(lexer: Lexer): string[] {
  const fields = [lexer.take(1)];
  while (atAttachedField(lexer)) fields.push(lexer.take(1));
  return fields;
}

function atTarget(lexer: Lexer): boolean {
  if (!lexer.is('variable')) return false;
  const next = lexer.peek();
  return next === ':=' || next[0] === ',' || (next[0] === '=' && next !== '==');
}

function atAttachedField(lexer: Lexer): boolean {
  return lexer.is('field') && !lexer.spaced;
}

function atClose(lexer: Lexer): boolean {
  return lexer.is('}}') || lexer.is(')');
}
