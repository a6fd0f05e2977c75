// `eq`, `lt` and their like are declared with `any`, and check their arguments themselves.
import { type Advice, advised, advisedLater, write } from '../../../core/advice.ts';
import { spend } from '../../../core/budget.ts';
import { certainIf } from '../../../core/finding.ts';
import { replace } from '../../../core/fix.ts';
import { correctionOf, misspeltName } from '../../../core/nearest.ts';
import { chooseFrom, quote } from '../../../core/wording.ts';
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
import { constantOf, describeType, isCollection, type Type } from './type.ts';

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
  const collection = [a, b].find(({ type }) => isCollection(type));
  const [classA, classB] = [CLASSES[a.type.type], CLASSES[b.type.type]];
  // `eq` takes a missing field for unequal to anything.
  const certainty = certainIf(orders || !(a.type.optional || b.type.optional));
  if (collection && (orders || classA || classB)) {
    const advise = (): string => `write ${applied(call, 'len', collection)}`;
    return refuse(call, collection, 'a number or a string', advise, certainty);
  }
  if (!classA || !classB) return true;
  if (classA !== classB) {
    const types = `${describeType(a.type)} with ${describeType(b.type)}`;
    scope.report('wrong-type', {
      span: call,
      certainty,
      subject: [name, textOf(call, a), textOf(call, b)],
      ...advisedLater(`${name} cannot compare ${types}, so the template fails`, () => sameClass(call, a, b)),
    });
    return false;
  }
  if (!orders)
    for (const other of args.slice(1)) {
      checkValue(call, a, other);
      checkValue(call, other, a);
    }
  if (orders && a.type.type === 'json.Number' && b.type.type === 'json.Number') {
    const advice = write(`${name} (int ${operandOf(call, a)}) (int ${operandOf(call, b)})`, wholeCall(call));
    const problem = `${name} compares the object's numbers as text, so 10 is less than 9`;
    scope.report('misread-argument', { span: call, ...advised(problem, advice) });
  }
  return true;
}

/** Reports a constant that the field never equals. */
function checkValue(call: Call, field: Argument, constant: Argument): void {
  const value = constantOf(constant.type);
  const isZero = value === (field.type.type === 'bool' ? 'false' : field.type.type === 'string' ? '' : '0');
  if (isZero && mayBeAbsent(field.type, call.scope, call.tested))
    reportAbsent(field, call.scope, `it is not equal to ${textOf(call, constant)}`);
  if (field.type.type !== 'string' || !value) return;
  const { values, wellKnown = [] } = field.type;
  spend(values?.length ?? 0);
  if (values ? values.includes(value) : !misspeltName(value, wellKnown)) return;
  const text = textOf(call, field);
  const effect = `${call.name} is always ${String(call.name === 'ne')} for it`;
  const advise = (): Advice => {
    const meant = isWrittenAs(call, constant, value) ? correctionOf(value, values ?? wellKnown) : undefined;
    return meant === undefined ? chooseFrom(values ?? wellKnown, value) : write(`"${meant}"`, constant);
  };
  const problem = `${text} is never ${quote(value)}, so ${effect}`;
  call.scope.report('impossible-value', {
    span: constant,
    subject: [text, value],
    ...advisedLater(problem, advise),
  });
}

/** A name or a quantity would become 0. */
function mayBeNumeral(type: Type): boolean {
  if (type.type !== 'string') return true;
  return (
    !type.isWord && !type.hasUnit && !type.sample && !type.values && /^\d*$/.test(constantOf(type) ?? '')
  );
}

function sameClass(call: Call, a: Argument, b: Argument): Advice {
  const [one, other] = rank(a.type) < rank(b.type) ? [a, b] : [b, a];
  if (other.type.type !== 'bool') {
    // A piped value is the second operand, which may not be what its author thinks.
    const isSafe = !call.piped && mayBeNumeral(one.type);
    return converted(call, other.type.type === 'float64' ? 'float64' : 'int', one, isSafe);
  }
  const [text, bool] = [constantOf(one.type), constantOf(other.type)];
  if (bool !== undefined && text === undefined && one.type.type === 'string')
    return chooseFrom(one.type.values ?? [bool], bool);
  if (text !== 'true' && text !== 'false') return `write ${applied(call, 'toString', other)}`;
  return {
    words: `write ${text} with no quotes`,
    fix: isWrittenAs(call, one, text) ? replace(one, text) : [],
  };
}

/** The side with the lower rank is the one to convert. */
function rank({ type }: Type): number {
  return ['string', 'int', 'float', 'bool'].indexOf(CLASSES[type] ?? '');
}
