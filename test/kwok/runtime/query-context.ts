import { Budget, withBudget } from '../../../src/core/budget.ts';
import type { RunContext } from '../../../src/kwok/runtime/context.ts';
import { targetOf } from '../../../src/kwok/target.ts';

const NOW = Date.parse('2030-01-01T00:00:00Z');

export function contextOf(object: Record<string, unknown>): RunContext {
  const { apiVersion: apiGroup = 'example.com/v1', kind = 'Widget' } = object as Record<string, string>;
  const target = targetOf({ apiGroup, kind });
  return { object, target, kwokVersion: '0.8', now: NOW, startTime: NOW, random: () => 0.25 };
}

export function onSmallBudget<Result>(work: () => Result) {
  return withBudget(new Budget({ steps: 100_000, bytes: 8_000_000 }), work);
}
