export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export function figure(value: number): string {
  return value.toLocaleString('en', { maximumSignificantDigits: 3 });
}

export interface Target {
  atLeast?: number;
  atMost?: number;
}

/** Prints one result, and how it stands against its target if it has one. */
export function report(measure: string, value: number, unit: string, target?: Target): void {
  const result = `  ${measure.padEnd(52)}${figure(value).padStart(8)} ${unit}`;
  console.log(target ? `${result.padEnd(70)}${standing(value, target)}` : result);
}

function standing(value: number, { atLeast, atMost = Infinity }: Target): string {
  if (atLeast !== undefined) return `${value >= atLeast ? 'met' : 'MISSED'}: at least ${atLeast}`;
  return `${value <= atMost ? 'met' : 'MISSED'}: at most ${atMost}`;
}
