import { fn, fnAndMethod, method, type Overload } from './overloads.ts';
import { ORDERINGS } from './tree.ts';
import {
  BOOL,
  BYTES,
  type CelType,
  DOUBLE,
  DURATION,
  DYN,
  INT,
  listOf,
  mapOf,
  NULL,
  STRING,
  TIMESTAMP,
  typeValue,
  typeVariable,
  UINT,
} from './types.ts';

const A = typeVariable();
const B = typeVariable();

const DATE_PARTS = ['getFullYear', 'getMonth', 'getDate', 'getDayOfMonth', 'getDayOfWeek', 'getDayOfYear'];
const TIME_PARTS = ['getHours', 'getMinutes', 'getSeconds', 'getMilliseconds'];

/**
 * CEL's operators and functions; `[]` is indexing and `?:` the conditional. Each name's overloads are in
 * cel-go's order, because an argument of a type not yet known takes it from the first that fits.
 */
export const STANDARD_FUNCTIONS: readonly Overload[] = [
  fn('?:', [BOOL, A, A], A),
  fn('!', [BOOL], BOOL),
  fn('==', [A, A], BOOL),
  fn('!=', [A, A], BOOL),
  ...ORDERINGS.flatMap(ordering),
  fn('in', [A, listOf(A)], BOOL),
  fn('in', [A, mapOf(A, B)], BOOL),
  fn('[]', [listOf(A), INT], A),
  fn('[]', [mapOf(A, B), A], B),

  ...arithmetic('+', [BYTES, DOUBLE, DURATION]),
  fn('+', [DURATION, TIMESTAMP], TIMESTAMP),
  fn('+', [TIMESTAMP, DURATION], TIMESTAMP),
  ...arithmetic('+', [INT, listOf(A), STRING, UINT]),
  ...arithmetic('-', [DOUBLE, DURATION, INT]),
  fn('-', [TIMESTAMP, DURATION], TIMESTAMP),
  fn('-', [TIMESTAMP, TIMESTAMP], DURATION),
  ...arithmetic('-', [UINT]),
  fn('-', [DOUBLE], DOUBLE),
  fn('-', [INT], INT),
  ...arithmetic('*', [DOUBLE, INT, UINT]),
  ...arithmetic('/', [DOUBLE, INT, UINT]),
  ...arithmetic('%', [INT, UINT]),

  ...conversion(BOOL, [STRING]),
  ...conversion(BYTES, [STRING]),
  ...conversion(DOUBLE, [INT, STRING, UINT]),
  ...conversion(DURATION, [INT, STRING]),
  ...conversion(INT, [DOUBLE, DURATION, STRING, TIMESTAMP, UINT]),
  ...conversion(STRING, [BOOL, BYTES, DOUBLE, DURATION, INT, TIMESTAMP, UINT]),
  ...conversion(TIMESTAMP, [INT, STRING]),
  ...conversion(UINT, [DOUBLE, INT, STRING]),
  fn('dyn', [A], DYN),
  fn('type', [A], typeValue(A)),

  ...[BYTES, listOf(A), mapOf(A, B), STRING].flatMap((type) => fnAndMethod('size', [type], INT)),
  ...['contains', 'startsWith', 'endsWith'].map((name) => method(name, [STRING, STRING], BOOL)),
  ...fnAndMethod('matches', [STRING, STRING], BOOL),

  ...[...DATE_PARTS, ...TIME_PARTS].flatMap((name) => [
    method(name, [TIMESTAMP], INT),
    method(name, [TIMESTAMP, STRING], INT),
  ]),
  ...TIME_PARTS.map((name) => method(name, [DURATION], INT)),
];

/** The types that have a name to be compared with, as in `type(x) == int`. */
export const STANDARD_TYPE_NAMES: Readonly<Record<string, CelType>> = {
  bool: BOOL,
  bytes: BYTES,
  double: DOUBLE,
  int: INT,
  list: listOf(DYN),
  map: mapOf(DYN, DYN),
  null_type: NULL,
  string: STRING,
  type: typeValue(DYN),
  uint: UINT,
};

function arithmetic(operator: string, types: readonly CelType[]): Overload[] {
  return types.map((type) => fn(operator, [type, type], type));
}

function conversion(to: CelType, from: readonly CelType[]): Overload[] {
  return [to, ...from].map((type) => fn(to.name, [type], to));
}

function ordering(operator: string): Overload[] {
  const alike = (type: CelType): Overload => fn(operator, [type, type], BOOL);
  const mixed = (left: CelType): Overload[] =>
    [DOUBLE, INT, UINT]
      .filter((right) => right !== left)
      .map((right) => ({ ...fn(operator, [left, right], BOOL), mixesNumbers: true }));
  return [
    alike(BOOL),
    ...[INT, UINT, DOUBLE].flatMap((number) => [alike(number), ...mixed(number)]),
    ...[STRING, BYTES, TIMESTAMP, DURATION].map(alike),
  ];
}
