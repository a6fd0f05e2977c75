// Objects of every kind, sound and broken in any number of ways, and what must hold for all of them.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { catalogue } from '../../src/offline/catalogue/index.ts';
import { applyPatch, operationsIn, review } from './review.ts';

const SEEDS = [...catalogue.values()]
  .filter(({ id, bad }) => !id.startsWith('file/') && typeof bad !== 'string')
  .flatMap(({ bad, good }) => [JSON.stringify(bad), JSON.stringify(good)]);

const AWKWARD = [
  null,
  '',
  ' ',
  '\0\n\u001b',
  '\ud800',
  '{{',
  '__proto__',
  'status',
  'json',
  -1,
  0.5,
  2 ** 63,
  true,
  [],
  [null],
  {},
];
const stranger = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc.jsonValue({ maxDepth: 2 }),
  fc.string({ unit: 'binary' }),
);
const edit = fc.record({
  place: fc.nat(),
  how: fc.constantFrom('replace', 'remove', 'copy', 'splice', 'add'),
  stranger,
});
const edits = fc.array(edit, { maxLength: 4 });

/** Every place in a value, as its holder and its key. */
function placesIn(value): [object, string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

function mangle(json: string, changes) {
  const object = JSON.parse(json);
  for (const { place, how, stranger } of changes) {
    const places = placesIn(object).filter(
      ([holder, key]) => holder !== object || !['apiVersion', 'kind'].includes(key),
    );
    if (places.length === 0) break;
    const [holder, key] = places[place % places.length];
    const put = (name: string, value: unknown) =>
      Object.defineProperty(holder, name, {
        value: structuredClone(value),
        enumerable: true,
        configurable: true,
        writable: true,
      });
    if (how === 'remove') delete holder[key];
    else if (how === 'copy' && Array.isArray(holder)) holder.push(structuredClone(holder[key]));
    else if (how === 'splice' && typeof holder[key] === 'string')
      put(key, spliced(holder[key], place, stranger));
    else if (how === 'add' && !Array.isArray(holder)) put('__proto__', stranger);
    else put(key, stranger);
  }
  return JSON.parse(JSON.stringify(object));
}

function spliced(text: string, place: number, stranger: unknown) {
  const at = place % (text.length + 1);
  return text.slice(0, at) + (typeof stranger === 'string' ? stranger : '') + text.slice(at + 1);
}

export const mangledWrite = fc
  .record({
    seed: fc.constantFrom(...SEEDS),
    now: edits,
    before: fc.option(edits, { freq: 2 }),
    toStatus: fc.boolean(),
  })
  .map(({ seed, now, before, toStatus }) => ({
    object: mangle(seed, now),
    oldObject: before ? mangle(seed, before) : undefined,
    subResource: before && toStatus ? 'status' : undefined,
  }));

/** Sends a write through both phases, as the API server would. `post` gives an HTTP status and a parsed body. */
export async function assertAnswered({ object, ...options }, post) {
  const ask = async (route: string, sent: object, write = options) => {
    const { status, body } = await post(route, review(sent, write));
    assert.equal(status, 200);
    assert.notEqual(body.response.status?.code, 500);
    const texts = [body.response.status?.message, ...(body.response.warnings ?? [])].join('');
    assert.doesNotMatch(texts, /[\p{Cc}\p{Cs}]|because of a bug/u);
    return body.response;
  };
  const defaulted = applyPatch(object, await ask('/mutate', object));
  assert.deepEqual(operationsIn(await ask('/mutate', defaulted)), [], 'a second pass patches again');
  await ask('/validate', defaulted);
  const unchanged = await ask('/validate', object, { oldObject: object });
  assert.ok(unchanged.allowed, 'an update that changes nothing is refused');
}
