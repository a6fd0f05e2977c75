import { didYouMean, series } from '../../text/phrases.ts';
import { printable, quote } from '../../text/printable.ts';
import type { Declaration, Scope } from './scope.ts';

const ONE_INPUT = 'the only input is .';

/** Names from C jq, gojq's command line and other languages, with what to do without them. */
const ADVICE = new Map([
  ['input', ONE_INPUT],
  ['inputs', ONE_INPUT],
  ['debug', 'only the jq command has it, so drop it'],
  ['stderr', 'only the jq command has it, so drop it'],
  ['keys_unsorted', 'write keys'],
  ['leaf_paths', 'write paths(scalars)'],
  ['len', 'write length'],
  ['size', 'write length'],
  ['nil', 'write null'],
  ['$__loc__', 'gojq does not have it'],
  ['self', 'the input is ., so start the path with its dot'],
]);

/** Says that `wanted` is not in scope, and what was probably meant. */
export function unknownName(wanted: Declaration, scope: Scope): string {
  const { is, name } = wanted;
  const arities = scope.arities(name);
  if (is === 'function' && arities.length > 0) return wrongArity(name, wanted.arity, arities);
  const unknown = `unknown ${is} ${quote(name)}`;
  const advice = ADVICE.get(name);
  if (advice) return `${unknown}; ${advice}`;
  // Functions that start with an underscore are gojq's own workings.
  const names = scope.names(is).filter((other) => !other.startsWith('_'));
  return unknown + (didYouMean(name, names) || `; ${howToMend(wanted)}`);
}

function wrongArity(name: string, given: number, arities: readonly number[]): string {
  const takes = series(arities.map(String), 'or');
  const problem = `${quote(name)} takes ${takes} argument${takes === '1' ? '' : 's'}, not ${given}`;
  if (takes === '0') return `${problem}; pipe the value into it, as in .a | ${printable(name)}`;
  const needsMore = given > 0 && arities.some((arity) => arity > given);
  return needsMore ? `${problem}; arguments are separated by ";", not ","` : problem;
}

function howToMend(wanted: Declaration): string {
  const name = printable(wanted.name, 40);
  if (wanted.is === 'function') {
    return wanted.arity === 0
      ? `write .${name} for a field, or "${name}" for a string`
      : 'define it with def';
  }
  return wanted.is === 'label' ? `put label ${name} | before it` : `bind it first with ... as ${name} |`;
}
