import { remembered } from '../core/remembered.ts';
import { type Environment, environmentWith } from '../languages/cel/environment.ts';
import { fn, fnAndMethod } from '../languages/cel/overloads.ts';
import { ORDERINGS } from '../languages/cel/tree.ts';
import {
  BOOL,
  type CelType,
  DOUBLE,
  DYN,
  INT,
  mapOf,
  STRING,
  struct,
  TIMESTAMP,
} from '../languages/cel/types.ts';
import { QUANTITY, RESOURCE_LIST, structFields, v1 } from './cel-structs.ts';
import type { Target } from './target.ts';

const FUNCTIONS = [
  fn('Now', [], TIMESTAMP),
  fn('Rand', [], DOUBLE),
  ...fnAndMethod('UnixSecond', [TIMESTAMP], DOUBLE),
  ...fnAndMethod('SinceSecond', [v1('Node')], DOUBLE),
  ...fnAndMethod('SinceSecond', [v1('Pod')], DOUBLE),
  ...fnAndMethod('Quantity', [STRING], QUANTITY),

  fn('-', [QUANTITY], QUANTITY),
  ...['+', '-', '*', '/'].map((operator) => fn(operator, [QUANTITY, DYN], QUANTITY)),
  // Declared as int, though they yield a bool when they run.
  ...ORDERINGS.map((operator) => fn(operator, [QUANTITY, DYN], INT)),

  fn('[]', [RESOURCE_LIST, DYN], DYN),
  fn('in', [DYN, RESOURCE_LIST], BOOL),
  fn('size', [RESOURCE_LIST], INT),
];

const environments = new Map<Target['typed'], Environment>();

/** What KWOK 0.8 compiles a Stage's CEL against. */
export function environmentFor(typed: Target['typed']): Environment {
  return remembered(environments, typed, () => withSelf(typed ? v1(typed) : mapOf(STRING, DYN)));
}

function withSelf(self: CelType): Environment {
  const structs = Object.entries(structFields()).map(([name, fields]) => ({ type: v1(name), fields }));
  // Quantities and resource lists go by other names as values than in signatures.
  const named = [
    ...structs.map(({ type }) => type),
    struct('kubernetes.Quantity'),
    struct('kubernetes.ResourceList'),
  ];
  return environmentWith({
    variables: { self },
    functions: FUNCTIONS,
    typeNames: Object.fromEntries(named.map((type) => [type.name, type])),
    structs: Object.fromEntries(structs.map((declared) => [declared.type.name, declared])),
  });
}
