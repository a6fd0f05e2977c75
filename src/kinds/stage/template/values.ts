// The scalars of the output, against the type, format and enum of their fields.
import { labelValue } from '../../../findings/names.ts';
import { HOLE, type Hole } from '../../../languages/template/types/printed.ts';
import { describeType, type Type } from '../../../languages/template/types/type.ts';
import type { YamlList, YamlMap, YamlScalar } from '../../../languages/yaml/tree.ts';
import { plainValue } from '../../../languages/yaml/values.ts';
import type { Schema } from '../../../schema/schema.ts';
import { fits } from '../../../schema/value.ts';
import { nearest } from '../../../text/nearest.ts';
import { series } from '../../../text/phrases.ts';
import { printable, quote } from '../../../text/printable.ts';
import type { Place } from './fields.ts';
import type { Reading } from './reading.ts';
import { bareCollection, outsideEnum, wrongValue } from './rules.ts';

type Value = YamlScalar['value'];

/** One thing that a scalar may turn out to be. */
interface Case {
  readonly value: Value;
  /** As it is printed, if it is the very value and not a sample of its kind. */
  readonly text?: string | undefined;
  readonly doubtful?: boolean | undefined;
}

export const LABELS: Schema = { type: 'map', items: { type: 'string', format: 'label-value' } };

const TYPES: Record<Schema['type'], string> = {
  object: 'a map',
  map: 'a map',
  list: 'a list',
  string: 'a string',
  integer: 'an integer',
  number: 'a number',
  boolean: 'a bool',
  'int-or-string': 'an integer or a string',
  unknown: 'anything',
};

const NOT_IN_A_TIME = /[^\dTZtz:.,+\-\ue000]/;

/** What a format is called, how to write it, and the characters that it cannot hold. */
const FORMATS: Partial<Record<string, readonly [noun: string, fix: string, foreign: RegExp]>> = {
  'date-time': [
    'an RFC 3339 time',
    'write one such as 2026-01-02T15:04:05Z, as Now and now | Quote do',
    NOT_IN_A_TIME,
  ],
  'micro-time': [
    'a time with six decimals',
    'write now | date "2006-01-02T15:04:05.000000Z07:00"',
    NOT_IN_A_TIME,
  ],
  quantity: [
    'a quantity',
    'write a number and a suffix such as m, k, M, G, Ki, Mi or Gi',
    /[^\d.+\-eEinumkKMGTP\s\ue000]/,
  ],
  byte: ['base64', 'encode it with b64enc', /[^A-Za-z\d+/=\s\ue000]/],
  'label-value': ['a label value', `${labelValue.advice}, or write an annotation`, /[^\w.\-\ue000]/],
};

/** What Go prints for a time that no function has formatted. */
const GO_TIME = '2006-01-02 15:04:05.999999999 +0000 UTC';

export function checkScalar(node: YamlScalar, place: Place, reading: Reading): void {
  const { schema } = place;
  const isBlock = node.style === 'literal' || node.style === 'folded';
  if (node.value === null || (isBlock && !reading.isComplete)) return;
  if (!node.text.includes(HOLE)) return void checkCase(node, node, place, reading);
  // Any text in quotes will do for most strings.
  if (node.style === 'double' && schema.type === 'string' && !schema.format && !schema.enum) return;
  const { render } = reading;
  const hole = node.text === HOLE ? render.holeAt(render.text.indexOf(HOLE, node.start)) : undefined;
  // A tag can make anything of a value.
  const isBare = node.style === 'plain' && !render.hasTags;
  if (isBare && hole?.form === 'text' && isMisprinted(hole.type)) {
    const printed =
      hole.type.type === 'list' ? '[a b], which YAML reads as one item' : 'map[a:b], which is a string';
    const message = `Go prints ${describeType(hole.type)} as ${printed}; pipe it through toJson`;
    return reading.report(bareCollection, node.start, message);
  }
  if (schema.type === 'unknown' || (node.style === 'plain' && !isBare)) return;
  const cases = hole && (isBare || schema.type === 'string') ? casesOf(hole, isBare, schema) : [];
  if (cases.some((one) => !checkCase(one, node, place, reading))) return;
  if (cases.length === 0 || !isBare) checkPartlyKnown(node, place, reading);
}

/** Go prints a list of one item as YAML would. */
function isMisprinted(type: Type): boolean {
  return type.type === 'map' || (type.type === 'list' && (type.elements?.length ?? 2) > 1);
}

function isCollection({ type }: Schema): boolean {
  return type === 'object' || type === 'map' || type === 'list';
}

function casesOf({ type, form }: Hole, isBare: boolean, schema: Schema): Case[] {
  if (form !== 'text') return [];
  const read = (text: string): Value => (isBare ? plainValue(text) : text);
  // A bare text with other characters may be YAML of any shape.
  const candidates = type.candidates?.filter((text) => !isBare || /^\w[\w.+-]*$/.test(text)) ?? [];
  const cases = candidates.map((text): Case => ({ value: read(text), text, doubtful: true }));
  if (isBare && type.type === 'string' && type.values?.includes('True'))
    cases.push({ value: true, doubtful: true });
  const isWord = type.type === 'string' && type.isWord === true && isCollection(schema);
  const sample = isWord ? 'a' : sampleOf(type, isBare);
  // A layout such as 2006-1-2 is right on some days.
  const doubtful = type.optional === true || type.type === 'string';
  return sample === undefined ? cases : [...cases, { value: read(sample), doubtful }];
}

function sampleOf(type: Type, isBare: boolean): string | undefined {
  if (type.type === 'string') return type.sample;
  if (type.type === 'time') return GO_TIME;
  if (type.type === 'bool') return 'true';
  return isBare && ['json.Number', 'int', 'int64', 'float64'].includes(type.type) ? '1' : undefined;
}

/** Says whether the case is in order. */
function checkCase(one: Case, node: YamlScalar, place: Place, reading: Reading): boolean {
  const { value, text } = one;
  const { schema } = place;
  if (value === null) return true;
  const doubtful = one.doubtful === true || place.doubtful === true;
  const format = 'format' in schema ? schema.format : undefined;
  // A custom resource also takes a time in lower case.
  const normal = format === 'date-time' && typeof value === 'string' ? value.toUpperCase() : value;
  if (!fits(normal, schema) || (format === 'label-value' && !labelValue.accepts(String(value)))) {
    const isFormat = typeof value === 'string' && schema.type === 'string';
    const message = (): string => (isFormat ? wrongFormat(place, text, value) : wrongType(one, node, place));
    reading.report(wrongValue, node.start, message, doubtful || (isFormat && format === 'label-value'));
    return false;
  }
  const choices = 'enum' in schema ? schema.enum : undefined;
  if (!choices || text === undefined || typeof value !== 'string' || value === '' || choices.includes(value))
    return true;
  const refuses = 'enforcesEnum' in schema && schema.enforcesEnum;
  reading.report(
    outsideEnum,
    node.start,
    () => {
      const effect = refuses ? 'so the API server refuses it' : 'though the API server stores it';
      return `${quote(value)} is not a value of ${printable(place.name)}, ${effect}; ${suggest(value, choices)}`;
    },
    doubtful || !refuses || (!place.isCustom && mayBeNewer(value, choices, place)),
  );
  return false;
}

/** A newer Kubernetes may have more values, and the API server checks few of those in a status. */
function mayBeNewer(value: string, choices: readonly string[], place: Place): boolean {
  return place.inStatus === true || nearest(value, choices) === undefined;
}

/** A scalar with holes in it can be wrong by its quotes, or by the characters around the holes. */
function checkPartlyKnown(node: YamlScalar, place: Place, reading: Reading): void {
  const { schema, doubtful } = place;
  const format = schema.type === 'string' ? FORMATS[schema.format ?? ''] : undefined;
  if (format?.[2].test(node.text)) {
    const message = (): string => wrongFormat(place, node.text.replaceAll(HOLE, '...'), '');
    return reading.report(wrongValue, node.start, message, true);
  }
  if (schema.type === 'string' || schema.type === 'int-or-string') return;
  const isPlain = node.style === 'plain';

  const mayFit = isCollection(schema) ? node.text.startsWith(HOLE) : /^[-+.\de_\ue000]*$/.test(node.text);
  if (!isPlain || !mayFit)
    reading.report(wrongValue, node.start, () => wrongType({ value: '' }, node, place), isPlain || doubtful);
}

export function reportWrongType(
  node: YamlList | YamlMap,
  { schema, name, doubtful }: Place,
  reading: Reading,
): void {
  const isMap = schema.type === 'object' || schema.type === 'map';
  const fix =
    (schema.type === 'list' && 'start each item with "- "') ||
    (isMap && 'write its keys with no "- " before them') ||
    'write one value on the line of the key';
  const message = `${printable(name)} is ${TYPES[schema.type]}, and this is a ${node.type}, so the patch fails; ${fix}`;
  reading.report(wrongValue, node.start, message, doubtful);
}

function wrongFormat({ schema, name }: Place, text: string | undefined, sample: string): string {
  const [noun = 'valid', fix = 'correct it'] = FORMATS[('format' in schema && schema.format) || ''] ?? [];
  const what = text === undefined ? `this prints a text such as ${quote(sample)}, which` : quote(text);
  return `${what} is not ${noun}, as ${printable(name)} must be, so the patch fails; ${fix}`;
}

function wrongType({ value, text }: Case, node: YamlScalar, place: Place): string {
  const { schema, name, parent } = place;
  const is = { string: 'a string', boolean: 'a bool' }[String(typeof value)] ?? 'a number';
  const what =
    text === undefined ? 'what this prints' : typeof value === 'string' ? quote(text) : printable(text);
  const field = `${parent?.schema.type === 'list' ? 'an item of ' : ''}${printable(name)}`;
  const wanted =
    schema.type === 'integer' && Number.isInteger(value)
      ? `an ${schema.format ?? 'int64'}`
      : TYPES[schema.type];
  return `${field} is ${wanted}, and YAML reads ${what} as ${is}, so the patch fails; ${fixFor({ value, text }, node, schema)}`;
}

function fixFor({ value, text }: Case, { style, text: written }: YamlScalar, schema: Schema): string {
  const isPrinted = written.includes(HOLE);
  switch (schema.type) {
    case 'list':
      return 'write each item below the key after "- ", or print a list with toJson';
    case 'object':
    case 'map':
      return 'write keys and values, with a space after each colon';
    case 'string':
    case 'int-or-string': {
      const format = FORMATS[schema.format ?? ''];
      if (format && schema.format !== 'label-value') return format[1];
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

function suggest(value: string, choices: readonly string[]): string {
  const near = nearest(value, choices);
  const written = (choice: string): string =>
    plainValue(choice) === choice ? printable(choice) : quote(choice);
  return `write ${near === undefined ? printable(series(choices.filter(Boolean).map(written), 'or'), 120) : written(near)}`;
}
