import { expect, test } from 'vitest';
import { checkJq } from '../../../../src/kinds/stage/jq/index.ts';
import { type Schema, UNKNOWN } from '../../../../src/kubernetes/schema/schema.ts';
import { contextFor } from '../context.ts';
import { selector } from './findings.ts';

const partFields = new Map<string, Schema>([
  ['name', { type: 'string' }],
  ['size', { type: 'number' }],
  ['free', UNKNOWN],
]);
const part: Schema = { type: 'object', fields: partFields };
partFields.set('parts', { type: 'list', items: part });

const widget: Schema = {
  type: 'object',
  fields: new Map<string, Schema>([
    ['key', { type: 'string' }],
    ['main', part],
    ['list', { type: 'list', items: part }],
    ['byName', { type: 'map', items: part }],
    ['loose', { type: 'object', fields: partFields, open: true }],
  ]),
};

const findingsOf = (text: string, operator = 'Exists') => [
  ...checkJq(selector(text, operator), { ...contextFor('Widget'), input: widget }),
];

// Each ^ marks a step that leads nowhere.
test.each([
  '.main.parts[].parts[0].parts[-1]^.x.y',
  '.main^["x"], .main^."x", .["main"].name, .main?^.x?',
  '.list[1:][]^.x, .list[1:]^.name',
  '.byName.any^.x, .byName[]^.x, .byName[.key]^.x, .byName[^.name]',
  '.main | (.parts | .[]) | .name, ^.x',
  '.list[] | select(.name == "a" and ^.x > 1) | ^.y',
  '(.main // .list[0])^.x, (.main // {})^.x, (^.x // ^.y)',
  '.list | map(.parts[]) | first | ^.x',
  '.list | sort_by(^.x) | group_by(.name)[][]^.y',
  '.list | any(^.x), max_by(.size)^.x',
  'any(.list[]; ^.x), first(.list[])^.x, limit(1; .list[])^.x',
  '[.main][0]^.x, {a: ^.x, (^.y): 1}, "\\(^.x)", -^.x',
  'if ^.x then .main else .list[0] end | ^.y',
  '(try .main)^.x, (label $a | .main)^.x, (def f: .x; .main)^.x',
  '.main as $m | .list | $m^.x, (. as [$m] | $m.x), $m^.y',
  'reduce ^.x as $a (^.y; .z) | .z',
  // Nothing is sure in these.
  '.main.free.x, .loose.x.y, .main[].x, .main[.key].x, (.. | .x)',
  '(.main // .byName).x, (if .key then .main end).x, (try .main catch .x).x',
  '.main | to_entries[].x, with_entries(.x).y, (. + {x: 1}).x, {x: 1}.x',
  '.main.x = 1 | .main.x',
  'def select(f): {x: 1}; select(.x).x',
  '.main as $a ?// [$a] | $a.x',
  '.byName[.x]?',
])('follows %s', (marked) => {
  const offsets = [...marked.matchAll(/\^/g)].map(({ index }, earlier) => index - earlier);
  const findings = findingsOf(marked.replaceAll('^', '')).filter(
    ({ rule }) => rule.id === 'stage/jq-unknown-field',
  );
  expect(findings.map(({ span }) => span?.start)).toEqual(offsets);
});

test('names the place and the nearest field at any depth', () => {
  expect(findingsOf('.byName.a | .parts[] | select(.nmae)')).toMatchObject([
    { message: '.byName["a"].parts[] has no field "nmae", so KWOK finds no value; did you mean name?' },
  ]);
});

test('finds a number at any depth', () => {
  expect(findingsOf('.list[] | select(.name == "a") | .size', 'In')).toMatchObject([
    { rule: { id: 'stage/jq-number-in' } },
  ]);
});
