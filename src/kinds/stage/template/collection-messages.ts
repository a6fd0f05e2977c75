// What to say of a list or a map that does not fit its field, and how to put it right.
import { type Advice, advisedLater, type Explanation } from '../../../core/advice.ts';
import { spend } from '../../../core/budget.ts';
import { printable } from '../../../core/wording.ts';
import { typeNoun } from '../../../kubernetes/schema/nouns.ts';
import type { Schema } from '../../../kubernetes/schema/schema.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { entryOf, type YamlList } from '../../../languages/yaml/tree.ts';
import { withDash } from './indentation.ts';
import { type OutputValue, placeOf, takesAnyText } from './output-value.ts';

/** `found` is the type of the node, or of what is printed bare in its place. */
export function wrongCollection(found: 'list' | 'map', value: OutputValue): Explanation {
  const { path } = value;
  const problem = `${placeOf(path)} is ${typeNoun(path.schema)}, and this is a ${found}, so the patch fails`;
  return advisedLater(problem, () => adviceOnCollection(value));
}

function adviceOnCollection({ node, path, check }: OutputValue): Advice {
  const { schema } = path;
  if (schema.type === 'list') {
    const isItem = node.type === 'map' && !node.flow && ['object', 'unknown'].includes(schema.items.type);
    return { words: 'start each item with "- "', fix: isItem ? withDash(node.start, check) : [] };
  }
  if (schema.type === 'object' || schema.type === 'map') {
    const key = node.type === 'list' ? keyFor(node, schema) : undefined;
    // Items that differ in their values would override each other without their dashes.
    const isList = key !== undefined || (node.type === 'list' && repeatsKeys(node));
    return isList ? addKey(key) : 'write its keys with no "- " before them';
  }
  const isJson =
    node.type !== 'scalar' && schema.type === 'string' && /json/i.test(check.actionOf(node)?.text ?? '');
  if (!isJson) return 'write one value on the line of the key, in single quotes if it has brackets';
  return check.pipeThrough(
    'Quote',
    path.parent?.schema.type === 'map' && takesAnyText(path) ? node : undefined,
  );
}

export function addKey(key: string | undefined): string {
  return `write ${key === undefined ? 'a key' : `"${printable(key)}:"`} above the list, and above any range that prints it`;
}

function repeatsKeys({ items: [first, second] }: YamlList): boolean {
  const name = first?.type === 'map' ? first.entries[0]?.name : undefined;
  return name !== undefined && !name.includes(HOLE) && entryOf(second, name) !== undefined;
}

/** The field of `schema` that a list was meant for: one whose items have more of its keys than `schema` has. */
export function keyFor({ items: [item] }: YamlList, schema: Schema): string | undefined {
  if (schema.type !== 'object' || item?.type !== 'map') return undefined;
  const fitting = (holder: Schema): number =>
    holder.type === 'object' ? item.entries.filter(({ name }) => holder.fields.has(name)).length : 0;
  let best = { name: '', count: fitting(schema) };
  for (const [name, field] of schema.fields) {
    spend(item.entries.length);
    const count = field.type === 'list' ? fitting(field.items) : 0;
    // Of containerStatuses and initContainerStatuses, the shorter is the usual one.
    if (count > best.count || (count === best.count && name.length < best.name.length))
      best = { name, count };
  }
  return best.name || undefined;
}
