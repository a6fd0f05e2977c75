// Kubernetes' quantities and resource lists, as KWOK gives them to CEL.
import { type Amount, inUnits, parseQuantity } from '../../kubernetes/quantity.ts';
import { unreadable } from '../../languages/cel/evaluate/conversions.ts';
import { divisor, orderings } from '../../languages/cel/evaluate/operators.ts';
import {
  double,
  type Functions,
  type Implementation,
  instanceOf,
  int,
  overload,
  string,
  uint,
} from '../../languages/cel/evaluate/overloads.ts';
import { CelError, HostObject, type Value } from '../../languages/cel/evaluate/value.ts';
import { toInt64 } from '../../languages/go/integers.ts';

const MILLI = -3;

class Quantity extends HostObject implements Amount {
  readonly type = 'kubernetes.Quantity';

  constructor(
    readonly digits: bigint,
    readonly exponent: number,
  ) {
    super();
  }

  equals(other: Value): boolean | undefined {
    return other instanceof Quantity ? this.minus(other).digits === 0n : undefined;
  }

  plus(other: Quantity): Quantity {
    const exponent = Math.min(this.exponent, other.exponent);
    return new Quantity(inUnits(this, exponent) + inUnits(other, exponent), exponent);
  }

  minus(other: Quantity): Quantity {
    return this.plus(other.negated());
  }

  negated(): Quantity {
    return new Quantity(-this.digits, this.exponent);
  }

  toFloat(): number {
    return Number(this.digits) * Number(`1e${this.exponent}`);
  }
}

function readQuantity(text: string): Quantity {
  const { digits, exponent } = parseQuantity(text) ?? unreadable(text, 'a quantity, such as "500m" or "2Gi"');
  return new Quantity(digits, exponent);
}

export class ResourceList extends HostObject {
  readonly type = 'kubernetes.ResourceList';

  constructor(readonly amounts: ReadonlyMap<string, unknown>) {
    super();
  }

  equals(other: Value): boolean | undefined {
    if (!(other instanceof ResourceList)) return undefined;
    const isSame = (name: string): boolean =>
      other.amounts.has(name) && this.get(name).equals(other.get(name)) === true;
    return this.amounts.size === other.amounts.size && [...this.amounts.keys()].every(isSame);
  }

  /** A resource that is not listed is zero. */
  override get(name: Value): Quantity {
    if (typeof name !== 'string') throw new CelError('a resource is named by a string');
    const amount = this.amounts.get(name);
    return readQuantity(
      typeof amount === 'string' || typeof amount === 'number' ? String(amount).trim() : '0',
    );
  }
}

const quantity = instanceOf(Quantity);
const resourceList = instanceOf(ResourceList);

export const QUANTITY_FUNCTIONS: Functions = {
  ...orderings((a, b) => (quantity(a) && quantity(b) ? Number(a.minus(b).digits) : undefined)),
  Quantity: [overload([string], readQuantity)],
  '+': [overload([quantity, quantity], (a, b) => a.plus(b))],
  '-': [overload([quantity, quantity], (a, b) => a.minus(b)), overload([quantity], (a) => a.negated())],
  '*': scaling(
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  '/': scaling(
    (a, b) => a / divisor(b),
    (a, b) => a / b,
  ),
  in: [overload([string, resourceList], (name, { amounts }) => amounts.has(name))],
  size: [overload([resourceList], ({ amounts }) => BigInt(amounts.size))],
};

/** KWOK scales a quantity as an int64 of thousandths, and does not look for overflow. */
function scaling(
  byInt: (a: bigint, b: bigint) => bigint,
  byFloat: (a: number, b: number) => number,
): Implementation[] {
  const scaled = (amount: Quantity, by: bigint): Quantity =>
    new Quantity(BigInt.asIntN(64, byInt(inUnits(amount, MILLI), by)), MILLI);
  return [
    overload([quantity, int], scaled),
    overload([quantity, uint], (amount, { value }) => scaled(amount, BigInt.asIntN(64, value))),
    overload(
      [quantity, double],
      (amount, by) => new Quantity(toInt64(byFloat(amount.toFloat(), by) * 1000), MILLI),
    ),
  ];
}
