// Comparisons in a jq program that always come out the same.
import { advised, type Explanation, write } from '../../../core/advice.ts';
import { replace, type Scalar } from '../../../core/fix.ts';
import { quote } from '../../../core/wording.ts';
import type { Operation, Query } from '../../../languages/jq/tree.ts';
import type { CodeFindings } from '../code-findings.ts';
import { absentValue, impossibleValue, shown, whyNeverEqual } from '../impossible-values.ts';
import { TESTS_FOR_ABSENCE } from '../selection.ts';
import {
  ANYWHERE,
  describeType,
  isNumber,
  isQuantity,
  isTime,
  nameOf,
  type TypedPath,
} from '../typed-path.ts';
import { constantOf } from './syntax.ts';

/** What `type` gives. */
const TYPE_NAMES = ['null', 'boolean', 'number', 'string', 'array', 'object'];

export class Comparisons {
  private readonly testsForAbsence: boolean;

  constructor(private readonly findings: CodeFindings) {
    this.testsForAbsence = TESTS_FOR_ABSENCE.test(findings.code.text);
  }

  /** `paths` says where the values of each operand come from. */
  check({ operands, operators }: Operation, paths: readonly TypedPath[]): void {
    const symbol = operators[0]?.symbol ?? '';
    for (const [side, operand] of operands.entries()) {
      const [own = ANYWHERE, other = ANYWHERE] = [paths[side], paths[1 - side]];
      const why = /[<>]/.test(symbol) ? whyTimeIsUnordered(other, own) : undefined;
      if (why) this.findings.report(impossibleValue, operand, why, other);
      else this.compare(other, operand, symbol);
    }
  }

  /** Holds the field against `operand`, if that is a constant. */
  compare(field: TypedPath, operand: Query, symbol = '=='): void {
    const value = constantOf(operand);
    if (value === undefined) return;
    const orders = /[<>]/.test(symbol);
    const zero = orders ? undefined : omittedZeroOf(field, symbol === '!=');
    if (value === zero && !this.testsForAbsence) {
      const fix = `give it a fallback, as in (.field // ${shown(zero)})`;
      this.findings.report(absentValue, operand, `${whyAbsent(field, zero)}; ${fix}`, field);
    }
    const why = orders
      ? whyUnordered(field, value)
      : whyNeverEqual(field, value, (meant) => replace(operand, JSON.stringify(meant)));
    this.findings.report(impossibleValue, operand, why, field);
  }
}

/** Why the field is neither less nor more than `value`. */
function whyUnordered(field: TypedPath, value: Scalar): string | undefined {
  const isText = field.schema.type === 'string';
  if (isQuantity(field) && typeof value === 'string' && /^[1-9]/.test(value))
    return `${nameOf(field)} is compared as text, so "16" is less than "8"; pipe it through tonumber, and compare numbers`;
  const differs = isText ? typeof value === 'number' : isNumber(field) && typeof value === 'string';
  if (field.text === undefined || !differs) return undefined;
  const fix = isText ? 'pipe it through tonumber' : 'write the value with no quotes';
  return `${describeType(field)}, so its value is not compared with ${shown(value)}; ${fix}`;
}

/** Any string is greater than any number. */
function whyTimeIsUnordered(time: TypedPath, other: TypedPath): string | undefined {
  if (!isTime(time) || !isNumber(other)) return undefined;
  return `${nameOf(time)} is a string, and so greater than any number; pipe it through fromdate`;
}

/** The value that the field never has, because it is left out instead. */
export function omittedZeroOf(field: TypedPath, isNegated: boolean): false | 0 | '' | undefined {
  if (!field.omitsZero) return undefined;
  if (field.schema.type === 'boolean') return false;
  if (isNumber(field)) return 0;
  // Outside the status, to ask that a string is not empty is mostly a harmless precaution.
  return field.schema.type === 'string' && (!isNegated || field.text?.startsWith('.status.'))
    ? ''
    : undefined;
}

export function whyAbsent(field: TypedPath, zero: false | 0 | ''): string {
  return `${nameOf(field)} is left out when it is ${zero === '' ? 'empty' : String(zero)}, so it is never ${shown(zero)}`;
}

/** Without its dot, the field `type` is the builtin of that name. */
export function whyNoTypeName([left, right]: Operation['operands']): Explanation | undefined {
  if (left.type !== 'call' || left.name !== 'type') return undefined;
  if (right.type !== 'string' || TYPE_NAMES.includes(right.value)) return undefined;
  const problem = `with no dot this is jq's function type, which never gives ${quote(right.value)}`;
  return advised(problem, write('.type', left));
}
