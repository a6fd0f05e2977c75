// What to say of a scalar that does not fit its field, and how to put it right.
import { type Advice, advised, advisedLater, type Explanation, write } from '../../../core/advice.ts';
import type { Certainty } from '../../../core/finding.ts';
import { type Fix, replace } from '../../../core/fix.ts';
import { correctionOf } from '../../../core/nearest.ts';
import { spanOf } from '../../../core/span.ts';
import { chooseFrom, printable, quote } from '../../../core/wording.ts';
import { formatNoun, typeNoun } from '../../../kubernetes/schema/nouns.ts';
import { fits } from '../../../kubernetes/schema/value.ts';
import { actionAt } from '../../../languages/template/action-text.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { RFC_3339_LAYOUT } from '../../../languages/template/types/times.ts';
import type { YamlScalar } from '../../../languages/yaml/tree.ts';
import { plainValue } from '../../../languages/yaml/values.ts';
import { trimmedBreak } from './indentation.ts';
import type { OutputCheck } from './output-check.ts';
import { type OutputScalar, placeOf } from './output-value.ts';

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

export function wrongFormat({ value, text }: Case, scalar: OutputScalar): Explanation {
  const { node, path, check } = scalar;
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
  const advise = (): Advice =>
    (format === 'date-time' ? asRfc3339(scalar) : undefined) ?? FORMATS[format]?.advice ?? 'correct it';
  return advisedLater(`${what} is not ${noun}, as ${printable(name)} must be, so the patch fails`, advise);
}

/** For a time that an action prints with no layout, or with another one. */
function asRfc3339({ node, check }: OutputScalar): Advice | undefined {
  const { render, code } = check;
  if (node.text !== HOLE) return undefined;
  const at = render.text.indexOf(HOLE, node.start);
  if (node.style === 'plain' && render.holeAt(at)?.type.type === 'time')
    return check.pipeThrough('Quote', node);
  const action = actionAt(code.text, render.sourceOffset(at));
  const layout = /(?<=\bdate )"2006[^"]*"/.exec(action?.text ?? '');
  return action && layout
    ? write(RFC_3339_LAYOUT, spanOf(layout[0], action.start + layout.index))
    : undefined;
}

export function wrongType(one: Case, scalar: OutputScalar): Explanation {
  const { value, text } = one;
  const { node, path, check } = scalar;
  const { schema } = path;
  const is = typeof value === 'string' ? 'a string' : typeof value === 'boolean' ? 'a bool' : 'a number';
  const what =
    text === undefined ? 'what this prints' : typeof value === 'string' ? quote(text) : printable(text);
  const wanted = schema.type === 'integer' && Number.isInteger(value) ? formatNoun(schema) : typeNoun(schema);
  const problem = `${placeOf(path)} is ${wanted}, and YAML reads ${what} as ${is}, so the patch fails`;
  return trimmedBreak(node, check) ?? advisedLater(problem, () => adviceOnScalar(one, scalar));
}

function adviceOnScalar(one: Case, scalar: OutputScalar): Advice {
  const { schema } = scalar.path;
  switch (schema.type) {
    case 'list':
      return 'write each item below the key after "- ", or print a list with toJson';
    case 'object':
    case 'map':
      return asMap(scalar);
    case 'string':
    case 'int-or-string':
      return FORMATS[schema.format ?? '']?.advice ?? asString(one, schema.enum, scalar);
    default:
      return asNumberOrBool(one, scalar);
  }
}

/** Where the map has just one field, the scalar was meant for that. */
function asMap({ node, path: { schema, parent }, check }: OutputScalar): Advice {
  const [only, other] = schema.type === 'object' ? schema.fields.keys() : [];
  if (only === undefined || other !== undefined)
    return 'write keys and values, with a space after each colon';
  const dash = spanOf('- ', node.start - 2);
  const isItem =
    parent?.schema.type === 'list' &&
    !node.text.includes(':') &&
    check.render.text.startsWith('- ', dash.start);
  const fix = isItem ? check.rewrite(dash, `- ${only}: `) : [];
  return { words: `put the value under the key ${printable(only)}`, fix };
}

function asString(
  { value, text }: Case,
  choices: readonly string[] | undefined,
  scalar: OutputScalar,
): Advice {
  const { node, check } = scalar;
  // Quote would make "true" of a bool, which is not the "True" of a condition.
  const bool = node.text === HOLE ? check.render.holeAt(node.start)?.type : undefined;
  if (bool?.type === 'bool' && choices?.includes('True'))
    return check.pipeThrough('ternary "True" "False" | Quote', bool.optional ? undefined : node);
  if (text === undefined || node.text.includes(HOLE) || check.actionOf(node))
    return check.pipeThrough('Quote', choices && !choices.includes(text ?? '') ? undefined : node);
  if (choices) return chooseValue(typeof value === 'boolean' ? String(value) : text, choices, scalar);
  return { words: `write ${quote(text)}`, fix: check.rewrite(node, JSON.stringify(text)) };
}

function asNumberOrBool({ text }: Case, { node, path: { schema }, check }: OutputScalar): Advice {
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
export function chooseValue(word: string, choices: readonly string[], { node, check }: OutputScalar): Advice {
  const meant = choices.includes(word) ? word : correctionOf(word, choices);
  const words = chooseFrom(choices.filter(Boolean), meant ?? word, (choice) =>
    plainValue(choice) === choice ? printable(choice) : quote(choice),
  );
  return { words, fix: check.rewriteText(node, meant) };
}
