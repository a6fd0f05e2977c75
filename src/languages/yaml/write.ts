import { DEFAULT_SCHEMA, dump, Type } from 'js-yaml';
import { plainValue } from './values.ts';

/** The library quotes any text that an implicit type claims. Go has more ways to write a number than it knows. */
const schema = DEFAULT_SCHEMA.extend({
  implicit: [new Type('!go', { kind: 'scalar', resolve: (text: string) => plainValue(text) !== text })],
});

/** One document, with quotes around whatever kubectl would not read as text, such as `yes` and `1_0`. */
export function writeYaml(value: unknown): string {
  return dump(value, { schema, noRefs: true, lineWidth: -1, quotingType: '"', skipInvalid: true });
}
