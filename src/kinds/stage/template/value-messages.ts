// What to say of a value that does not fit its field, and how to put it right.
import { spend } from '../../../core/budget.ts';
import type { Certainty } from '../../../core/finding.ts';
import { chooseFrom, printable, quote } from '../../../core/wording.ts';
import { formatNoun, typeNoun } from '../../../kubernetes/schema/nouns.ts';
import type { Schema } from '../../../kubernetes/schema/schema.ts';
import { fits } from '../../../kubernetes/schema/value.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import type { ListType } from '../../../languages/template/types/type.ts';
import type { YamlList, YamlMap, YamlNode, YamlScalar } from '../../../languages/yaml/tree.ts';
import { plainValue } from '../../../languages/yaml/values.ts';
import type { OutputPath } from './destination.ts';
import type { OutputReport } from './output-check.ts';

/** One thing that a scalar may turn out to be. */
export interface Case {
  readonly value: YamlScalar['value'];
  /** The printed text. It is absent if `value` is only a sample of what may be printed. */
  readonly text?: string | undefined;
  readonly certainty?: Certainty;
}

const NOT_IN_A_TIME = /[^\dTZtz:.,+-]/;

/** For each format: how to write it, and the characters that it cannot hold. */
export const FORMATS: Partial<Record<string, { readonly advice: string; readonly foreign: RegExp }>> = {
  'date-time': {
    advice: 'write one such as 2026-01-02T15:04:05Z, as Now and now | Quote do',
    foreign: NOT_IN_A_TIME,
  },
  'micro-time': { advice: 'write now | date "2006-01-02T15:04:05.000000Z07:00"', foreign: NOT_IN_A_TIME },
  quantity: {
    advice: 'write a number and a suffix such as m, k, M, G, Ki, Mi or Gi',
    foreign: /[^\d.+\-eEinumkKMGTP\s]/,
  },
  byte: { advice: 'encode it with b64enc', foreign: /[^A-Za-z\d+/=\r\n]/ },
};

/** The parts of a report that all mistakes in one value share. */
export function aboutValue(
  node: YamlNode,
  { field, name, certainty }: OutputPath,
): Omit<OutputReport, 'message'> {
  return {
    span: node,
    certainty,
    subject: `${field} ${name}: ${node.type === 'scalar' ? node.text : node.type}`,
  };
}

export function wrongCollection(value: YamlList | YamlMap | ListType, path: OutputPath): string {
  const { schema } = path;
  const { type } = value;
  const key = 'start' in value && value.type === 'list' ? keyFor(value, schema) : undefined;
  const adviceByType: Partial<Record<Schema['type'], string>> = {
    list: 'start each item with "- "',
    object: 'write its keys with no "- " before them',
    map: 'write its keys with no "- " before them',
  };
  const advice =
    key === undefined
      ? (adviceByType[schema.type] ?? 'write one value on the line of the key, in quotes if it has brackets')
      : `write "${printable(key)}:" above the list, and above any range that prints it`;
  return `${placeOf(path)} is ${typeNoun(schema)}, and this is a ${type}, so the patch fails; ${advice}`;
}

/** The field of `schema` that a list was meant for: one whose items have more of its keys than `schema` has. */
function keyFor({ items: [item] }: YamlList, schema: Schema): string | undefined {
  if (schema.type !== 'object' || item?.type !== 'map') return undefined;
  const fitting = (holder: Schema): number =>
    holder.type === 'object' ? item.entries.filter(({ name }) => holder.fields.has(name)).length : 0;
  let best = { name: '', count: fitting(schema) };
  for (const [name, field] of schema.fields) {
    spend(item.entries.length);
    const count = field.type === 'list' ? fitting(field.items) : 0;
    // Of containerStatuses and initContainerStatuses, the shorter is the usual one.
    if (count > best.count || (count === best.count && name.length < best.name.length))
      best = { name, count };
  }
  return best.name || undefined;
}

function placeOf({ name, parent }: OutputPath): string {
  return `${parent?.schema.type === 'list' ? 'an item of ' : ''}${printable(name)}`;
}

export function wrongFormat({ schema, name }: OutputPath, text: string | undefined, sample: string): string {
  const noun = formatNoun(schema);
  const advice = FORMATS[('format' in schema && schema.format) || '']?.advice ?? 'correct it';
  if (text !== undefined && /^(["']).*\1$/.test(text))
    return `the inner quotes become part of ${printable(name)}, which is then not ${noun}, so the patch fails; keep one pair`;
  const what = text === undefined ? `this prints a text such as ${quote(sample)}, which` : quote(text);
  return `${what} is not ${noun}, as ${printable(name)} must be, so the patch fails; ${advice}`;
}

export function wrongType({ value, text }: Case, node: YamlScalar, path: OutputPath): string {
  const { schema } = path;
  const is = typeof value === 'string' ? 'a string' : typeof value === 'boolean' ? 'a bool' : 'a number';
  const what =
    text === undefined ? 'what this prints' : typeof value === 'string' ? quote(text) : printable(text);
  const wanted = schema.type === 'integer' && Number.isInteger(value) ? formatNoun(schema) : typeNoun(schema);
  return `${placeOf(path)} is ${wanted}, and YAML reads ${what} as ${is}, so the patch fails; ${adviceFor({ value, text }, node, schema)}`;
}

function adviceFor({ value, text }: Case, { style, text: written }: YamlScalar, schema: Schema): string {
  const isPrinted = written.includes(HOLE);
  switch (schema.type) {
    case 'list':
      return 'write each item below the key after "- ", or print a list with toJson';
    case 'object':
    case 'map': {
      const [only, other] = schema.type === 'object' ? schema.fields.keys() : [];
      if (only !== undefined && other === undefined) return `put the value under the key ${printable(only)}`;
      return 'write keys and values, with a space after each colon';
    }
    case 'string':
    case 'int-or-string': {
      const format = FORMATS[schema.format ?? ''];
      if (format) return format.advice;
      if (isPrinted || text === undefined) return 'pipe it through Quote';
      const choices = schema.enum;
      return choices
        ? suggest(typeof value === 'boolean' ? String(value) : text, choices)
        : `write ${quote(text)}`;
    }
    default: {
      const bare = text === undefined || !/^[\w.+-]+$/.test(text) ? null : plainValue(text);
      if (!isPrinted && bare !== null && fits(bare, schema)) return `write ${String(bare)}`;
      if (isPrinted && style !== 'plain') return 'print it with no quotes and no Quote';
      return schema.type === 'boolean' ? 'write true or false' : 'write a plain number that fits';
    }
  }
}

/** In quotes only where YAML would not read the choice as a string. */
export function suggest(value: string, choices: readonly string[]): string {
  return chooseFrom(choices.filter(Boolean), value, (choice) =>
    plainValue(choice) === choice ? printable(choice) : quote(choice),
  );
}
