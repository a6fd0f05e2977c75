import { Budget, withBudget } from '../../../../src/core/budget.ts';
import { renderTemplate } from '../../../../src/kwok/runtime/template.ts';
import { targetOf } from '../../../../src/kwok/target.ts';

export const CART = {
  apiVersion: 'example.com/v1',
  kind: 'Cart',
  n: 3,
  zero: 0,
  price: 19.99,
  none: null,
  name: 'héllo wörld',
  list: ['a', 'b', 'c'],
  map: { b: 1, a10: 'x', a2: { c: true } },
  items: [{ id: 'x' }, { id: 'y', size: 2 }],
};

export function render(text, { kind = 'Cart', steps = 100_000, ...context } = {}) {
  return withBudget(new Budget({ steps, bytes: 4_000_000 }), () =>
    renderTemplate(text, {
      object: CART,
      target: targetOf({ kind }),
      kwokVersion: '0.8',
      now: Date.parse('2026-01-01T00:00:01.500Z'),
      startTime: Date.parse('2026-01-01T00:00:00Z'),
      random: () => 0.5,
      ...context,
    }),
  );
}
