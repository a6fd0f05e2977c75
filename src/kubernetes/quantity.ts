// Kubernetes' quantities, such as 500m and 4Gi.
import { spend } from '../core/budget.ts';
import { unsupported } from '../languages/run-errors.ts';

/** A binary suffix, a decimal suffix, an exponent or nothing. Go can read this pattern too. */
export const QUANTITY_SUFFIX = String.raw`(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d+))?`;

/** Kubernetes takes a missing number for 0, so "Gi" alone is a quantity. */
export const QUANTITY = new RegExp(String.raw`^(?=.)([+-]?)(\d*)(?:\.(\d*))?${QUANTITY_SUFFIX}$`);

const POWERS_OF_1024 = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const POWERS_OF_1000 = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const NANO = -9;
const MOST_DIGITS = 100;

/** `digits` times ten to the `exponent`. Go keeps the two apart, which shows in the last place of a float. */
export interface Amount {
  readonly digits: bigint;
  readonly exponent: number;
}

/** Nothing for a text that is no quantity. */
export function parseQuantity(text: string): Amount | undefined {
  spend(10);
  const match = QUANTITY.exec(text);
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', binary = '', decimal = '', power = 0] = match;
  const exponent = Number(power) + NANO + 3 * POWERS_OF_1000.indexOf(decimal) - fraction.length;
  if (text.length + Math.abs(exponent) > MOST_DIGITS) unsupported(`a quantity of over ${MOST_DIGITS} digits`);
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(POWERS_OF_1024.indexOf(binary));
  const exact = { digits: sign === '-' ? -digits : digits, exponent };
  return exponent < NANO ? { digits: inUnits(exact, NANO), exponent: NANO } : exact;
}

/** How many times ten to the `unit` it is, rounded away from zero. */
export function inUnits({ digits, exponent }: Amount, unit: number): bigint {
  const scale = 10n ** BigInt(Math.abs(exponent - unit));
  if (unit <= exponent) return digits * scale;
  return (digits + (digits < 0n ? 1n - scale : scale - 1n)) / scale;
}

/** Each suffix with its size in nanos. */
const DECIMAL = POWERS_OF_1000.map((suffix, power) => [suffix, 1000n ** BigInt(power)] as const);
const BINARY = POWERS_OF_1024.map((suffix, power) => [suffix, 1024n ** BigInt(power) * 10n ** 9n] as const);

/** As Kubernetes stores it: a whole number with the largest suffix of its kind, so 0.5 is 500m. */
export function canonicalQuantity(written: string): string {
  const text = written.trim();
  // An exponent is kept as it is written, and so is a number that is too long to read.
  const amount = text.length > MOST_DIGITS / 3 || /e[+-]?\d/i.test(text) ? undefined : parseQuantity(text);
  if (!amount) return text;
  const nanos = inUnits(amount, NANO);
  const units = text.endsWith('i') ? [...DECIMAL, ...BINARY] : DECIMAL;
  const [suffix, size] = units.findLast(([, one]) => nanos % one === 0n) ?? ['n', 1n];
  return nanos === 0n ? '0' : `${String(nanos / size)}${suffix}`;
}
