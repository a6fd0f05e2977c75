// Validation ratcheting: what was stored before we came can still be labelled, fixed bit by bit, and deleted.
import { allocate, spend } from '../core/budget.ts';
import type { Finding } from '../core/finding.ts';
import type { Path } from '../core/path.ts';
import { remembered } from '../core/remembered.ts';
import { valueAt } from '../kubernetes/schema/value.ts';

/** The budget's steps for looking a finding up. */
const STEPS_PER_COMPARISON = 12;

/**
 * The refusals of a stored object, each of which excuses the same one in its update. Two are the same if they have
 * the same rule, field and subject. List indexes in the field do not count.
 */
export class Ratchet {
  private readonly counts = new Map<string, number>();
  private readonly stored: Version;
  private readonly updated: Version;

  constructor(stored: unknown, updated: unknown) {
    this.stored = new Version(stored);
    this.updated = new Version(updated);
  }

  /** Takes a finding of the stored object. */
  remember(finding: Finding): void {
    const key = identityOf(finding, this.stored, this.updated);
    allocate(2 * key.length);
    this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
  }

  /** Takes a finding of the update, and uses up a stored one that is the same, if any is left. */
  excuses(finding: Finding): boolean {
    if (this.counts.size === 0) return false;
    const key = identityOf(finding, this.updated, this.stored);
    const left = this.counts.get(key) ?? 0;
    if (left > 0) this.counts.set(key, left - 1);
    return left > 0;
  }
}

function identityOf(finding: Finding, own: Version, other: Version): string {
  spend(STEPS_PER_COMPARISON);
  return [finding.rule.id, fieldOf(finding.path), subjectOf(finding, own, other)].join('\n');
}

/** The subject that the rule gave, or else the field's value. */
function subjectOf({ path, subject }: Finding, own: Version, other: Version): string {
  if (subject !== undefined) return toJson(subject);
  const value = path.valueIn(own.object);
  if (typeof value !== 'object' && value !== undefined && value !== '') return toJson(value);
  // An absent value cannot tell two findings apart, so the list item around it does. An item that only moved is
  // recognised by its content, and an item that was edited by its index.
  const item = enclosingItem(path);
  if (!item) return '';
  const content = toJson(item.valueIn(own.object));
  return other.hasItem(item, content) ? content : item.pointer();
}

/** The stored object, or the updated one. */
class Version {
  private readonly itemsByField = new Map<string, Set<string>>();

  constructor(readonly object: unknown) {}

  /** Whether `content` stands at any index of the list that `item` lies in. */
  hasItem(item: Path, content: string): boolean {
    const items = (): Set<string> => new Set(valuesAtAnyIndex(this.object, item).map(toJson));
    return remembered(this.itemsByField, fieldOf(item), items).has(content);
  }
}

function valuesAtAnyIndex(object: unknown, { parent, segment }: Path): unknown[] {
  if (!parent) return [object];
  const holders = valuesAtAnyIndex(object, parent);
  return typeof segment === 'number' ? holders.flat() : holders.map((holder) => valueAt(holder, segment));
}

function enclosingItem(path: Path | undefined): Path | undefined {
  return !path || typeof path.segment === 'number' ? path : enclosingItem(path.parent);
}

function fieldOf(path: Path): string {
  return JSON.stringify(path.segments().filter((segment) => typeof segment === 'string'));
}

function toJson(value: unknown): string {
  let json = '';
  try {
    json = JSON.stringify(value ?? null);
  } catch {
    // Only a malformed value can be nested too deeply to write out. All such values count as one.
  }
  spend(1 + (json.length >> 6));
  return json;
}
