// Whether a function takes the arguments that it is given.
import { type Advice, advisedLater, write } from '../../../core/advice.ts';
import { type Certainty, certainIf } from '../../../core/finding.ts';
import { replace } from '../../../core/fix.ts';
import type { Span } from '../../../core/span.ts';
import { counted, printable } from '../../../core/wording.ts';
import { asOperand } from '../action-text.ts';
import type { GoType, Signature } from '../signature.ts';
import { mayBeAbsent, reportAbsent } from './absence.ts';
import type { Scope } from './scope.ts';
import { constantOf, describeType, type Type } from './type.ts';

export interface Argument extends Span {
  readonly type: Type;
  /** A number written in place, which takes on the type of its parameter. */
  readonly isLiteral?: boolean;
}

/** Its span runs from the function's name to its last written argument. */
export interface Call extends Span {
  readonly name: string;
  /** The piped value is the last. */
  readonly args: readonly Argument[];
  readonly types: readonly Type[];
  readonly piped: boolean;
  /** The sparse fields that were tested before the call. */
  readonly tested: readonly string[];
  readonly scope: Scope;
}

/** The parameter types that are checked: what each takes, its name in a message, and how to convert to it. */
const PARAMETERS: Partial<Record<GoType, readonly [Type['type'], string, string?]>> = {
  string: ['string', 'a string', 'toString'],
  bool: ['bool', 'a bool'],
  int: ['int', 'an int', 'int'],
  float64: ['float64', 'a float', 'float64'],
  'time.Time': ['time', 'a time', 'toDate "2006-01-02T15:04:05Z07:00"'],
  'map[string]any': ['map', 'a map'],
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
  const { variadic } = signature;
  // Go declares `eq` with one parameter, and fails without a second.
  const parameters =
    name === 'eq' ? [...signature.parameters, ...signature.parameters] : signature.parameters;
  if (args.length < parameters.length || (!variadic && args.length > parameters.length)) {
    const message = (): string => wrongCount(call, { ...signature, parameters });
    scope.report('argument-count', { span: call, subject: [name, args.length], message });
    return false;
  }
  for (const [index, arg] of args.entries()) {
    const wanted = parameters[index]?.type ?? variadic ?? 'any';
    checkValue(call, arg, wanted);
    if (accepts(wanted, arg)) continue;
    // A missing field passes as a nil map.
    const certainty = certainIf(wanted !== 'map[string]any' || !arg.type.optional);
    const [, noun = '', convert] = PARAMETERS[wanted] ?? [];
    const advise = (): Advice => otherOrder(call, signature) ?? conversion(call, arg, convert);
    return refuse(call, arg, noun, advise, certainty);
  }
  const list = args[LIST_ARGUMENT.get(name) ?? args.length];
  if (list && !['list', 'any', 'nil'].includes(list.type.type)) {
    return refuse(call, list, 'a list', () => withoutList(call, list), certainIf(!list.type.optional));
  }
  return true;
}

/** Reports an argument of the right type that may be absent, or that arithmetic cannot read. */
function checkValue(call: Call, arg: Argument, wanted: GoType): void {
  const { name, scope } = call;
  const { type } = arg;
  const isCollection = type.type === 'list' || type.type === 'map';
  const isNeeded =
    type.type === 'bool'
      ? wanted === 'bool'
      : isCollection && NEED_A_COLLECTION.has(name) && arg === call.args[0];
  if (isNeeded && mayBeAbsent(type, scope, call.tested))
    reportAbsent(arg, scope, `${name} fails`, name !== 'first' && name !== 'last');
  if (type.hasUnit && ARITHMETIC.test(name)) {
    const advice = `take the unit off first, as in (${applied(call, 'trimSuffix "Gi"', arg).slice(1, -1)} | atoi)`;
    scope.report('misread-argument', {
      span: arg,
      message: `${name} reads a quantity such as 256Gi as 0; ${advice}`,
    });
  }
}

export function textOf({ scope }: Call, { start, end }: Span): string {
  return printable(scope.analysis.text.slice(start, end));
}

/** The argument's whole text, in parentheses if it needs them. */
export function operandOf({ scope, piped, args }: Call, arg: Argument): string {
  const text = scope.analysis.text.slice(arg.start, arg.end);
  return piped && arg === args.at(-1) ? asOperand(text) : text;
}

/** `(function argument)`, for a message. */
export function applied(call: Call, convert: string, arg: Argument): string {
  return `(${convert} ${printable(operandOf(call, arg))})`;
}

/** The advice to pass the argument through a function, with a fix if the conversion loses nothing. */
export function converted(call: Call, convert: string, arg: Argument, isSafe: boolean): Advice {
  return write(`(${convert} ${operandOf(call, arg)})`, isSafe ? arg : undefined);
}

/** The call and the value that is piped into it. */
export function wholeCall({ start, end, args }: Call): Span {
  return { start: Math.min(start, args.at(-1)?.start ?? start), end };
}

/** Reports an argument that is not what the function wants. */
export function refuse(
  call: Call,
  arg: Argument,
  wanted: string,
  advise: () => Advice,
  certainty?: Certainty,
): false {
  const given = `${textOf(call, arg)} is ${describeType(arg.type)}`;
  const problem = `${call.name} needs ${wanted} here, and ${given}, so the template fails`;
  const subject = [call.name, textOf(call, arg)];
  call.scope.report('wrong-type', { span: arg, certainty, subject, ...advisedLater(problem, advise) });
  return false;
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
  return NOT_FOR_LISTS.get(`${name} ${given.type.type}`) ?? 'pass a list';
}

function wrongCount({ name, args, piped }: Call, { parameters, variadic }: Signature): string {
  const wanted = `${variadic ? 'at least ' : ''}${counted(parameters.length, 'argument')}`;
  const usage = [
    name,
    ...parameters.map((one) => one.name ?? (one.type === 'any' ? 'value' : one.type)),
  ].join(' ');
  const advice = args.length === 0 || args.length > parameters.length + 1 ? `(${usage})` : usage;
  const gets = `${args.length}${piped ? ', counting the piped value' : ''}`;
  return `${name} takes ${wanted} and gets ${gets}, so the template fails; write ${advice}`;
}

/** The call with its first and last arguments swapped, if the function would take that. */
function otherOrder(call: Call, { parameters, variadic }: Signature): Advice | undefined {
  const [first, ...rest] = call.args;
  const last = rest.pop();
  if (!first || !last) return undefined;
  const swapped = [last, ...rest, first];
  if (!swapped.every((arg, index) => accepts(parameters[index]?.type ?? variadic ?? 'any', arg)))
    return undefined;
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
  if (convert?.startsWith('toDate') && call.scope.analysis.environment.signature(other))
    return write(other, arg);
  if (call.name === 'ternary') return `test it, as in ${applied(call, 'eq "true"', arg)}`;
  if (call.name === 'contains' && arg.type.type === 'list') return 'for a list, write has in its place';
  const constant = constantOf(arg.type) ?? '';
  if ((convert === 'int' ? /^\d+$/ : /^(?:true|false)$/).test(constant) && arg.type.type === 'string')
    return {
      words: 'write it with no quotes',
      fix:
        textOf(call, arg) === `"${constant}"` && (convert ?? 'int') === 'int' ? replace(arg, constant) : [],
    };
  if (/^(?:must_?)?date_?modify$/i.test(call.name) && arg.type.type === 'int')
    return 'write a duration such as "+30s"';
  const isCollection = arg.type.type === 'list' || arg.type.type === 'map';
  if (convert === undefined || arg.type.type === 'bool' || (isCollection && convert !== 'toString'))
    return 'check the order of the arguments';
  const isNumber = arg.type.type === 'json.Number' && !convert.startsWith('toDate');
  return converted(call, isCollection ? 'toJson' : convert, arg, isNumber);
}
