// Go's int64 and uint64.

const LEAST = -(2n ** 63n);
const MOST = 2n ** 63n - 1n;

export function isInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

export function isUint64(value: bigint): boolean {
  return BigInt.asUintN(64, value) === value;
}

export function clampToInt64(value: bigint): bigint {
  if (value < LEAST) return LEAST;
  return value > MOST ? MOST : value;
}

/** `int64(float)` on amd64, where whatever does not fit becomes the least int64. */
export function toInt64(float: number): bigint {
  return Math.abs(float) < 2 ** 63 ? BigInt(Math.trunc(float)) : LEAST;
}
