// RFC 6902, with the two liberties that KWOK's Go library takes: a negative index, and a test for null.
import { applyPatch, Pointer } from 'rfc6902';
import * as z from 'zod';
import { spend } from '../../core/budget.ts';
import { Path } from '../../core/path.ts';
import { quote } from '../../core/wording.ts';
import { at, chargeForCopy, type JsonObject, recordAt, sizeOf } from '../json.ts';
import { Rejection, show } from './rejection.ts';

const pointer = z.string().startsWith('/');
const operationSchema = z.union([
  z.object({ op: z.enum(['add', 'replace', 'test']), path: pointer, value: z.unknown().nonoptional() }),
  z.object({ op: z.enum(['move', 'copy']), path: pointer, from: pointer }),
  z.object({ op: z.literal('remove'), path: pointer }),
]);

const MALFORMED =
  'is no JSON patch operation; it needs a known "op", a "path" that starts with "/", and its "value" or "from"';

export function jsonPatch(object: JsonObject, operations: unknown): JsonObject {
  if (operations === null) return object;
  if (!Array.isArray(operations))
    throw new Rejection(`a JSON patch is a list of operations, but the template gives ${show(operations)}`);
  let result = object;
  for (const [index, written] of operations.entries()) {
    const path = Path.root.index(index);
    const operation = operationSchema.safeParse(written).data;
    if (!operation) throw new Rejection(`${show(written)} ${MALFORMED}`, path, written);
    // The library changes an object in place, so it gets copies of the parts that it will change.
    for (const changed of operation.op === 'move' ? [operation.from, operation.path] : [operation.path])
      result = recordAt(copiedAlong(result, Pointer.fromJSON(changed).tokens.slice(1, -1)));
    const complaint = perform(operation, result);
    if (complaint) throw new Rejection(complaint, path, written);
  }
  return result;
}

function copiedAlong(value: unknown, [token, ...rest]: string[]): unknown {
  if (typeof value !== 'object' || value === null) return value;
  chargeForCopy(value);
  const copy: object = Array.isArray(value) ? value.slice() : { ...value };
  if (token !== undefined && Object.hasOwn(copy, token))
    Reflect.set(copy, token, copiedAlong(Reflect.get(copy, token), rest));
  return copy;
}

/** Changes `object`, or says why it cannot. */
function perform(operation: z.infer<typeof operationSchema>, object: JsonObject): string | undefined {
  // The library would also find the `length` of a list.
  const read = (path: string): unknown =>
    Pointer.fromJSON(path)
      .tokens.slice(1)
      .reduce<unknown>((value, token) => at(value, Array.isArray(value) ? Number(token) : token), object);
  const { op, path } = operation;
  const [above, last] = [path.slice(0, path.lastIndexOf('/')), path.slice(path.lastIndexOf('/') + 1)];
  const parent = read(above);
  const cannot = `cannot ${op} ${quote(path)}`;
  if (typeof parent !== 'object' || parent === null) {
    const hint = /^\/metadata\/(labels|annotations)\/[^/]+$/.test(above)
      ? '; write a "/" inside a key as "~1"'
      : '';
    return `${cannot}: the object has no ${quote(above)}${hint}`;
  }
  const appends = last === '-' && (op === 'add' || 'from' in operation);
  if (Array.isArray(parent) && !appends && !/^-?\d+$/.test(last))
    return `${cannot}: ${quote(above)} is a list; write an index, or add at "-" to append`;
  if ('from' in operation && read(operation.from) === undefined)
    return `cannot ${op} from ${quote(operation.from)}: there is no such value`;
  // Each copy can double the object.
  if (op === 'copy') spend(sizeOf(read(operation.from)));
  if (op === 'test' && operation.value === null && read(path) === undefined) return undefined;
  const fromEnd =
    Array.isArray(parent) && /^-\d+$/.test(last) && parent.length + Number(last) + Number(op === 'add');
  const [error] = applyPatch(object, [
    { ...operation, path: fromEnd === false ? path : `${above}/${fromEnd}` },
  ]);
  return error
    ? `${cannot}: ${op === 'test' ? `it is ${show(read(path))}` : 'there is no such value'}`
    : undefined;
}
