import type { Finding } from '../findings/finding.ts';
import { type Examined, lookUp } from './examine.ts';

/**
 * The faults that an object had before an update. Each excuses one like it in the new object, so that
 * what was stored before we came can still be labelled, mended bit by bit, and deleted.
 */
export class Ratchet {
  /** How many there are, by rule and field, then by offending value. */
  private readonly counts = new Map<string, Map<string | undefined, number>>();

  constructor(old: Examined<unknown>, counts: (finding: Finding) => boolean) {
    for (const finding of old.findings) {
      if (!counts(finding)) continue;
      const [place, value] = [placeOf(finding), offendingValue(finding, old)];
      const byValue = this.counts.get(place) ?? new Map<string | undefined, number>();
      this.counts.set(place, byValue.set(value, (byValue.get(value) ?? 0) + 1));
    }
  }

  /** Uses up the old fault that matches, if one is left. */
  excuse(finding: Finding, current: Examined<unknown>): boolean {
    const byValue = this.counts.get(placeOf(finding));
    if (!byValue) return false;
    const value = offendingValue(finding, current);
    const left = byValue.get(value) ?? 0;
    if (left > 0) byValue.set(value, left - 1);
    return left > 0;
  }
}

/** Indexes are left out, since a fault is the same one after its list is reordered. */
function placeOf({ rule, path }: Finding): string {
  return JSON.stringify([rule.id, ...path.segments().filter((segment) => typeof segment === 'string')]);
}

function offendingValue(finding: Finding, { value: object }: Examined<unknown>): string | undefined {
  const value = 'offending' in finding.details ? finding.details.offending : lookUp(object, finding.path);
  if (typeof value === 'string' || value === undefined) return value;
  try {
    return JSON.stringify(value);
  } catch {
    // Only a malformed value can be nested too deeply to write out. All such values count as one.
    return undefined;
  }
}
