import { spend } from '../../core/budget.ts';
import { nearest } from '../../core/nearest.ts';
import type { ObjectSchema, Schema } from './schema.ts';

/** The field that was probably meant by a name that an object lacks. */
type NearestField =
  /** The object has it as `name`, which differs in letter case alone or by a typo. */
  | { readonly type: 'case' | 'typo'; readonly name: string }
  /** It is one level down, in the field `holder`, and also in each of `otherHolders`. */
  | { readonly type: 'below'; readonly holder: string; readonly otherHolders: readonly string[] }
  /** It is one level up. */
  | { readonly type: 'above'; readonly name: string };

interface Search {
  /** The object around this one. Without it, the search does not go up. */
  readonly parent?: Schema | undefined;
  /** Whether to look into the items of lists too. */
  readonly inLists?: boolean;
}

/** A name that more fields than this hold, such as `name`, points to none of them. */
const MAX_HOLDERS = 3;

/** The same name one level away is a better guess than a similar name at this level. */
export function nearestField(
  name: string,
  { fields }: ObjectSchema,
  { parent, inLists = false }: Search = {},
): NearestField | undefined {
  spend(fields.size);
  const similar = nearest(name, fields.keys());
  if (similar?.toLowerCase() === name.toLowerCase()) return { type: 'case', name: similar };
  if (hasField(parent, name)) return { type: 'above', name };
  // The shortest comes first, since `state` is likelier than `lastState`.
  const [holder, ...otherHolders] = [...fields.keys()]
    .filter((key) => hasField(fields.get(key), name, inLists))
    .sort((a, b) => a.length - b.length);
  if (holder !== undefined && otherHolders.length < MAX_HOLDERS)
    return { type: 'below', holder, otherHolders };
  return similar === undefined ? undefined : { type: 'typo', name: similar };
}

export function hasField(schema: Schema | undefined, name: string, inLists = false): boolean {
  const object = inLists && schema?.type === 'list' ? schema.items : schema;
  return object?.type === 'object' && object.fields.has(name);
}
