// What the functions of Go and Sprig give, where more is known than their signatures say.
import { type Advice, advised, write } from '../../../core/advice.ts';
import { type Fix, replace } from '../../../core/fix.ts';
import { actionAt } from '../action-text.ts';
import { type GoType, type Signature, withoutMust } from '../signature.ts';
import { mayBeAbsent } from './absence.ts';
import { type Argument, type Call, converted, operandOf, refuse, textOf, wholeCall } from './call.ts';
import { lookUp, typeOfField } from './fields.ts';
import { concat, indented, print, quoted, stringOf, toJson } from './printed.ts';
import { typeOfPrintf } from './printf.ts';
import { checkDuration, typeOfDate } from './times.ts';
import {
  ANY,
  constantOf,
  dictOf,
  INT,
  isCollection,
  type ListType,
  mapOf,
  mayHoldLines,
  optional,
  present,
  STRING,
  type Type,
  union,
  withoutCandidates,
} from './type.ts';

type Result = (call: Call, first: Type, second: Type) => Type | undefined;

const BY_SIGNATURE: Partial<Record<GoType, Type>> = {
  bool: { type: 'bool' },
  int: INT,
  int64: { type: 'int64' },
  float64: { type: 'float64' },
  'time.Time': { type: 'time' },
  '[]string': { type: 'list', items: STRING },
  '[]int': { type: 'list', items: INT },
  '[]any': { type: 'list', items: ANY },
  'map[string]any': mapOf(ANY),
  'map[string]string': mapOf(STRING),
};

const RESULTS = new Map<string, Result>(
  Object.entries<Result>({
    or: ({ types }) => firstPresent(types),
    coalesce: ({ types }) => optional(withoutEmpty(firstPresent(types))),
    default: typeOfDefault,
    // Its test may rule out some candidates of either value.
    ternary: (_, first, second) => union(withoutCandidates(first), withoutCandidates(second)),
    index: typeOfIndex,
    len: checkLength,
    get: (call, map) => union(typeOfKey(call, map, call.args[1]), STRING),
    hasKey: ({ scope }, map, key) => void lookUp(map, constantOf(key) ?? '', scope),
    dig: typeOfDig,
    dict: typeOfDict,
    'set unset merge mergeOverwrite': forgetFields,
    'list tuple': ({ types }) => ({
      type: 'list',
      items: types.length > 0 ? types.reduce((a, b) => union(a, b)) : ANY,
      elements: types,
    }),
    'first last': (_, list) => (list.type === 'list' ? optional(itemOf(list)) : ANY),
    'rest initial reverse uniq compact without': (_, list) => someItemsOf(list),
    // Of an empty list, it gives nil.
    slice: (_, list) => optional(someItemsOf(list) ?? ANY),
    concat: ({ types }) => (types.length > 1 ? types.reduce((a, b) => union(a, b)) : ANY),
    toString: (_: Call, value: Type) => (isCollection(value) ? undefined : stringOf(print(value))),
    htmlDate: () => ({ type: 'string', sample: '2006-01-02' }),
    'ago duration': () => ({ type: 'string', sample: '1m0s' }),
    unixEpoch: () => ({ type: 'string', sample: '1136239445' }),
    quote: (call, value) => inQuotes(call, value, quoted),
    squote: (call, value) => inQuotes(call, value, (printed) => concat(["'", printed, "'"])),
    'toJson toRawJson': (_, value) => stringOf(toJson(value)),
    'toPrettyJson println': () => ({ type: 'string', opaque: true }),
    'indent nindent': typeOfIndent,
    trim: (_, value) => stringOf({ ...print(value), text: print(value).text.trim() }),
    printf: typeOfPrintf,
    'date dateInZone date_in_zone': typeOfDate,
    'dateModify date_modify': checkDuration,
  }).flatMap(([names, result]) => names.split(' ').map((name) => [name, result])),
);

/** The result of a call whose arguments fit. It reports those that the function takes, but cannot use. */
export function resultOf(call: Call, { result }: Signature): Type {
  const [first = ANY, second = ANY] = call.types;
  const type = RESULTS.get(withoutMust(call.name))?.(call, first, second) ?? BY_SIGNATURE[result];
  if (type) return type;
  const opaque = call.types.some((one) => mayHoldLines(one.type === 'list' ? one.items : one));
  return { type: result === 'string' ? 'string' : 'any', opaque };
}

/** The first value that is not empty. Only the last one can give a missing or empty result. */
function firstPresent([first = ANY, ...rest]: readonly Type[]): Type {
  return rest.reduce((all, next) => union(withoutEmpty(all), next, next.optional ?? false), first);
}

function withoutEmpty(type: Type): Type {
  const isEmpty = (text: string | undefined): boolean => text === '' || text === '0' || text === 'false';
  if (isEmpty(constantOf(type))) return ANY;
  return type.candidates ? { ...type, candidates: type.candidates.filter((text) => !isEmpty(text)) } : type;
}

function typeOfDefault(call: Call, fallback: Type, given: Type): Type {
  const [first, second] = call.args;
  if (!first || !second) return fallback;
  const isWritten = /^["`\d]/.test(textOf(call, second)) && !/^0?$/.test(constantOf(given) ?? '');
  if (isWritten && constantOf(fallback) === undefined) {
    const advice = write(`default ${operandOf(call, second)} ${operandOf(call, first)}`, wholeCall(call));
    const problem = `default takes the fallback first, so this is always ${textOf(call, second)}`;
    call.scope.report('misread-argument', { span: call, ...advised(problem, advice) });
    return ANY;
  }
  return firstPresent([given, fallback]);
}

function typeOfIndex(call: Call): Type {
  const [collection, ...keys] = call.args;
  if (!collection) return ANY;
  const { type } = collection;
  if (type.type === 'map' && mayBeAbsent(type, call.scope, call.tested)) {
    const message = `index fails on an object with no ${type.sparse}; write index (or ${textOf(call, collection)} dict) "key"`;
    // Unless the action has a fallback or is a test, the guard would only turn the failure into <no value>.
    const expectsAbsence = (): boolean =>
      /(?:^|[ (|])(?:default|or|if|with) /.test(actionAt(call.scope.analysis.text, call.start)?.text ?? '');
    const fix = (): Fix =>
      expectsAbsence() ? replace(collection, `(or ${operandOf(call, collection)} dict)`) : [];
    call.scope.report('unguarded-index', { span: collection, message, fix });
  }
  if (type.type === 'list' && mayBeAbsent(type, call.scope, call.tested)) {
    const message = `index fails on an object with no ${type.sparse}; put it inside {{ if ${textOf(call, collection)} }}`;
    call.scope.report('unguarded-index', { span: collection, message });
  }
  const last = keys.at(-1);
  if (['string', 'int'].includes(type.type) && last && isCollection(last.type)) {
    const span = keys.length === 1 ? wholeCall(call) : undefined;
    const advise = (): Advice => write(`index ${operandOf(call, last)} ${operandOf(call, collection)}`, span);
    refuse(call, collection, 'a map or a list', advise);
    return ANY;
  }
  return keys.reduce((owner, key) => typeAtIndex(call, owner, key), type);
}

function typeAtIndex(call: Call, owner: Type, key: Argument): Type {
  const isNumber = key.type.type === 'int' || key.type.type === 'int64';
  if (owner.type === 'map') {
    if (!isNumber) return typeOfKey(call, present(owner), key);
    refuse(call, key, 'a key', () => 'put it in quotes, or index a list, such as splitList gives');
  } else if (owner.type === 'list') {
    if (isNumber || key.type.type === 'any') return itemOf(owner, key.type);
    const isName = key.type.type === 'string' && !/^\d*$/.test(constantOf(key.type) ?? '');
    refuse(call, key, 'an int', () =>
      isName ? 'range over the list' : converted(call, 'int', key, key.type.type === 'json.Number'),
    );
  }
  return owner.opaque ? owner : ANY;
}

/** Only a computed `index` keeps the items' candidates. Other functions may never pick some of the items. */
function itemOf({ items, elements }: ListType, index?: Type): Type {
  return elements?.[Number(constantOf(index))] ?? (index ? items : present(items));
}

function someItemsOf(list: Type): Type | undefined {
  return list.type === 'list' ? { type: 'list', items: itemOf(list) } : undefined;
}

function typeOfKey({ scope }: Call, map: Type, key: Argument | undefined): Type {
  if (map.type !== 'map' || !key) return ANY;
  const name = key.type.type === 'string' ? constantOf(key.type) : undefined;
  if (name !== undefined) return typeOfField(map, name, key, scope);
  const { rest, entries } = map.shape;
  return rest && !entries ? optional(rest) : { type: 'any', opaque: Boolean(entries) };
}

/** `dig "a" "b" fallback map`. */
function typeOfDig(call: Call): Type {
  const [fallback = ANY, map = ANY] = call.types.slice(-2);
  const keys = call.args.slice(0, -2);
  const last = call.args.at(-1);
  if (keys.length === 0 || (last && !['map', 'any', 'nil'].includes(map.type))) {
    const message =
      'dig takes keys, then a fallback, then the map, so the template fails; write dig "metadata" "labels" "key" "" $';
    call.scope.report('wrong-type', { span: call, subject: call.name, message });
    return ANY;
  }
  return union(present(keys.reduce((type, key) => typeOfKey(call, type, key), map)), fallback);
}

function checkLength(call: Call, { type }: Type): undefined {
  const [arg] = call.args;
  if (arg && ['int', 'int64', 'float64', 'bool'].includes(type))
    refuse(call, arg, 'a list, a map or a string', () => 'remove len');
}

function typeOfDict({ types }: Call): Type {
  const entries = new Map<string, Type>();
  const dict = dictOf(entries);
  for (let at = 0; at < types.length; at += 2) {
    const key = constantOf(types[at]);
    if (key === undefined) dict.shape.changed = true;
    else entries.set(key, types[at + 1] ?? STRING);
  }
  return dict;
}

/** These change their first argument in place. */
function forgetFields({ scope }: Call, map: Type): Type {
  if (map.type !== 'map' || !map.shape.entries) {
    scope.analysis.inputChanged = true;
    return mapOf(ANY);
  }
  map.shape.changed = true;
  return map;
}

function inQuotes({ types }: Call, value: Type, wrap: typeof quoted): Type | undefined {
  if (types.length !== 1 || value.type === 'nil') return undefined;
  // A missing value gives no quotes at all.
  const printed = wrap(print(value));
  return stringOf(value.optional || value.type === 'any' ? { ...printed, inexact: true } : printed);
}

function typeOfIndent({ name }: Call, width: Type, text: Type): Type {
  const printed = indented(print(text), Number(constantOf(width)));
  return stringOf(name === 'indent' ? printed : concat(['\n', printed]));
}
