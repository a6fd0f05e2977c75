// RFC 6902, with the two liberties that KWOK's Go library takes: a negative index, and a test for null.
import { applyPatch, Pointer } from 'rfc6902';
import * as z from 'zod';
import { allocate, spend } from '../../budget/budget.ts';
import { Path } from '../../findings/path.ts';
import { quote } from '../../text/printable.ts';
import { type JsonObject, recordAt } from '../json.ts';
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
  const result = recordAt(copyOf(object));
  for (const [index, written] of operations.entries()) {
    const operation = operationSchema.safeParse(written).data;
    const complaint = operation ? perform(operation, result) : `${show(written)} ${MALFORMED}`;
    if (complaint) throw new Rejection(complaint, Path.root.index(index), written);
  }
  return result;
}

/** Changes `object`, or says why it cannot. */
function perform(operation: z.infer<typeof operationSchema>, object: JsonObject): string | undefined {
  const read = (path: string): unknown => Pointer.fromJSON(path).get(object);
  const { op, path } = operation;
  const [above, last] = [path.slice(0, path.lastIndexOf('/')), path.slice(path.lastIndexOf('/') + 1)];
  const parent = read(above);
  const cannot = `cannot ${op} ${quote(path)}`;
  spend(10 + (Array.isArray(parent) ? parent.length / 100 : 0));
  if (typeof parent !== 'object' || parent === null) {
    const hint = /^\/metadata\/(labels|annotations)\/[^/]+$/.test(above)
      ? '; write a "/" inside a key as "~1"'
      : '';
    return `${cannot}: the object has no ${quote(above)}${hint}`;
  }
  // The copy is charged for, since each can double the object.
  if (
    'from' in operation &&
    (op === 'copy' ? copyOf(read(operation.from)) : read(operation.from)) === undefined
  )
    return `cannot ${op} from ${quote(operation.from)}: there is no such value`;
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

/** Unlike `structuredClone`, it gives a part that is in two places a copy for each. */
function copyOf(value: unknown): unknown {
  if (value === undefined) return undefined;
  const text = JSON.stringify(value);
  allocate(text.length * 4);
  spend(text.length / 10);
  const copy: unknown = JSON.parse(text);
  return copy;
}
