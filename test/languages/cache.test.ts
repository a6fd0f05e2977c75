import { expect, it, vi } from 'vitest';
import { allocate, Budget, spend, withBudget } from '../../src/core/budget.ts';
import { CodeCache } from '../../src/languages/cache.ts';

it('compiles once, and charges each budget once', () => {
  const cache = new CodeCache();
  const compile = vi.fn(() => (spend(7), allocate(30), 'code'));
  const use = () => [cache.get('text', compile), cache.get('text', compile)];
  expect(use()).toEqual(['code', 'code']);
  for (const budget of [1, 2].map(() => new Budget({ steps: 10, bytes: 100 }))) {
    withBudget(budget, use);
    expect(budget).toMatchObject({ steps: 3, bytes: 70 });
  }
  expect(compile).toHaveBeenCalledOnce();
});
