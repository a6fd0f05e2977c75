import { type Advice, advised, write } from '../../../core/advice.ts';
import { replace } from '../../../core/fix.ts';
import { printable } from '../../../core/wording.ts';
import { QUANTITY, RESOURCE_LIST } from '../../../kwok/cel-structs.ts';
import type { Target } from '../../../kwok/target.ts';
import type { TypeProblem } from '../../../languages/cel/problems.ts';
import { childrenOf, type Name, type Select } from '../../../languages/cel/tree.ts';
import type { Problem } from '../../../languages/problem.ts';
import { type DottedKey, dottedKeyAt, inBrackets } from '../dotted-key.ts';
import { meantNames } from '../missing-field.ts';
import { TOP_LEVEL_FIELDS } from '../typed-path.ts';
import { jqForm } from './jq-form.ts';
import { ordersQuantities, type Program, typeIn } from './program.ts';

/** What other tools call the object. */
const OTHER_NAMES_FOR_SELF = new Set([
  'object',
  'oldobject',
  'obj',
  'this',
  'resource',
  'item',
  'pod',
  'node',
]);

const SYNONYMS = new Map([
  ['len', 'size'],
  ['length', 'size'],
  ['any', 'exists'],
]);

const FUNCTION_ADVICE = new Map([
  ['not', 'write !(...)'],
  ['toString', 'write string(...)'],
  ['random', 'KWOK calls it Rand'],
]);

/** The checker's problems, with advice that fits KWOK. Those that share a subject are reported once. */
export function explain(program: Program, target: Target): Problem[] {
  const problems = new Map<Problem['subject'], Problem>();
  for (const found of program.problems) {
    const problem = keyAsPath(program.code.text, found.span.start) ?? reword(found, program, target);
    if (!problems.has(problem.subject)) problems.set(problem.subject, problem);
  }
  return [...problems.values()];
}

function keyAsPath(text: string, offset: number): Problem | undefined {
  const key = dottedKeyAt(text, offset);
  const { mapField, name, span } = key;
  if (!mapField || offset <= span.start || offset >= span.end || text[span.end] === '(') return undefined;
  const message = `CEL reads ".", "-" and "/" as operators; write ${mapField}["${printable(name)}"]`;
  return { span, subject: `${mapField}.${name}`, message, fix: isTested(text, key) ? [] : inBrackets(key) };
}

/** `has()` takes no brackets. */
function isTested(text: string, { path, span }: DottedKey): boolean {
  return text.endsWith('has(', span.start - path.length - 1);
}

function reword(problem: TypeProblem, program: Program, target: Target): Problem {
  const { cause, node, span, subject, message } = problem;
  if (cause === 'hidden-field' && (node.type === 'select' || node.type === 'has')) {
    return hiddenField(problem, node, program);
  }
  const advice = kwokAdvice(problem, program, target) ?? problem.advice;
  return { span, subject, ...(advice ? advised(message, advice) : { message }) };
}

function hiddenField(
  { span, subject }: TypeProblem,
  { type, operand, field }: Select,
  program: Program,
): Problem {
  const { name } = typeIn(program, operand);
  if (name === RESOURCE_LIST.name) {
    const message = `a resource list has no fields; write ["${printable(field.text)}"]`;
    const fix =
      type === 'select' ? replace({ start: field.start - 1, end: field.end }, `["${field.text}"]`) : [];
    return { span, subject: `${subject}.${field.text}`, message, fix };
  }
  if (name === QUANTITY.name)
    return { span, subject, message: 'a quantity has no fields; compare it with Quantity("1")' };
  const advice = jqForm(program) ?? 'use jq, which sees the whole object';
  return { span, subject, message: `KWOK hides the fields of ${name} from CEL; ${advice}` };
}

function kwokAdvice(
  { cause, node, advice, nearest }: TypeProblem,
  program: Program,
  target: Target,
): Advice | undefined {
  if (node.type === 'name' && cause === 'unknown-name') return selfAdvice(node, target);
  if (node.type === 'call' && cause === 'unknown-function') {
    const synonym = SYNONYMS.get(node.name.text);
    if (synonym) return { words: `CEL calls it ${synonym}`, fix: replace(node.name, synonym) };
    return (
      FUNCTION_ADVICE.get(node.name.text) ?? advice ?? "KWOK has only CEL's standard functions, no extensions"
    );
  }
  if (node.type === 'call' && node.name.text === 'SinceSecond' && !target.typed) {
    return 'it needs a v1 Pod or Node, so use the duration Now() - timestamp(self.metadata.creationTimestamp)';
  }
  if ((node.type === 'select' || node.type === 'has') && cause === 'unknown-field') {
    const from = nearest && program.paths.get(node.operand);
    const meant = from && meantNames(from, program.code.text, node.field.start);
    if (meant) return meant;
    if (node.type === 'select' && typeIn(program, node.operand).name === `v1.${target.kind}`)
      return nearest ? advice : 'CEL sees only its metadata, spec and status';
  }
  if ([node, ...childrenOf(node)].some((operand) => ordersQuantities(program, operand))) {
    return 'KWOK types a comparison of quantities as int, so wrap it in dyn(...)';
  }
  return undefined;
}

function selfAdvice(node: Name, { kind }: Target): Advice | undefined {
  const { name } = node;
  const word = name.replace(/^\./, '');
  if (TOP_LEVEL_FIELDS.includes(word)) return write(`self.${word}`, node);
  const lower = word.toLowerCase();
  if (OTHER_NAMES_FOR_SELF.has(lower) || lower === kind.toLowerCase()) {
    // Another name may be that of the old object, of a macro's item, or of another kind.
    const isSelf = ['object', 'obj', 'this', kind.toLowerCase()].includes(lower);
    return { words: 'KWOK calls the object self', fix: isSelf ? replace(node, 'self') : [] };
  }
  return word === name || word.startsWith('self') ? undefined : `write self${printable(name)}`;
}
