// Reading a field, and what to say when the value cannot have it.
import { fewFields } from '../../../core/text/phrases.ts';
import { printable, quote } from '../../../core/text/printable.ts';
import type { Chain, Field, Variable } from '../tree.ts';
import type { Scope } from './scope.ts';
import { ANY, describeType, optional, type Shape, STRING, type Type } from './type.ts';

const NUMBER_METHODS = new Map<string, Type>([
  ['Int64', { type: 'int64' }],
  ['Float64', { type: 'float64' }],
  ['String', STRING],
]);

/** The other methods of a time are not followed. */
const TIME_METHODS = new Set(['UTC', 'Local', 'Add', 'AddDate', 'Round', 'Truncate']);

const HELM_OBJECTS = new Set(['Values', 'Release', 'Chart', 'Capabilities', 'Files', 'Template']);

/** Follows `.a.b` from a value. */
export function typeOfFields(start: Type, node: Field | Variable | Chain, scope: Scope): Type {
  let type = start;
  let offset = node.end - node.fields.reduce((length, name) => length + 1 + name.length, 0);
  scope.mention(type);
  for (const name of node.fields) {
    type = typeOfField(type, name, offset, scope, type === start ? node : undefined);
    offset += 1 + name.length;
  }
  return type;
}

/** `first` is the path, if `name` is its first step. After a problem the type is `any`, so that none follows from it. */
export function typeOfField(
  owner: Type,
  name: string,
  offset: number,
  scope: Scope,
  first?: Field | Variable | Chain,
): Type {
  if (owner.type === 'any' || owner.type === 'nil') return ANY;
  if (owner.type === 'time')
    return TIME_METHODS.has(name) ? owner : name.startsWith('Unix') ? { type: 'int64' } : ANY;
  if (owner.type !== 'map') {
    const method = owner.type === 'json.Number' ? NUMBER_METHODS.get(name) : undefined;
    if (method) return owner.optional ? optional(method) : method;
    scope.report('wrong-type', offset, !owner.optional, () => {
      const fix = otherStart(name, scope, first) ?? withoutField(owner, name, first);
      return `${subject(owner, scope, first)} has no field ${quote(name)}, so the template fails; ${fix}`;
    });
    return ANY;
  }
  const type = lookUp(owner, name, scope);
  if (type) return type;
  scope.report('unknown-field', offset, false, () => {
    const fix =
      owner.shape.explain?.(name) ?? otherStart(name, scope, first) ?? otherName(owner.shape, name, scope);
    return `${subject(owner, scope, first)} has no ${quote(name)}, so KWOK reads no value; ${fix}`;
  });
  return ANY;
}

/** The fix for a field that is read from something other than a map. */
function withoutField(owner: Type, name: string, first: Field | Variable | Chain | undefined): string {
  if (owner.type === 'list') return 'range over it, or take one item with index';
  if (owner.type === 'int' && first?.type === 'variable')
    return 'of the two variables of a range, the item is the second';
  if (owner.type !== 'string') return `remove .${printable(name)}`;
  if (name === 'Format' || TIME_METHODS.has(name))
    return 'take a time from now or toDate, not from Now or the object';
  return `remove .${printable(name)}, or read a key that has dots with index`;
}

/** The type under a key, or nothing if the map cannot have it. */
export function lookUp(owner: Type, name: string, scope: Scope): Type | undefined {
  if (owner.type !== 'map') return ANY;
  const { field, rest } = owner.shape;
  const type = field(name);
  if (!type) return rest && optional(rest);
  scope.mention(type);
  return owner.optional ? optional(type) : type;
}

function subject(owner: Type, { movedBy }: Scope, first: Field | Variable | Chain | undefined): string {
  const what = describeType(owner);
  return first?.type === 'field' && movedBy ? `inside this ${movedBy} the dot is ${what}, which` : what;
}

/** The fix for a path that starts at the dot and was meant to start at `$`, or the other way round. */
function otherStart(
  name: string,
  scope: Scope,
  first: Field | Variable | Chain | undefined,
): string | undefined {
  if (!first || first.type === 'chain' || (first.type === 'variable' && first.name !== '$')) return undefined;
  const [other, prefix] = first.type === 'field' ? [scope.peek('$'), '$'] : [scope.dot, ''];
  const has = other?.type === 'map' && other.shape.field(name);
  return has ? `write ${prefix}.${printable(first.fields.join('.'))}` : undefined;
}

function otherName(shape: Shape, name: string, scope: Scope): string {
  if (HELM_OBJECTS.has(name)) return 'only Helm has it, so render the chart first, or write the value here';
  const near = shape.nearest?.(name);
  if (near?.toLowerCase() === name.toLowerCase()) return `write .${printable(near)}`;
  if (/^[A-Z]/.test(name) && scope.analysis.environment.signature(name))
    return `${name} is a function, so write it with no dot`;
  if (near !== undefined) return `did you mean .${printable(near)}?`;
  const names = [...shape.names()].map((one) => `.${one}`);
  return fewFields(names, 'read') ?? 'kubectl explain lists its fields';
}
