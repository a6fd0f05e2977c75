import { SyntaxProblem } from '../problem.ts';
import type { Call, Comprehension, Expression, Name, Select } from './tree.ts';

/** How each macro is written. With any other shape it is an ordinary call, to a function that is not there. */
export const MACRO_USAGE: ReadonlyMap<string, string> = new Map([
  ['has', 'has(a.field)'],
  ['all', 'list.all(x, condition)'],
  ['exists', 'list.exists(x, condition)'],
  ['exists_one', 'list.exists_one(x, condition)'],
  ['filter', 'list.filter(x, condition)'],
  ['map', 'list.map(x, value) or list.map(x, condition, value)'],
]);

const PREDICATE_MACROS = ['all', 'exists', 'exists_one', 'filter'] as const;

/** The macro that a call spells, or else the call. */
export function expandMacro(call: Call): Expression {
  const { receiver, name, args } = call;
  const [first, second, third] = args;
  if (!first) return call;
  if (!receiver) return name.text === 'has' && !second ? presenceTest(call, first) : call;

  const macro = name.text === 'map' ? 'map' : PREDICATE_MACROS.find((known) => known === name.text);
  if (!macro || !second || args.length > (macro === 'map' ? 3 : 2)) return call;
  const [predicate, transform] = macro === 'map' && !third ? [undefined, second] : [second, third];
  const variable = loopVariable(first, macro);
  const { start, end } = call;
  return { type: 'comprehension', macro, range: receiver, variable, predicate, transform, start, end };
}

function presenceTest({ start, end }: Call, argument: Expression): Select {
  if (argument.type === 'select' || argument.type === 'has') return { ...argument, type: 'has', start, end };
  const fix = argument.type === 'index' ? 'for a key write "key" in map' : 'write has(a.field)';
  throw new SyntaxProblem(argument, `has() takes only a field; ${fix}`);
}

function loopVariable(argument: Expression, macro: Comprehension['macro']): Name {
  if (argument.type !== 'name') {
    throw new SyntaxProblem(argument, `${macro}() first names a variable; write list.${macro}(x, ...)`);
  }
  if (argument.name === '__result__') {
    throw new SyntaxProblem(argument, 'CEL keeps the name __result__ for itself; choose another');
  }
  return argument;
}
