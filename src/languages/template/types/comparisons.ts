// `eq`, `lt` and their like are declared with `any`, and check their arguments themselves.
import { applied, type Argument, type Call, refuse } from './arguments.ts';
import { constantOf, describeType, type Type } from './type.ts';

const COMPARISONS = new Set(['eq', 'ne', 'lt', 'le', 'gt', 'ge']);

/** Go compares only values of one of these classes with each other. */
const CLASSES: Partial<Record<Type['type'], string>> = {
  string: 'string',
  'json.Number': 'string',
  int: 'int',
  int64: 'int',
  float64: 'float',
  bool: 'bool',
};

/** Says whether the call, if it is a comparison, can be made. */
export function checkComparison(call: Call): boolean {
  const { name, args, scope } = call;
  const [a, b] = args;
  if (!COMPARISONS.has(name) || !a || !b) return true;
  const orders = name !== 'eq' && name !== 'ne';
  const collection = [a, b].find(({ type }) => type.type === 'list' || type.type === 'map');
  const [classA, classB] = [CLASSES[a.type.type], CLASSES[b.type.type]];
  // `eq` takes a missing field for unequal to anything.
  const always = orders || !(a.type.optional || b.type.optional);
  if (collection && (orders || classA || classB)) {
    return refuse(
      call,
      collection,
      'a number or a string',
      always,
      () => `write ${applied(call, 'len', collection)}`,
    );
  }
  if (!classA || !classB) return true;
  if (classA !== classB) {
    scope.report('wrong-type', call.start, always, () => {
      const types = `${describeType(a.type)} with ${describeType(b.type)}`;
      return `${name} cannot compare ${types}, so the template fails; ${sameClass(call, a, b)}`;
    });
    return false;
  }
  if (orders && a.type.type === 'json.Number' && b.type.type === 'json.Number') {
    const fix = (): string => `write ${name} ${applied(call, 'int', a)} ${applied(call, 'int', b)}`;
    const message = (): string =>
      `${name} compares the object's numbers as text, so 10 is less than 9; ${fix()}`;
    scope.report('misread-argument', call.start, false, message);
  }
  return true;
}

function sameClass(call: Call, a: Argument, b: Argument): string {
  const [one, other] = [a, b].sort((x, y) => rank(x.type) - rank(y.type));
  if (!one || !other) return '';
  if (other.type.type !== 'bool')
    return `write ${applied(call, other.type.type === 'float64' ? 'float64' : 'int', one)}`;
  const text = constantOf(one.type);
  return text === 'true' || text === 'false'
    ? `write ${text} with no quotes`
    : `write ${applied(call, 'toString', other)}`;
}

/** The side with the lower rank is the one to convert. */
function rank({ type }: Type): number {
  return ['string', 'int', 'float', 'bool'].indexOf(CLASSES[type] ?? '');
}
