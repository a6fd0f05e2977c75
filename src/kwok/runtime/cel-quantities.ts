// Kubernetes' quantities and resource lists, as KWOK gives them to CEL.
import { spend } from '../../budget/budget.ts';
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
import { unsupported } from '../../languages/unsupported.ts';

const QUANTITY = /^(?=.)([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const POWERS_OF_1024 = ' KMGTPE';
/** From nano. */
const POWERS_OF_1000 = 'num kMGTPE';
const NANO = -9;
const MILLI = -3;
const MOST_DIGITS = 100;

/** `digits` times ten to the `exponent`. Go keeps the two apart, which shows in the last place of a float. */
class Quantity extends HostObject {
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
    return new Quantity(this.inUnits(exponent) + other.inUnits(exponent), exponent);
  }

  minus(other: Quantity): Quantity {
    return this.plus(other.negated());
  }

  negated(): Quantity {
    return new Quantity(-this.digits, this.exponent);
  }

  /** How many times ten to the `exponent` it is, rounded away from zero. */
  inUnits(exponent: number): bigint {
    const scale = 10n ** BigInt(Math.abs(this.exponent - exponent));
    if (exponent <= this.exponent) return this.digits * scale;
    return (this.digits + (this.digits < 0n ? 1n - scale : scale - 1n)) / scale;
  }

  toFloat(): number {
    return Number(this.digits) * Number(`1e${this.exponent}`);
  }
}

function parseQuantity(text: string): Quantity {
  const match = QUANTITY.exec(text) ?? unreadable(text, 'a quantity, such as "500m" or "2Gi"');
  const [, sign, whole = '', fraction = '', binary = ' ', decimal = ' ', power = 0] = match;
  const exponent = Number(power) + NANO + 3 * POWERS_OF_1000.indexOf(decimal) - fraction.length;
  if (text.length + Math.abs(exponent) > MOST_DIGITS)
    throw unsupported(`a quantity of over ${MOST_DIGITS} digits`);
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(POWERS_OF_1024.indexOf(binary));
  const exact = new Quantity(sign === '-' ? -digits : digits, exponent);
  return exponent < NANO ? new Quantity(exact.inUnits(NANO), NANO) : exact;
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
    spend(10);
    const amount = this.amounts.get(name);
    return parseQuantity(
      typeof amount === 'string' || typeof amount === 'number' ? String(amount).trim() : '0',
    );
  }
}

const quantity = instanceOf(Quantity);
const resourceList = instanceOf(ResourceList);

export const QUANTITY_FUNCTIONS: Functions = {
  ...orderings((a, b) => (quantity(a) && quantity(b) ? Number(a.minus(b).digits) : undefined)),
  Quantity: [overload([string], parseQuantity)],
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
    new Quantity(BigInt.asIntN(64, byInt(amount.inUnits(MILLI), by)), MILLI);
  return [
    overload([quantity, int], scaled),
    overload([quantity, uint], (amount, { value }) => scaled(amount, BigInt.asIntN(64, value))),
    overload(
      [quantity, double],
      (amount, by) => new Quantity(toInt64(byFloat(amount.toFloat(), by) * 1000), MILLI),
    ),
  ];
}
