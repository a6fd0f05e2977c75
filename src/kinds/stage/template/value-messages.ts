// What to say of a value that does not fit its field, and how to put it right.
import { type Advice, advised, advisedLater, type Explanation, write } from '../../../core/advice.ts';
import { spend } from '../../../core/budget.ts';
import type { Certainty } from '../../../core/finding.ts';
import { type Fix, replace } from '../../../core/fix.ts';
import { correctionOf } from '../../../core/nearest.ts';
import { spanOf } from '../../../core/span.ts';
import { chooseFrom, printable, quote } from '../../../core/wording.ts';
import { formatNoun, typeNoun } from '../../../kubernetes/schema/nouns.ts';
import type { Schema } from '../../../kubernetes/schema/schema.ts';
import { fits } from '../../../kubernetes/schema/value.ts';
import { constraintsOn } from '../../../kubernetes/storage/constraints.ts';
import { actionAt } from '../../../languages/template/action-text.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import type { ListType } from '../../../languages/template/types/type.ts';
import {
  entryOf,
  type YamlList,
  type YamlMap,
  type YamlNode,
  type YamlScalar,
} from '../../../languages/yaml/tree.ts';
import { plainValue } from '../../../languages/yaml/values.ts';
import type { OutputPath } from './destination.ts';
import { trimmedBreak, withDash } from './indentation.ts';
import type { OutputCheck, OutputReport } from './output-check.ts';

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

const RFC_3339_LAYOUT = '"2006-01-02T15:04:05Z07:00"';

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

/** `value` is the node, or the type of the list that is printed bare in its place. */
export function wrongCollection(
  value: YamlList | YamlMap | ListType,
  node: YamlNode,
  path: OutputPath,
  check: OutputCheck,
): Explanation {
  const problem = `${placeOf(path)} is ${typeNoun(path.schema)}, and this is a ${value.type}, so the patch fails`;
  return advisedLater(problem, () => adviceOnCollection(node, path, check));
}

function adviceOnCollection(node: YamlNode, path: OutputPath, check: OutputCheck): Advice {
  const { schema } = path;
  if (schema.type === 'list') {
    const isItem = node.type === 'map' && !node.flow && ['object', 'unknown'].includes(schema.items.type);
    return { words: 'start each item with "- "', fix: isItem ? withDash(node.start, check) : [] };
  }
  if (schema.type === 'object' || schema.type === 'map') {
    const key = node.type === 'list' ? keyFor(node, schema) : undefined;
    // Items that differ in their values would override each other without their dashes.
    const isList = key !== undefined || (node.type === 'list' && repeatsKeys(node));
    if (!isList) return 'write its keys with no "- " before them';
    return addKey(key);
  }
  const isJson =
    node.type !== 'scalar' && schema.type === 'string' && /json/i.test(check.actionOf(node)?.text ?? '');
  if (isJson)
    return check.pipeThrough(
      'Quote',
      path.parent?.schema.type === 'map' && takesAnyText(path) ? node : undefined,
    );
  return 'write one value on the line of the key, in single quotes if it has brackets';
}

export function addKey(key: string | undefined): string {
  return `write ${key === undefined ? 'a key' : `"${printable(key)}:"`} above the list, and above any range that prints it`;
}

function repeatsKeys({ items: [first, second] }: YamlList): boolean {
  const name = first?.type === 'map' ? first.entries[0]?.name : undefined;
  return name !== undefined && !name.includes(HOLE) && entryOf(second, name) !== undefined;
}

/** The field of `schema` that a list was meant for: one whose items have more of its keys than `schema` has. */
export function keyFor({ items: [item] }: YamlList, schema: Schema): string | undefined {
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

export function takesAnyText({ schema, field, resource }: OutputPath): boolean {
  return (
    schema.type === 'string' && !schema.format && !schema.enum && constraintsOn(field, resource).length === 0
  );
}

export function wrongFormat(
  { value, text }: Case,
  node: YamlScalar,
  path: OutputPath,
  check: OutputCheck,
): Explanation {
  const { schema, name } = path;
  const noun = formatNoun(schema);
  if (text !== undefined && /^(["']).*\1$/.test(text)) {
    const problem = `the inner quotes become part of ${printable(name)}, which is then not ${noun}, so the patch fails`;
    return advised(problem, {
      words: 'keep one pair',
      fix: node.style === 'single' ? check.unquote(node) : [],
    });
  }
  const what = text === undefined ? `this prints a text such as ${quote(String(value))}, which` : quote(text);
  const format = ('format' in schema && schema.format) || '';
  return advisedLater(
    `${what} is not ${noun}, as ${printable(name)} must be, so the patch fails`,
    () =>
      (format === 'date-time' ? asRfc3339(node, check) : undefined) ??
      FORMATS[format]?.advice ??
      'correct it',
  );
}

/** For a time that an action prints with no layout, or with another one. */
function asRfc3339(node: YamlScalar, check: OutputCheck): Advice | undefined {
  const { render, code } = check;
  const at = render.text.indexOf(HOLE, node.start);
  if (node.text !== HOLE) return undefined;
  if (node.style === 'plain' && render.holeAt(at)?.type.type === 'time')
    return check.pipeThrough('Quote', node);
  const action = actionAt(code.text, render.sourceOffset(at));
  const layout = /(?<=\bdate )"2006[^"]*"/.exec(action?.text ?? '');
  return action && layout
    ? write(RFC_3339_LAYOUT, spanOf(layout[0], action.start + layout.index))
    : undefined;
}

export function wrongType(
  { value, text }: Case,
  node: YamlScalar,
  path: OutputPath,
  check: OutputCheck,
): Explanation {
  const { schema } = path;
  const is = typeof value === 'string' ? 'a string' : typeof value === 'boolean' ? 'a bool' : 'a number';
  const what =
    text === undefined ? 'what this prints' : typeof value === 'string' ? quote(text) : printable(text);
  const wanted = schema.type === 'integer' && Number.isInteger(value) ? formatNoun(schema) : typeNoun(schema);
  const problem = `${placeOf(path)} is ${wanted}, and YAML reads ${what} as ${is}, so the patch fails`;
  return (
    trimmedBreak(node, check) ??
    advisedLater(problem, () => adviceOnScalar({ value, text }, node, path, check))
  );
}

function adviceOnScalar(
  one: Case,
  node: YamlScalar,
  { schema, parent }: OutputPath,
  check: OutputCheck,
): Advice {
  switch (schema.type) {
    case 'list':
      return 'write each item below the key after "- ", or print a list with toJson';
    case 'object':
    case 'map': {
      const [only, other] = schema.type === 'object' ? schema.fields.keys() : [];
      if (only === undefined || other !== undefined)
        return 'write keys and values, with a space after each colon';
      const isItem = parent?.schema.type === 'list' && !node.text.includes(':');
      const fix = isItem ? check.rewrite({ start: node.start - 2, end: node.start }, `- ${only}: `) : [];
      return {
        words: `put the value under the key ${printable(only)}`,
        fix: check.render.text.startsWith('- ', node.start - 2) ? fix : [],
      };
    }
    case 'string':
    case 'int-or-string':
      return FORMATS[schema.format ?? '']?.advice ?? asString(one, node, schema.enum, check);
    default:
      return asNumberOrBool(one, node, schema, check);
  }
}

function asString(
  { value, text }: Case,
  node: YamlScalar,
  choices: readonly string[] | undefined,
  check: OutputCheck,
): Advice {
  // Quote would make "true" of a bool, which is not the "True" of a condition.
  const bool = node.text === HOLE ? check.render.holeAt(node.start)?.type : undefined;
  if (bool?.type === 'bool' && choices?.includes('True'))
    return check.pipeThrough('ternary "True" "False" | Quote', bool.optional ? undefined : node);
  if (text === undefined || node.text.includes(HOLE) || check.actionOf(node))
    return check.pipeThrough('Quote', choices && !choices.includes(text ?? '') ? undefined : node);
  if (choices) return chooseValue(typeof value === 'boolean' ? String(value) : text, choices, node, check);
  return { words: `write ${quote(text)}`, fix: check.rewrite(node, JSON.stringify(text)) };
}

function asNumberOrBool({ text }: Case, node: YamlScalar, schema: Schema, check: OutputCheck): Advice {
  const isPrinted = node.text.includes(HOLE);
  const bare = text === undefined || !/^[\w.+-]+$/.test(text) ? null : plainValue(text);
  if (!isPrinted && bare !== null && fits(bare, schema)) {
    // YAML reads 010 as 8.
    const isSame = typeof bare === 'boolean' || String(bare) === text;
    const fix = check.actionOf(node) ? withoutQuote(node, check) : check.rewrite(node, String(bare));
    return { words: `write ${String(bare)}`, fix: isSame ? fix : [] };
  }
  if (!isPrinted || node.style === 'plain')
    return schema.type === 'boolean' ? 'write true or false' : 'write a plain number that fits';
  const type = node.text === HOLE ? check.render.holeAt(node.start + 1)?.type : undefined;
  const mayFit =
    type !== undefined && !(type.type === 'string' && (type.isWord ?? type.sample ?? type.values));
  return { words: 'print it with no quotes and no Quote', fix: mayFit ? withoutQuote(node, check) : [] };
}

/** Removes the quotes around an action, or the `Quote` that it ends in. */
function withoutQuote(node: YamlScalar, check: OutputCheck): Fix {
  const action = check.actionOf(node);
  if (!action) return check.unquote(node);
  const call = / ?\| ?[Qq]uote$|^[Qq]uote /.exec(action.text);
  return call ? replace(spanOf(call[0], action.start + call.index), '') : [];
}

/** The advice for a word that is none of the choices. Those are in quotes only where YAML needs them. */
export function chooseValue(
  word: string,
  choices: readonly string[],
  node: YamlScalar,
  check: OutputCheck,
): Advice {
  const meant = choices.includes(word) ? word : correctionOf(word, choices);
  const words = chooseFrom(choices.filter(Boolean), meant ?? word, (choice) =>
    plainValue(choice) === choice ? printable(choice) : quote(choice),
  );
  return { words, fix: check.rewriteText(node, meant) };
}
