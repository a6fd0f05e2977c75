// Whether a function takes the arguments that it is given.
import { type Advice, write } from '../../../core/advice.ts';
import { certainIf } from '../../../core/finding.ts';
import { replace } from '../../../core/fix.ts';
import {
  type GoType,
  nounFor,
  parameterType,
  type Signature,
  withoutMust,
  wrongCount,
} from '../signature.ts';
import { mayBeAbsent, reportAbsent } from './absence.ts';
import {
  applied,
  type Argument,
  type Call,
  converted,
  isWrittenAs,
  operandOf,
  refuse,
  textOf,
  wholeCall,
} from './call.ts';
import { TO_DATE } from './times.ts';
import { constantOf, isCollection, type Type } from './type.ts';

/** The parameter types that are checked: what each takes, and how to convert to it. */
const PARAMETERS: Partial<Record<GoType, readonly [Type['type'], string?]>> = {
  string: ['string', 'toString'],
  bool: ['bool'],
  int: ['int', 'int'],
  float64: ['float64', 'float64'],
  'time.Time': ['time', TO_DATE],
  'map[string]any': ['map'],
};

/** Sprig declares these with `any`, and panics unless the argument at this index is a list. */
const LIST_ARGUMENT = new Map([
  ...'first last rest initial reverse uniq compact append push prepend without slice concat'
    .split(' ')
    .map((name) => [name, 0] as const),
  ['has', 1],
  ['chunk', 1],
]);

/** These fail if their first argument is missing. */
const NEED_A_COLLECTION = new Set(['len', 'first', 'last', 'append', 'prepend', 'concat', 'without']);

/** These read a string that is no plain number as 0. */
const ARITHMETIC = /^(?:(?:add1?|sub|mul|div|max|min)f?|mod|atoi|int|int64|float64|ceil|floor|round)$/;

/** The advice for a list function that is given something else, keyed by its name and that type. */
const NOT_FOR_LISTS = new Map([
  ['slice string', 'use substr or trunc for a string'],
  ['concat string', 'use print to join strings'],
  ['has map', 'use hasKey for a map'],
]);

/** Reports the first thing that makes the call fail, and says whether there was none. */
export function checkArguments(call: Call, signature: Signature): boolean {
  const { name, args, scope } = call;
  // Go declares `eq` with one parameter, and fails without a second.
  const parameters =
    name === 'eq' ? [...signature.parameters, ...signature.parameters] : signature.parameters;
  const miscount = wrongCount(name, { parameters, variadic: signature.variadic }, args.length);
  if (miscount) {
    const piped = call.piped ? ', counting the piped value' : '';
    const message = (): string =>
      `${miscount}${piped}, so the template fails; write ${usage(call, parameters)}`;
    scope.report('argument-count', { span: call, subject: [name, args.length], message });
    return false;
  }
  for (const [index, arg] of args.entries()) {
    const wanted = parameterType(signature, index);
    checkValue(call, arg, wanted);
    if (accepts(wanted, arg)) continue;
    // A missing field passes as a nil map.
    const certainty = certainIf(wanted !== 'map[string]any' || !arg.type.optional);
    const advise = (): Advice =>
      otherOrder(call, signature) ?? conversion(call, arg, PARAMETERS[wanted]?.[1]);
    return refuse(call, arg, nounFor(wanted), advise, certainty);
  }
  const list = args[LIST_ARGUMENT.get(withoutMust(name)) ?? args.length];
  if (list && !['list', 'any', 'nil'].includes(list.type.type)) {
    return refuse(call, list, 'a list', () => withoutList(call, list), certainIf(!list.type.optional));
  }
  return true;
}

/** Reports an argument of the right type that may be absent, or that arithmetic cannot read. */
function checkValue(call: Call, arg: Argument, wanted: GoType): void {
  const { name, scope } = call;
  const { type } = arg;
  const plainName = withoutMust(name);
  const isNeeded =
    type.type === 'bool'
      ? wanted === 'bool'
      : isCollection(type) && NEED_A_COLLECTION.has(plainName) && arg === call.args[0];
  if (isNeeded && mayBeAbsent(type, scope, call.tested))
    reportAbsent(arg, scope, `${name} fails`, plainName !== 'first' && plainName !== 'last');
  if (type.hasUnit && ARITHMETIC.test(name)) {
    const advice = `take the unit off first, as in (${applied(call, 'trimSuffix "Gi"', arg).slice(1, -1)} | atoi)`;
    scope.report('misread-argument', {
      span: arg,
      message: `${name} reads a quantity such as 256Gi as 0; ${advice}`,
    });
  }
}

function accepts(wanted: GoType, { type, isLiteral }: Argument): boolean {
  if (wanted === 'any') return true;
  const expected = PARAMETERS[wanted]?.[0] ?? type.type;
  if (type.type === expected || type.type === 'any' || type.type === 'nil') return true;
  if (!isLiteral) return false;
  return wanted === 'float64' || (wanted === 'int' && !constantOf(type)?.includes('.'));
}

/** The advice for an argument that is not the list that it should be. */
function withoutList({ name, args }: Call, given: Argument): string {
  if (args.some(({ type }) => type.type === 'list'))
    return `the list goes ${given === args[0] ? 'first' : 'last'}`;
  return NOT_FOR_LISTS.get(`${withoutMust(name)} ${given.type.type}`) ?? 'pass a list';
}

/** How the call is written. One that is probably an argument of another needs parentheses. */
function usage({ name, args }: Call, parameters: Signature['parameters']): string {
  const words = [name, ...parameters.map((one) => one.name ?? (one.type === 'any' ? 'value' : one.type))];
  return args.length === 0 || args.length > parameters.length + 1 ? `(${words.join(' ')})` : words.join(' ');
}

/** The call with its first and last arguments swapped, if the function would take that. */
function otherOrder(call: Call, signature: Signature): Advice | undefined {
  const [first, ...rest] = call.args;
  const last = rest.pop();
  if (!first || !last) return undefined;
  const swapped = [last, ...rest, first];
  if (!swapped.every((arg, index) => accepts(parameterType(signature, index), arg))) return undefined;
  const texts = swapped.map((arg) => operandOf(call, arg));
  // Of more arguments, or of two that are both computed, some other order or a conversion may be meant.
  const isSure =
    rest.length === 0 &&
    swapped.some(({ type }) => constantOf(type) !== undefined) &&
    swapped.every(({ type }) => type.type !== 'json.Number');
  return write([call.name, ...texts].join(' '), isSure ? wholeCall(call) : undefined);
}

function conversion(call: Call, arg: Argument, convert: string | undefined): Advice {
  const other = textOf(call, arg).toLowerCase();
  if (convert === TO_DATE && call.scope.analysis.environment.signature(other)) return write(other, arg);
  if (call.name === 'ternary') return `test it, as in ${applied(call, 'eq "true"', arg)}`;
  if (call.name === 'contains' && arg.type.type === 'list') return 'for a list, write has in its place';
  const constant = constantOf(arg.type) ?? '';
  const { type } = arg.type;
  if (type === 'string' && (convert === 'int' ? /^\d+$/ : /^(?:true|false)$/).test(constant)) {
    const isSure = isWrittenAs(call, arg, constant) && (convert === 'int' || convert === undefined);
    return { words: 'write it with no quotes', fix: isSure ? replace(arg, constant) : [] };
  }
  if (type === 'int' && /^date_?modify$/i.test(withoutMust(call.name)))
    return 'write a duration such as "+30s"';
  if (convert === undefined || type === 'bool' || (isCollection(arg.type) && convert !== 'toString'))
    return 'check the order of the arguments';
  const isSafe = type === 'json.Number' && convert !== TO_DATE;
  return converted(call, isCollection(arg.type) ? 'toJson' : convert, arg, isSafe);
}
