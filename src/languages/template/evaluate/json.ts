import { sortedEntries } from '../../go/strings.ts';
import { formatRfc3339 } from '../../go/time-layout.ts';
import { charged, hex, repeat } from './text.ts';
import { Time } from './time.ts';
import { descend, Dict, Integer, JsonNumber, List, Named, type Value } from './value.ts';

interface Style {
  /** Whether `<`, `>` and `&` stay as they are. */
  readonly raw?: boolean;
  readonly pretty?: boolean;
}

/** Writes a value as Go's encoding/json does, or gives nothing if it holds a float that is not finite. */
export function toJson(root: Value, { raw = false, pretty = false }: Style = {}): string | undefined {
  const unwritable: number[] = [];

  function write(value: Value, depth: number): string {
    const inner = descend(depth);
    if ((value instanceof List || value instanceof Dict) && value.isNil) return 'null';
    const member = (part: Value): string => write(part, inner);
    if (value instanceof List) return `[${lay(value.items.map(member), depth)}]`;
    if (value instanceof Dict) {
      const members = sortedEntries(value).map((entry) => entry.map(member).join(pretty ? ': ' : ':'));
      return `{${lay(members, depth)}}`;
    }
    if (typeof value === 'number' && !Number.isFinite(value)) unwritable.push(value);
    return charged(scalar(value, raw));
  }

  function lay(members: string[], depth: number): string {
    if (!pretty || members.length === 0) return members.join(',');
    return `${members.map((member) => `\n${repeat('  ', depth + 1)}${member}`).join(',')}\n${repeat('  ', depth)}`;
  }

  const text = write(root, 0);
  return unwritable.length > 0 ? undefined : text;
}

function scalar(value: Exclude<Value, List | Dict>, raw: boolean): string {
  if (value instanceof Integer) return String(value.value);
  if (value instanceof JsonNumber) return value.text;
  if (value instanceof Time) return `"${formatRfc3339(value)}"`;
  if (value instanceof Named || typeof value === 'string') return jsonString(value.toString(), raw);
  return Object.is(value, -0) ? '-0' : String(value);
}

function jsonString(text: string, raw: boolean): string {
  const escaped = raw ? /["\\\p{Cc}\p{Cs}\u2028\u2029]/gu : /["\\\p{Cc}\p{Cs}\u2028\u2029<>&]/gu;
  return `"${text.replace(escaped, escape)}"`;
}

function escape(character: string): string {
  if (/\p{Cs}/u.test(character)) return '\\ufffd';
  const isOnlyGos = '<>&\u2028\u2029'.includes(character);
  return charged(
    isOnlyGos ? `\\u${hex(character.charCodeAt(0), 4)}` : JSON.stringify(character).slice(1, -1),
  );
}
