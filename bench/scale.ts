/** `SMOKE=1` only shows that each part still runs. Its figures mean nothing. */
export function repeats(count: number, inSmokeRun = 1): number {
  return process.env.SMOKE ? inSmokeRun : count;
}
