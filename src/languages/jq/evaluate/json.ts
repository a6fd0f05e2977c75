// Between jq's values and JSON, as text and as JavaScript's own values.
import { allocate, spend } from '../../../core/budget.ts';
import { isRecord } from '../../../core/record.ts';
import { sortedEntries } from '../../go/strings.ts';
import { parseJson } from '../../json.ts';
import { allocateItems, isCollection, isList, JsonNumber, spendOnInt, type Value } from './value.ts';

/** A string, or else a number. */
const SCALAR = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Every number becomes a float, as it does in Go's `json.Unmarshal`. */
export function fromPlain(plain: unknown, readString = (text: string): Value => text): Value {
  spend();
  if (typeof plain === 'string') return readString(plain);
  if (typeof plain === 'boolean' || typeof plain === 'number') return plain;
  // KWOK hands jq every number as a float.
  if (typeof plain === 'bigint') return Number(plain);
  if (Array.isArray(plain)) return plain.map((item) => fromPlain(item, readString));
  if (!isRecord(plain)) return null;
  const dictionary = new Map<string, Value>();
  for (const key of Object.keys(plain)) dictionary.set(key, fromPlain(plain[key], readString));
  return dictionary;
}

/** Nothing, if the text is not JSON. */
export function fromJson(text: string): Value | undefined {
  spend(text.length);
  allocateItems(text.length);
  if (parseJson(text) === undefined) return undefined;
  // JSON.parse would round the numbers, so each value goes through it as a string that holds its spelling.
  const spelled = text.replace(SCALAR, (scalar: string, at: number) =>
    /^\s*:/.test(text.slice(at + scalar.length)) ? scalar : JSON.stringify(scalar),
  );
  return fromPlain(JSON.parse(spelled), (scalar) =>
    scalar.startsWith('"') ? String(JSON.parse(scalar)) : new JsonNumber(scalar),
  );
}

/** It stops early, with broken JSON, once it has written more than `limit` characters. */
export function toJson(value: Value, limit = Infinity): string {
  let json = '';
  const emit = (piece: string): void => {
    spend(1 + (piece.length >> 5));
    allocate(32 + 2 * piece.length);
    json += piece;
  };
  const write = (part: Value): void => {
    if (!isCollection(part)) {
      emit(scalarJson(part, limit));
      return;
    }
    emit(isList(part) ? '[' : '{');
    let separator = '';
    for (const [key, member] of isList(part) ? part.entries() : sortedEntries(part)) {
      if (json.length > limit) return;
      emit(typeof key === 'string' ? `${separator}${scalarJson(key, limit)}:` : separator);
      write(member);
      separator = ',';
    }
    emit(isList(part) ? ']' : '}');
  };
  write(value);
  return json;
}

export function toText(value: Value): string {
  return typeof value === 'string' ? value : toJson(value);
}

function scalarJson(value: Value, limit: number): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, limit)).replaceAll('\x7f', '\\u007f');
  if (value instanceof JsonNumber) return value.text;
  if (typeof value === 'bigint') {
    spendOnInt(value);
    return String(value);
  }
  if (typeof value !== 'number') return JSON.stringify(value);
  if (Object.is(value, -0)) return '-0';
  return JSON.stringify(Math.max(-Number.MAX_VALUE, Math.min(value, Number.MAX_VALUE)));
}
