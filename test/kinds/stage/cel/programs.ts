import fc from 'fast-check';
import { structFields } from '../../../../src/kwok/cel-structs.ts';
import {
  CARELESS,
  choices,
  expressionsOf,
  type Grammar,
  WELL_TYPED,
} from '../../../languages/cel/programs.ts';

function extended(grammar: Grammar, additions: Record<string, [leaves: string, forms: string]>): Grammar {
  const more = Object.entries(additions).map(([sort, [leaves, forms]]) => [
    sort,
    {
      leaves: [...(grammar[sort]?.leaves ?? []), ...choices(leaves)],
      forms: [...(grammar[sort]?.forms ?? []), ...choices(forms)],
    },
  ]);
  return { ...grammar, ...Object.fromEntries(more) };
}

const FOR_PODS = extended(WELL_TYPED, {
  bool: [
    'self.spec.hostNetwork | (self.spec.priority == null) | has(self.metadata.deletionTimestamp)',
    'self.spec.containers.exists(c, c.name == $string) | ($string in self.spec.overhead) | (dyn($quantity < $quantity) && $bool)',
  ],
  int: ['self.metadata.generation | size(self.status.conditions)', '(self.spec.priority + $int)'],
  double: ['Rand() | self.SinceSecond()', 'UnixSecond($time)'],
  string: ['.self.status.phase', 'self.metadata.labels[$string]'],
  time: ['Now() | self.status.startTime', '(Now() - $span)'],
  quantity: ['Quantity("1")', '$string.Quantity() | ($quantity * $int) | (-($quantity))'],
});

const WITH_KWOK = extended(CARELESS, {
  e: [
    `self | self | self.spec | self.metadata.labels | self.metadata.name | self.spec.priority | self.spec.hostUsers
    self.spec.containers | self.status.conditions | self.spec.overhead | self.status.capacity | Quantity("1") | Now()
    Rand() | v1.Pod | v1.Node{} | kubernetes.Quantity`,
    'SinceSecond($e) | $e.UnixSecond() | $e.Quantity() | $e.name | $e.spec | v1.ObjectMeta{labels: $e} | v1.PodSpec{priority: $e}',
  ],
});

const fields = fc.constantFrom(
  ...Object.entries(structFields()).flatMap(([struct, types]) =>
    Object.keys(types).map((field) => `v1.${struct}{}.${field}`),
  ),
);

/** Selectors that KWOK compiles for Pods. */
export const podSelectors = expressionsOf(FOR_PODS, 'bool', 4);

/** Expressions that it may or may not compile. */
export const carelessExpressions = fc.oneof(
  ...[1, 2, 3, 4].map((depth) => expressionsOf(WITH_KWOK, 'e', depth)),
  fc
    .tuple(
      fields,
      fc.constantFrom('', '[0]'),
      fc.constantFrom(' == null', ' == ""', ' + 1', '.name', ' && true'),
    )
    .map((parts) => parts.join('')),
);
