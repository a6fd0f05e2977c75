// Writes a value as Go's package fmt does.
import { formatFloat } from '../../go/floats.ts';
import { fromRune, runesOf, sortedEntries } from '../../go/strings.ts';
import { unsupported } from '../../run-errors.ts';
import { charged, goQuote, hex, repeat, toBytes } from './text.ts';
import { descend, Dict, Integer, kindOf, List, Named, typeOf, type Value } from './value.ts';

/** What one `%` asks for. */
export interface Directive {
  readonly verb: string;
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
}

const PLAIN: Directive = { verb: 'v', flags: '', width: 0, precision: undefined };
const BASES: Partial<Record<string, number>> = { v: 10, d: 10, b: 2, o: 8, x: 16, X: 16 };
const BASE_PREFIXES: Partial<Record<string, string>> = { b: '0b', o: '0', x: '0x', X: '0x' };

/** `%v`. */
export function show(value: Value): string {
  return format(value, PLAIN);
}

/** A space goes between two values only if neither is text. */
export function sprint(values: readonly Value[]): string {
  const isText = (at: number): boolean => at < 0 || kindOf(values[at] ?? null) === 'string';
  return values.map((value, at) => (isText(at - 1) || isText(at) ? '' : ' ') + show(value)).join('');
}

export function format(value: Value, directive: Directive, depth = 0): string {
  const inner = descend(depth);
  const { verb, flags } = directive;
  if (verb === 'T' && value !== null) return formatText(typeOf(value), { ...directive, verb: 's' }) ?? '';
  if (verb === 'p' || (flags.includes('#') && !BASE_PREFIXES[verb])) unsupported(`printf's %${flags}${verb}`);
  if (value === null && depth > 0) return '<nil>';
  const member = (item: Value): string => format(item, directive, inner);
  if (value instanceof List) return `[${value.items.map(member).join(' ')}]`;
  if (value instanceof Dict) {
    const entries = sortedEntries(value).map((entry) => entry.map(member).join(':'));
    return `map[${entries.join(' ')}]`;
  }
  return charged(formatScalar(value, directive) ?? `%!${verb}(${withType(value, directive)})`);
}

export function withType(value: Value, directive = PLAIN): string {
  return value === null ? '<nil>' : `${typeOf(value)}=${format(value, { ...directive, verb: 'v' })}`;
}

/** Gives nothing for a verb that does not fit the value. */
function formatScalar(value: Exclude<Value, List | Dict>, directive: Directive): string | undefined {
  const { verb } = directive;
  if (value === null) return 'vT'.includes(verb) ? pad('<nil>', directive) : undefined;
  if (typeof value === 'boolean') return 'tv'.includes(verb) ? pad(String(value), directive) : undefined;
  if (typeof value === 'number') return formatReal(value, directive);
  if (typeof value === 'bigint') return formatInteger(value, directive);
  if (value instanceof Integer && (!value.name || verb === 'd')) return formatInteger(value.value, directive);
  const text = formatText(value.toString(), directive);
  if (text === undefined && value instanceof Named && value.kind !== 'string') {
    unsupported(`printf's %${verb} for a ${value.type}`);
  }
  return text;
}

function formatText(whole: string, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  if (verb === 'x' || verb === 'X') {
    if (/[# ]/.test(flags)) unsupported(`printf's %${flags}${verb} for text`);
    return pad(inCaseOf(verb, toBytes(whole).subarray(0, precision).toString('hex')), directive);
  }
  const text = precision === undefined ? whole : runesOf(whole).slice(0, precision).join('');
  if (verb === 'q') return pad(goQuote(text, flags.includes('+')), directive);
  return verb === 's' || verb === 'v' ? pad(text, directive) : undefined;
}

function formatInteger(value: bigint, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  const code = value >= 0 && value <= 0x10ffff ? Number(value) : 0xfffd;
  const character = fromRune(code);
  if (verb === 'c') return pad(character, directive);
  if (verb === 'q' && !`'"`.includes(character))
    return pad(`'${goQuote(character, flags.includes('+')).slice(1, -1)}'`, directive);
  if (verb === 'U' && code === Number(value)) return pad(`U+${hex(code, 4).toUpperCase()}`, directive);
  if ('qUO'.includes(verb)) unsupported(`printf's %${verb} for this number`);
  const base = BASES[verb];
  if (base === undefined) return undefined;

  const sign = value < 0 ? '-' : plusSign(directive);
  const isFilled = flags.includes('0') && !flags.includes('-');
  if (value === 0n && precision === 0) return repeat(' ', directive.width);
  const written = (value < 0 ? -value : value).toString(base);
  const digits = written.padStart(precision ?? (isFilled ? directive.width - sign.length : 0), '0');
  const hasPrefix = flags.includes('#') && !(verb === 'o' && digits.startsWith('0'));
  const prefix = hasPrefix ? (BASE_PREFIXES[verb] ?? '') : '';
  return pad(inCaseOf(verb, sign + prefix + digits), { ...directive, flags: flags.replaceAll('0', '') });
}

function formatReal(value: number, directive: Directive): string | undefined {
  const { verb, flags, width, precision } = directive;
  if ('bxX'.includes(verb)) unsupported(`printf's %${verb} for a float`);
  if (!'vgGeEfF'.includes(verb)) return undefined;
  const form = verb === 'v' ? 'g' : verb.toLowerCase();
  const text = formatFloat(value, form, precision ?? (form === 'g' ? undefined : 6));
  if (!Number.isFinite(value)) return pad(text, { ...directive, flags: flags.replaceAll('0', '') });
  const sign = text.startsWith('-') ? '-' : plusSign(directive);
  const isFilled = flags.includes('0') && !flags.includes('-');
  const digits = inCaseOf(verb, text.replace(/^-/, '')).padStart(isFilled ? width - sign.length : 0, '0');
  return pad(sign + digits, directive);
}

function plusSign({ flags }: Directive): string {
  if (flags.includes('+')) return '+';
  return flags.includes(' ') ? ' ' : '';
}

function inCaseOf(verb: string, text: string): string {
  return verb === verb.toLowerCase() ? text : text.toUpperCase();
}

function pad(text: string, { flags, width }: Directive): string {
  if (width === 0) return text;
  const missing = Math.max(width - runesOf(text).length, 0);
  return flags.includes('-')
    ? text + repeat(' ', missing)
    : repeat(flags.includes('0') ? '0' : ' ', missing) + text;
}
