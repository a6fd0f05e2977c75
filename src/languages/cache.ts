// Keeps compiled code, so that it is not compiled again for each match and each play.
import { LRUCache } from 'lru-cache';
import { type Allowance, allocate, type Budget, budgetInForce, spend } from '../core/budget.ts';

/** A syntax tree takes some tens of times as much memory as its text. */
const CACHED_CHARACTERS = 1_000_000;

interface Entry<Code> {
  readonly code: Code;
  readonly cost: Allowance;
  paidBy: Budget;
}

/** Each budget pays for the compiling as if it had done it, so no limit depends on what an earlier review left here. */
export class CodeCache<Code> {
  private readonly entries: LRUCache<string, Entry<Code>>;

  constructor(max = 2000) {
    this.entries = new LRUCache({
      max,
      maxSize: CACHED_CHARACTERS,
      sizeCalculation: (_, key) => key.length + 1,
    });
  }

  get(key: string, compile: () => Code): Code {
    const budget = budgetInForce();
    const entry = this.entries.get(key) ?? this.add(key, compile, budget);
    if (entry.paidBy !== budget) {
      spend(entry.cost.steps);
      allocate(entry.cost.bytes);
      entry.paidBy = budget;
    }
    return entry.code;
  }

  private add(key: string, compile: () => Code, budget: Budget): Entry<Code> {
    const { steps, bytes } = budget;
    const code = compile();
    const entry = {
      code,
      cost: { steps: steps - budget.steps, bytes: bytes - budget.bytes },
      paidBy: budget,
    };
    this.entries.set(key, entry);
    return entry;
  }
}
