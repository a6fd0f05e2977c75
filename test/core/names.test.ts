import { expect, it } from 'vitest';
import * as names from '../../src/core/names.ts';
import { Path } from '../../src/core/path.ts';

const a = (length: number) => 'a'.repeat(length);

it.each([
  ['dnsLabel', ['a', '0a-b', a(63)], ['', 'A', 'a.b', '-a', 'a-', 'a\n', a(64)]],
  ['dnsSubdomain', ['a.b-c.d', a(253)], ['', 'a..b', '.a', 'a.-b', 'a_b', a(254)]],
  [
    'qualifiedName',
    ['A_b.c', `a.b/${a(63)}`, 'constructor'],
    ['', '/a', 'a/', 'a/b/c', 'A.b/c', '_a', a(64)],
  ],
  ['annotationKey', ['Example.com/Key'], ['a b', 'a/b/c']],
  ['labelValue', ['', 'A_b.c', a(63)], ['a b', 'a/b', '.a', a(64)]],
  [
    'configMapKey',
    ['.hidden', 'a..b', 'A_b-c.yaml', a(253)],
    ['', '.', '..', '..a', 'a/b', 'a\\b', 'é', a(254)],
  ],
])('%s accepts what Kubernetes does', (format, good, bad) => {
  expect([...good, ...bad].filter(names[format].accepts)).toEqual(good);
});

it('prints a path as Kubernetes does, and points at it exactly', () => {
  const path = Path.spec.child('steps').index(0).child('labels').key('a/b~\n');
  expect(path.toString()).toBe('spec.steps[0].labels[a/b~\\n]');
  expect(path.pointer()).toBe('/spec/steps/0/labels/a~1b~0\n');
  expect(path.top()).toBe('spec');
});
