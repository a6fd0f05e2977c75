// Go's regular expressions, for every evaluator. RE2 takes time in proportion to the pattern times the text.
import { RE2JS, RE2JSException } from 're2js';
import { allocate, spend } from '../../core/budget.ts';
import type { Span } from '../../core/span.ts';
import { CodeCache } from '../cache.ts';
import { characterAt } from '../syntax.ts';

/** The whole match, and then each group, or nothing for a group that took no part. */
export type Match = readonly [Span, ...(Span | undefined)[]];

const compiled = new CodeCache<Regexp | string>(20);

/** The pattern, or why Go would refuse it. */
export function compileRegexp(pattern: string): Regexp | string {
  return compiled.get(pattern, () => compile(pattern));
}

function compile(pattern: string): Regexp | string {
  // A counted repetition is compiled by copying, and RE2 allows a thousand copies in all.
  const counts = pattern.match(/(?<=[{,])\d{1,4}(?=,?\})/g) ?? [];
  const copies = counts.reduce((product, count) => Math.min(1000, product * (Number(count) + 1)), 1);
  spend(100 + pattern.length * (20 + copies + (pattern.length >> 6)));
  allocate(pattern.length * copies * 100);
  try {
    return new Regexp(RE2JS.compile(pattern));
  } catch (error) {
    if (error instanceof RE2JSException) return error.message;
    throw error;
  }
}

export class Regexp {
  constructor(private readonly program: RE2JS) {}

  /** By the number of the group. */
  groupNames(): Map<number, string> {
    return new Map(Object.entries(this.program.namedGroups()).map(([name, group]) => [group, name]));
  }

  test(text: string): boolean {
    this.spendOn(text.length);
    return this.program.matcher(text).find();
  }

  /** At most `limit` matches, unless that is negative. As in Go, an empty match right after another is passed over. */
  *matches(text: string, limit = -1): Iterable<Match> {
    const matcher = this.program.matcher(text);
    const spanOf = (group: number): Span => ({ start: matcher.start(group), end: matcher.end(group) });
    for (let from = 0, lastEnd = -1, count = 0; from <= text.length && count !== limit;) {
      this.spendOn(text.length - from);
      if (!matcher.find(from)) return;
      const whole = spanOf(0);
      if (whole.end > lastEnd) {
        spend(matcher.groupCount() ** 2);
        const groups = Array.from({ length: matcher.groupCount() }, (_, group) => spanOf(group + 1));
        count++;
        yield [whole, ...groups.map((span) => (span.start < 0 ? undefined : span))];
      }
      lastEnd = whole.end;
      from = whole.start === whole.end ? lastEnd + characterAt(text, lastEnd).length : lastEnd;
    }
  }

  private spendOn(length: number): void {
    spend(10 + Math.floor(((length + 1) * this.program.programSize()) / 16));
  }
}
