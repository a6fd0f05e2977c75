import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import type { Phase } from '../../src/admission/assess.ts';
import { STANDARD_POLICY } from '../../src/admission/policy.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { admit, applyPatch, operationsIn, review } from '../support/review.ts';

const SUITES = fs.readdirSync(import.meta.dirname).flatMap((file) => /^(.*)\.jsonl$/.exec(file)?.[1] ?? []);

const TARGETS = {
  Pod: { apiGroup: 'v1', kind: 'Pod' },
  Node: { apiGroup: 'v1', kind: 'Node' },
  other: { apiGroup: 'example.com/v1', kind: 'Widget' },
};

const TERM = 'spec.selector.matchExpressions[0]';

/** Where a suite's text goes in a Stage. */
const PLACES = {
  jq: (key) => [`${TERM}.key`, { selector: { matchExpressions: [{ key, operator: 'Exists' }] } }],
  cel: (expression) => [
    `${TERM}.cel.expression`,
    { selector: { matchExpressions: [{ cel: { expression } }] } },
  ],
  template: (statusTemplate) => ['spec.next.statusTemplate', { next: { statusTemplate } }],
};

function casesOf(suite: string) {
  const lines = fs
    .readFileSync(path.join(import.meta.dirname, `${suite}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => {
    const row = JSON.parse(line);
    if (row.text === undefined) return row;
    const [field, spec] = PLACES[suite](row.text);
    const resourceRef = TARGETS[row.kind ?? 'other'];
    const object = stage({ resourceRef, selector: {}, steps: undefined, next: { delete: true }, ...spec });
    return { ...row, name: `${resourceRef.kind} ${JSON.stringify(row.text)}`, field, object };
  });
}

async function respond(phase: Phase, { operation = 'CREATE', oldObject, subResource }, object) {
  const request = { ...review(object ?? oldObject, { oldObject, subResource }).request, operation, object };
  const { response, error } = await admit(phase, request, { policy: STANDARD_POLICY });
  if (error) throw error;
  return response;
}

const valueAt = (object, pointer: string) =>
  pointer
    .split('/')
    .slice(1)
    .reduce((inner, key) => inner?.[key], object);

/** Whether a `field: message` line is about the field, a part of it, or its parent. */
function isAbout(line: string, field: string): boolean {
  const parent = field.replace(/(\.\w+|\[\d+\])$/, '');
  return [`${field}:`, `${field}.`, `${field}[`, `${parent}:`].some((start) => line.startsWith(start));
}

describe.each(SUITES)('%s', (suite) => {
  it.each(casesOf(suite))('$expect: $name', async (row) => {
    const mutation = await respond('mutate', row, row.object);
    const object = row.object && applyPatch(row.object, mutation);
    expect(operationsIn(await respond('mutate', row, object))).toEqual([]);
    const { allowed, status, warnings = [] } = await respond('validate', row, object);
    expect(mutation.allowed).toBe(object?.kind === 'Node' ? allowed : true);

    const causes = status?.details?.causes.map(({ field, message }) => `${field}: ${message}`) ?? [];
    const aboutTheField = (lines: string[]) => lines.some((line) => isAbout(line, row.field));
    if (row.expect === 'deny') return void expect(causes).toSatisfy(aboutTheField);
    if (row.text !== undefined)
      return void expect(causes.join()).not.toMatch(new RegExp(`\\[(stage/${suite}|object/.*)]`));
    expect(status).toBeUndefined();
    if (row.expect === 'allow') expect(warnings).toEqual([]);
    if (row.expect === 'warn') expect(warnings).toSatisfy(aboutTheField);
    expectDefaults(row, object);
  });
});

function expectDefaults({ defaulted = {}, maxBytes = {}, unchanged, untouched, object: sent }, object): void {
  for (const [pointer, value] of Object.entries(defaulted))
    expect(valueAt(object, pointer) ?? null).toEqual(value);
  for (const [pointer, limit] of Object.entries<number>(maxBytes)) {
    expect(Buffer.byteLength(valueAt(object, pointer))).toBeLessThanOrEqual(limit);
    expect(valueAt(object, pointer)).not.toMatch(/[\ufffd\p{Cs}]/u);
  }
  if (unchanged) expect(object).toEqual(sent);
  if (untouched) expect(valueAt(object, untouched)).toEqual(valueAt(sent, untouched));
}
