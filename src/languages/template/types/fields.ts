// Reading a field, and what to say when the value cannot have it.
import { type Advice, advisedLater } from '../../../core/advice.ts';
import { spend } from '../../../core/budget.ts';
import { certainIf } from '../../../core/finding.ts';
import { replace } from '../../../core/fix.ts';
import type { Span } from '../../../core/span.ts';
import { fewFields, printable, quote } from '../../../core/wording.ts';
import { type FieldPath, meantPath, otherStartOf } from './meant-path.ts';
import type { Scope } from './scope.ts';
import { ANY, describeType, NO_VALUE, optional, type Shape, STRING, type Type } from './type.ts';

const NUMBER_METHODS = new Map<string, Type>([
  ['Int64', { type: 'int64' }],
  ['Float64', { type: 'float64' }],
  ['String', STRING],
]);

/** The other methods of a time are not followed. */
const TIME_METHODS = new Set(['UTC', 'Local', 'Add', 'AddDate', 'Round', 'Truncate']);

const HELM_OBJECTS = new Set(['Values', 'Release', 'Chart', 'Capabilities', 'Files', 'Template']);

/** Follows `.a.b` from a value. */
export function typeOfFields(start: Type, node: FieldPath, scope: Scope): Type {
  let type = start;
  let end = node.end - node.fields.reduce((length, name) => length + 1 + name.length, 0);
  scope.mention(type);
  const meant = (): Advice | undefined => meantPath(start, node, scope);
  for (const name of node.fields) {
    const span = { start: end, end: (end += 1 + name.length) };
    type = typeOfField(type, name, span, scope, type === start ? node : undefined, meant);
  }
  return type;
}

/**
 * `first` is the whole path, if `name` is its first step, and `meant` corrects the whole path. A problem gives `any`,
 * so that it causes no further ones.
 */
export function typeOfField(
  owner: Type,
  name: string,
  span: Span,
  scope: Scope,
  first?: FieldPath,
  meant?: () => Advice | undefined,
): Type {
  if (owner.type === 'any' || owner.type === 'nil') return ANY;
  if (owner.type === 'time')
    return TIME_METHODS.has(name) ? owner : name.startsWith('Unix') ? { type: 'int64' } : ANY;
  if (owner.type !== 'map') {
    const method = owner.type === 'json.Number' ? NUMBER_METHODS.get(name) : undefined;
    if (method) return owner.optional ? optional(method) : method;
    const problem = `${describeOwner(owner, scope, first)} has no field ${quote(name)}, so the template fails`;
    const advise = (): Advice =>
      meant?.() ?? otherStart(name, scope, first) ?? withoutField(owner, name, first);
    scope.report('wrong-type', {
      span,
      certainty: certainIf(!owner.optional),
      subject: [owner.type, name],
      ...advisedLater(problem, advise),
    });
    return ANY;
  }
  const type = lookUp(owner, name, scope);
  if (type && owner.path === undefined) return type;
  if (type) {
    const path = `${owner.path}.${name}`;
    spend(path.length >> 4);
    scope.analysis.environment.read(path, span);
    return { ...type, path };
  }
  const problem = `${describeOwner(owner, scope, first)} has no ${quote(name)}, so KWOK reads no value`;
  const advise = (): Advice =>
    owner.shape.explain?.(name) ??
    meant?.() ??
    otherStart(name, scope, first) ??
    otherName(owner.shape, name, scope, first);
  scope.report('unknown-field', {
    span,
    subject: [owner.shape.name, name],
    ...advisedLater(problem, advise),
  });
  const { changesMaps, environment } = scope.analysis;
  // No later version adds a field that starts with a capital.
  return !changesMaps && (environment.isInputExact || /^[A-Z]/.test(name)) ? NO_VALUE : ANY;
}

/** The advice for a field that is read from something other than a map. */
function withoutField(owner: Type, name: string, first: FieldPath | undefined): string {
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

function describeOwner(owner: Type, { movedBy }: Scope, first: FieldPath | undefined): string {
  const what = describeType(owner);
  return first?.type === 'field' && movedBy ? `inside this ${movedBy} the dot is ${what}, which` : what;
}

/** The advice for a path that starts at the dot and was meant to start at `$`, or the other way round. */
function otherStart(name: string, scope: Scope, first: FieldPath | undefined): string | undefined {
  const other = first && otherStartOf(first, scope);
  if (!first || other?.type !== 'map' || !other.shape.field(name)) return undefined;
  return `write ${first.type === 'field' ? '$' : ''}.${printable(first.fields.join('.'))}`;
}

function otherName(shape: Shape, name: string, scope: Scope, first: FieldPath | undefined): Advice {
  if (HELM_OBJECTS.has(name)) return 'only Helm has it, so render the chart first, or write the value here';
  const near = shape.nearest?.(name);
  if (near?.toLowerCase() === name.toLowerCase()) return `write .${printable(near)}`;
  if (/^[A-Z]/.test(name) && scope.analysis.environment.signature(name)) {
    // .PodIP and .NodeName may as well be fields as Go spells them.
    const isCall = name === 'Now' && first?.type === 'field' && first.fields.length === 1;
    return {
      words: `${name} is a function, so write it with no dot`,
      fix: isCall ? replace(first, name) : [],
    };
  }
  if (near !== undefined) return `did you mean .${printable(near)}?`;
  const names = [...shape.names()].map((one) => `.${one}`);
  return fewFields(names, 'read') ?? 'kubectl explain lists its fields';
}
