import { QUANTITY, RESOURCE_LIST } from '../../../kwok/cel-structs.ts';
import type { Target } from '../../../kwok/target.ts';
import type { TypeProblem } from '../../../languages/cel/problems.ts';
import { childrenOf, type Name, type Select } from '../../../languages/cel/tree.ts';
import type { Problem } from '../../../languages/problem.ts';
import { printable } from '../../../core/text/printable.ts';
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

const TOP_LEVEL_FIELDS = new Set(['metadata', 'spec', 'status']);

const FUNCTION_FIXES = new Map([
  ['len', 'CEL calls it size'],
  ['length', 'CEL calls it size'],
  ['any', 'CEL calls it exists'],
  ['not', 'write !(...)'],
  ['toString', 'write string(...)'],
  ['random', 'KWOK calls it Rand'],
]);

/** A key written as a path, such as `.labels.app.kubernetes.io/name`. */
const KEY_AS_PATH = /\.(labels|annotations|nodeSelector)\.([\w./-]+)/g;

/** Further than this from a problem, no key can have caused it: Kubernetes allows 317 characters. */
const LONGEST_KEY = 340;

/** The checker's problems, worded with what we know of KWOK. Those that share a message are told once. */
export function explain(program: Program, target: Target): Problem[] {
  const problems = new Map<string, Problem>();
  for (const found of program.problems) {
    const problem = keyAsPath(program.code.text, found.offset) ?? reword(found, program, target);
    if (!problems.has(problem.message)) problems.set(problem.message, problem);
  }
  return [...problems.values()];
}

function keyAsPath(text: string, offset: number): Problem | undefined {
  const from = Math.max(0, offset - LONGEST_KEY);
  for (const match of text.slice(from, offset + LONGEST_KEY).matchAll(KEY_AS_PATH)) {
    const [whole, map = '', key = ''] = match;
    const end = from + match.index + whole.length;
    const start = end - key.length;
    if (offset > start && offset < end && text[end] !== '(') {
      return {
        offset: start,
        message: `CEL reads ".", "-" and "/" as operators; write .${map}["${printable(key)}"]`,
      };
    }
  }
  return undefined;
}

function reword(problem: TypeProblem, program: Program, target: Target): Problem {
  const { cause, node, offset, message } = problem;
  if (cause === 'hidden-field' && (node.type === 'select' || node.type === 'has')) {
    return { offset, message: hiddenField(node, program) };
  }
  const fix = kwokFix(problem, program, target) ?? problem.fix;
  return { offset, message: fix ? `${message}; ${fix}` : message };
}

function hiddenField({ operand, field }: Select, program: Program): string {
  const { name } = typeIn(program, operand);
  if (name === RESOURCE_LIST.name) return `a resource list has no fields; write ["${printable(field.text)}"]`;
  if (name === QUANTITY.name) return 'a quantity has no fields; compare it with Quantity("1")';
  const fix = jqForm(program) ?? 'use jq, which sees the whole object';
  return `KWOK hides the fields of ${name} from CEL; ${fix}`;
}

function kwokFix({ cause, node, fix }: TypeProblem, program: Program, target: Target): string | undefined {
  if (node.type === 'name' && cause === 'unknown-name') return selfFix(node, target);
  if (node.type === 'call' && cause === 'unknown-function') {
    return (
      FUNCTION_FIXES.get(node.name.text) ?? fix ?? "KWOK has only CEL's standard functions, no extensions"
    );
  }
  if (node.type === 'call' && node.name.text === 'SinceSecond' && !target.typed) {
    return 'it needs a v1 Pod or Node, so use the duration Now() - timestamp(self.metadata.creationTimestamp)';
  }
  if (
    node.type === 'select' &&
    cause === 'unknown-field' &&
    typeIn(program, node.operand).name === `v1.${target.kind}`
  ) {
    return fix?.endsWith('?') ? fix : 'CEL sees only its metadata, spec and status';
  }
  if ([node, ...childrenOf(node)].some((operand) => ordersQuantities(program, operand))) {
    return 'KWOK types a comparison of quantities as int, so wrap it in dyn(...)';
  }
  return undefined;
}

function selfFix({ name }: Name, { kind }: Target): string | undefined {
  const word = name.replace(/^\./, '');
  if (TOP_LEVEL_FIELDS.has(word)) return `write self.${word}`;
  const lower = word.toLowerCase();
  if (OTHER_NAMES_FOR_SELF.has(lower) || lower === kind.toLowerCase()) return 'KWOK calls the object self';
  return word === name || word.startsWith('self') ? undefined : `write self${printable(name)}`;
}
