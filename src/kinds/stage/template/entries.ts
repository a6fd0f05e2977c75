// What is known of the entries of a map, in output that may have holes.
import { spend } from '../../../core/budget.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { entryOf, type YamlNode } from '../../../languages/yaml/tree.ts';

/** The text under `key`, if that is a scalar with no hole in it. */
export function knownText(node: YamlNode, key: string): string | undefined {
  const value = entryOf(node, key)?.value;
  return value?.type === 'scalar' && !value.text.includes(HOLE) ? value.text : undefined;
}

/** Whether the key is certainly not there. */
export function lacks(node: YamlNode, key: string): boolean {
  if (node.type === 'scalar') return !node.text.includes(HOLE);
  if (node.type === 'list') return true;
  spend(node.entries.length);
  return !node.entries.some(({ name }) => name === key || name.includes(HOLE));
}
