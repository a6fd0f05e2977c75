import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_DEPTH } from '../../../../src/languages/jq/parser/cursor.ts';
import { validPrograms } from '../../../languages/jq/programs.ts';
import { findingsOf as findingsOn } from './findings.ts';

const findingsOf = (text: string) => findingsOn(text, 'Exists');

// These go through the Stage's rules, so that the parser, the checker and every walk of the tree are covered.

const HUGE = 100_000;

test.each([
  ['(', '.', ')'],
  ['[', '.', ']'],
  ['{a:', '.', '}'],
  ['.[', '.', ']'],
  ['"\\(', '.', ')"'],
  ['-', '.', ''],
  ['try ', '.', ''],
  ['select(', '.', ')'],
  ['if . then ', '.', ' end'],
  ['reduce ', '.', ' as $x (.; .)'],
  ['. as $x | ', '.', ''],
  ['label $x | ', '.', ''],
  ['def f: ', '.', '; .'],
  ['(. | ., . // . = . or . and . < . + . * ', '.', ')'],
])('nests %s%s%s to the limit and no further', (open, core, close) => {
  const nested = (depth: number) => findingsOf(open.repeat(depth) + core + close.repeat(depth));
  expect(nested(MAX_DEPTH)).toEqual([]);
  expect(nested(MAX_DEPTH + 1)).toEqual([expect.stringContaining('nested more than 100 levels deep')]);
  expect(nested(HUGE)).toEqual([expect.stringContaining('nested more than 100 levels deep')]);
});

test.each(['[', '{a:', '{(. as '])('refuses a pattern of endless %s', (open) => {
  expect(findingsOf(`. as ${open.repeat(HUGE)}`)).toEqual([expect.stringContaining('nested more than')]);
});

test('refuses more than a million tokens', () => {
  expect(findingsOf(`${'.,'.repeat(500_000)}.`)).toEqual([expect.stringContaining('a million tokens')]);
});

test.each([
  ['', '. | ', '.'],
  ['', '., ', '.'],
  ['', '. // ', '.'],
  ['', '1 - 2 * ', '3'],
  ['.metadata.managedFields[].fieldsV1', '.a[]?', ''],
  ['', 'def f: 1; ', 'f'],
  ['if . then .', ' elif . then .', ' end'],
  ['. as $a', ' ?// $a', ' | $a'],
  ['{', 'a, ', '}'],
  ['"', '\\n\\(1)', '"'],
  ['', '# \\\\\n', '.'],
])('handles %j with a huge run of %j', (before, link, after) => {
  expect(findingsOf(before + link.repeat(HUGE) + after)).toEqual([]);
});

test.each(['.nope, ', '.[.a = 1], ', 'nope, '])('reports each of many %s', (fault) => {
  expect(findingsOf(`${fault.repeat(1000)}.`)).toHaveLength(1000);
});

test('a message stays one short line, whatever the text holds', () => {
  const long = 'x'.repeat(1000);
  for (const text of [
    long,
    `$${long}`,
    `.["\n${long}"]`,
    `'\n${long}`,
    `.metadata.labels.a-${long}`,
    `1${long}`,
  ]) {
    expect(findingsOf(text)).toEqual([expect.stringMatching(/^.{1,220}$/)]);
  }
});

test('a program that compiles gets warnings at most', () => {
  fc.assert(
    fc.property(validPrograms, (text) => {
      expect(findingsOf(text).filter((finding) => finding.endsWith('[stage/jq]'))).toEqual([]);
    }),
    { numRuns: 500 },
  );
});
