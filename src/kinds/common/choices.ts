import { nearest } from '../../core/text/nearest.ts';
import { series } from '../../core/text/phrases.ts';
import { quote } from '../../core/text/printable.ts';

/** The message for a value outside its set; an empty one counts as absent. */
export function notOneOf(value: string, choices: readonly string[]): string {
  if (value === '') return `is required; write ${series(choices, 'or')}`;
  return `${quote(value)} is not supported; write ${nearest(value, choices) ?? series(choices, 'or')}`;
}

/** Which of several alternative fields are set. */
export function namesOfSet(fields: Record<string, unknown>): string[] {
  return Object.keys(fields).filter((name) => fields[name]);
}
