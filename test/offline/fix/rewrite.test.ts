import fc from 'fast-check';
import jsYaml from 'js-yaml';
import { describe, expect, it } from 'vitest';
import YAML from 'yaml';
import {
  applyReplacements,
  type Fix,
  moveTo,
  putInQuotes,
  remove,
  replace,
  setTo,
} from '../../../src/core/fix.ts';
import { Path } from '../../../src/core/path.ts';
import { parseYaml } from '../../../src/languages/yaml/parser.ts';
import { nodeAt } from '../../../src/languages/yaml/tree.ts';
import { rewriteOf } from '../../../src/offline/fix/rewrite.ts';
import '../../support/seed.ts';

const at = (field: string) =>
  field
    .split('.')
    .reduce((path, step) => (/^\d$/.test(step) ? path.index(Number(step)) : path.child(step)), Path.root);

function rewritten(text: string, field: string, fix: Fix) {
  const rewrite = rewriteOf({ text, node: parseYaml(text).tree }, at(field), fix);
  return rewrite && applyReplacements(text, rewrite.replacements);
}

describe('a change to the text of a scalar', () => {
  it.each([
    ['a: x OLD y # c\n', 'new', 'a: x new y # c\n'],
    ['a: x OLD\n  y\n', 'new', 'a: x new\n  y\n'],
    ['a: OLD # c\n', 'b: c', 'a: "b: c" # c\n'],
    ['a: OLD\n', 'True', 'a: "True"\n'],
    ['{a: .OLD}\n', 'x["y"]', `{a: '.x["y"]'}\n`],
    ["a: 'it''s OLD'\n", "'", "a: 'it''s '''\n"],
    ['a: "\\x41 OLD\\n"\n', '"\\\n', 'a: "\\x41 \\"\\\\\\n\\n"\n'],
    ['a: | # c\n    x:\n      OLD\nb: 1\n', 'y\nz', 'a: | # c\n    x:\n      y\n    z\nb: 1\n'],
    ['a: |+\n  OLD\n\nb: 1\n', 'x y', 'a: |+\n  x y\n\nb: 1\n'],
    ['a: |2\n    OLD\n', 'x\ny', 'a: |2\n    x\n  y\n'],
    ['a: >-\n  x OLD\n  y\n', 'b\nc', 'a: >-\n  x b\n\n  c\n  y\n'],
    ['a: &unused OLD\n', 'new', 'a: &unused new\n'],
  ])('in %j, to %j', (text, inserted, expected) => {
    const start = nodeAt(parseYaml(text).tree, ['a']).node.text.indexOf('OLD');
    expect(rewritten(text, 'a', replace({ start, end: start + 3 }, inserted))).toBe(expected);
  });

  it('gives the wanted text or no fix, as another reader sees it', () => {
    const unit = fc.constantFrom(...'ab  \n\n\'"\\:#-{},[é😀', '{{ .x }}');
    const style = fc.record({
      defaultStringType: fc.constantFrom(
        'PLAIN',
        'QUOTE_SINGLE',
        'QUOTE_DOUBLE',
        'BLOCK_LITERAL',
        'BLOCK_FOLDED',
      ),
      defaultKeyType: fc.constant('PLAIN'),
      collectionStyle: fc.constantFrom('block', 'block', 'flow'),
      lineWidth: fc.constantFrom(0, 12),
      minContentWidth: fc.constant(4),
    });
    const part = fc.string({ unit, maxLength: 8 });
    let made = 0;
    const property = fc.property(part, part, part, part, style, (before, old, inserted, after, options) => {
      const objectOf = (middle) => ({ a: [{ b: `x${before}${middle}${after}x\n`, c: 1 }], d: 2 });
      const text = YAML.stringify(objectOf(old), options);
      fc.pre(nodeAt(parseYaml(text).tree ?? {}, ['a', 0, 'b']).node.text === objectOf(old).a[0].b);
      const start = 1 + before.length;
      const result = rewritten(text, 'a.0.b', replace({ start, end: start + old.length }, inserted));
      // Only folding can make a change impossible to write.
      if (result === undefined) return void expect(text).toContain('b: >');
      made++;
      expect(jsYaml.load(result)).toEqual(objectOf(inserted));
    });
    fc.assert(property, { numRuns: 2000 });
    expect(made).toBeGreaterThan(1800);
  });
});

it.each([
  ['a: 1.10 # c\n', 'a', putInQuotes(), 'a: "1.10" # c\n'],
  ['a: [yes]\n', 'a.0', putInQuotes(), 'a: ["yes"]\n'],
  ["a: '2'\n", 'a', setTo(2), 'a: 2\n'],
  ['a: |-\n  2\nb: 1\n', 'a', setTo(2), 'a: 2\nb: 1\n'],
  ["a: ''\n", 'a', setTo('x'), "a: 'x'\n"],
  ['a: # c\nb: 1\n', 'a', setTo('x'), 'a: x # c\nb: 1\n'],
  ['a:\n- b: 1 # c\n# d\n- b: 2\n', 'a.0.x', setTo('z'), 'a:\n- b: 1 # c\n  x: z\n# d\n- b: 2\n'],
  ['a:\n  b: |\n    c\n\nd: 1\n', 'a.x', setTo(''), 'a:\n  b: |\n    c\n  x: ""\n\nd: 1\n'],
  ['a: {}\n', 'a.x', setTo('z'), 'a: {x: z}\n'],
  ['{\n  "a": 1\n}\n', 'x', setTo('z'), '{\n  "x": "z",\n  "a": 1\n}\n'],
  ['a:\n- b: 1\n  # c\n  d: 2\n', 'a.0.b', remove(), 'a:\n- # c\n  d: 2\n'],
  ['a: 1\nb: 2 # c\nd: 3\n', 'b', remove(), 'a: 1\n# c\nd: 3\n'],
  ['a: 1\nb:\n  c: 2\nd: 3\n', 'b', remove(), 'a: 1\nd: 3\n'],
  ['{a: 1, b: 2}\n', 'b', remove(), '{a: 1}\n'],
  ["'a': 1 # c\n", 'a', moveTo(at('b')), "'b': 1 # c\n"],
  ['a:\n  b: 1\n  c: # d\n    e: 2 # f\n', 'a.c', moveTo(at('c')), 'a:\n  b: 1\nc: # d\n  e: 2 # f\n'],
  ['a:\n  b: 1\nc: |\n  d\n\n  e\n', 'c', moveTo(at('a.c')), 'a:\n  b: 1\n  c: |\n    d\n\n    e\n'],
])('edits %j at %s', (text, field, fix, expected) => {
  expect(rewritten(text, field, fix)).toBe(expected);
});

it.each([
  ['an alias', 'a: &x old\nb: *x\n', 'b', setTo('new')],
  ['the anchor of an alias', 'a: &x old\nb: *x\n', 'a', setTo('new')],
  ['a map that is merged elsewhere', 'a: &x {k: old}\nb: {<<: *x}\n', 'a.k', setTo('new')],
  ['a merged key', 'a: &x {k: old}\nb: {<<: *x}\n', 'b.k', moveTo(at('b.j'))],
  ['a key that hides a merged one', 'a: &x {k: 1}\nb: {<<: *x, k: 2}\n', 'b.k', moveTo(at('b.j'))],
  ['a comment after the header of a block', 'a: |- # c\n  2\n', 'a', setTo(2)],
  ['a tag', 'a: !!str 2\n', 'a', setTo(2)],
  ['a repeated key', 'a: 1\na: 2\n', 'a', remove()],
  ['an anchor that would go', 'a: {b: &x 1}\nc: *x\n', 'a', remove()],
  ['a comment that would go', 'a:\n  # c\n  b: 1\nd: 1\n', 'a', remove()],
  ['the only key of a block', 'a:\n  b: 1\n', 'a.b', remove()],
  ['a name that is taken', 'a: 1\nb: 2\n', 'a', moveTo(at('b'))],
  ['a map that is absent', 'a: 1\n', 'b.c', setTo(1)],
  ['a block that would move into brackets', 'a: {b: 1}\nc: |\n  d\n', 'c', moveTo(at('a.c'))],
  ['one edit of two', 'a: 1\n', 'a', [...setTo(2), ...remove(at('b'))]],
])('has no fix for %s', (_, text, field, fix) => {
  expect(rewritten(text, field, fix)).toBeUndefined();
});
