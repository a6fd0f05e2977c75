// Go's int64.

const INTEGER = /^([+-]?)(0x(?:_?[\da-f])+|0b(?:_?[01])+|0o?(?:_?[0-7])+|0|[1-9](?:_?\d)*)$/i;

export function isInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

/** What `strconv.ParseInt` reads in base 0, where `010` is 8, `0x10` is 16 and `1_000` is 1000. */
export function parseInt64(text: string): bigint | undefined {
  const [, sign, digits] = INTEGER.exec(text.slice(0, 200)) ?? [];
  if (digits === undefined) return undefined;
  const magnitude = BigInt(digits.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -magnitude : magnitude;
  return isInt64(value) ? value : undefined;
}

/** `int64(float)` on amd64, where whatever does not fit becomes the least int64. */
export function toInt64(float: number): bigint {
  return Math.abs(float) < 2 ** 63 ? BigInt(Math.trunc(float)) : -(2n ** 63n);
}
