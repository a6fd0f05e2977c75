import { dump } from 'js-yaml';

/** One document, with quotes around whatever kubectl would not read as text, such as `yes` and `on`. */
export function writeYaml(value: unknown): string {
  return dump(value, { noRefs: true, lineWidth: -1, quotingType: '"', skipInvalid: true });
}
