// Which fields of the object a template, a jq program or a CEL expression reads.
import type { Path } from '../../core/path.ts';
import { type Code, findCode } from '../../kwok/code.ts';
import { parse as parseCel } from '../../languages/cel/parser.ts';
import { childrenOf, type Expression } from '../../languages/cel/tree.ts';
import { parse as parseJq } from '../../languages/jq/parser/program.ts';
import { walk } from '../../languages/jq/tree.ts';
import { parseTemplate } from '../../languages/template/parser.ts';
import type { Command, Operand, Pipeline, Statement } from '../../languages/template/tree.ts';
import { celPath } from '../requirements/cel.ts';
import { ANY_ITEM, type FieldPath, MAX_CODE_LENGTH, MAX_PATH_LENGTH } from '../requirements/condition.ts';
import { jqPath } from '../requirements/jq.ts';
import type { Stage } from '../stage.ts';

interface Read {
  readonly path: FieldPath;
  /** The code tests whether the field is there, or has a default for it. */
  readonly isGuard: boolean;
}

/** Of a template, only the first are kept, since each is looked up in every state. */
const MAX_READS = 300;

/** What the code in one field of a Stage, or below it, reads. */
export function readsAt({ spec, actions }: Stage, field: Path): Read[] {
  return [...findCode(spec, [...actions])]
    .filter(({ code }) => `${code.path.pointer()}/`.startsWith(`${field.pointer()}/`))
    .flatMap(({ code }) => readsOf(code));
}

export function readsOf({ language, text }: Code): Read[] {
  if (language === 'template') return new TemplateReads(text).reads.slice(0, MAX_READS);
  if (text.length > MAX_CODE_LENGTH) return [];
  if (language === 'jq') return jqReads(text);
  const parsed = parseCel(text);
  return parsed.ok ? celReads(parsed.tree, 'self', []) : [];
}

function jqReads(text: string): Read[] {
  const parsed = parseJq(text);
  if (!parsed.ok) return [];
  const reads: Read[] = [];
  walk(parsed.tree, (node) => {
    const isGuard = node.type === 'operation' && node.family === 'alternative';
    const path = isGuard ? jqPath(node.operands[0]) : node.type === 'path' && jqPath(node);
    // A path in the middle of a pipe does not start at the object.
    if (path && ['spec', 'metadata', 'status'].some((top) => top === path[0])) reads.push({ path, isGuard });
  });
  return reads;
}

/** The reads through the variable `root`, which stands for the field at `base`. */
function celReads(node: Expression, root: string, base: FieldPath): Read[] {
  const path = celPath(node, root);
  if (path) {
    const read = { path: [...base, ...path], isGuard: node.type === 'has' };
    // `has` guards only the last step.
    return node.type === 'has' ? [read, ...celReads(node.operand, root, base)] : [read];
  }
  const reads = childrenOf(node).flatMap((child) => celReads(child, root, base));
  if (node.type === 'binary' && node.operator.text === 'in') {
    const key = celPath({ ...node, type: 'index', operand: node.right, index: node.left }, root);
    if (key) reads.push({ path: [...base, ...key], isGuard: true });
  }
  if (node.type !== 'comprehension' || !node.predicate) return reads;
  const list = celPath(node.range, root);
  return list
    ? [...reads, ...celReads(node.predicate, node.variable.name, [...base, ...list, ANY_ITEM])]
    : reads;
}

const GUARDS = ['or', 'and', 'not', 'default', 'empty', 'coalesce'];

/** The field that a value is, if it is one. */
type Place = FieldPath | undefined;

class TemplateReads {
  readonly reads: Read[] = [];
  private readonly variables = new Map<string, Place>([['$', []]]);

  constructor(text: string) {
    const parsed = parseTemplate(text);
    if (parsed.ok) this.body(parsed.tree.body, []);
  }

  private body(statements: readonly Statement[], dot: Place): void {
    for (const statement of statements) {
      if (statement.type === 'action') this.pipeline(statement.pipeline, dot);
      if (!('branches' in statement)) continue;
      for (const { pipeline, body } of statement.branches) {
        const tested = this.record(this.pipeline(pipeline, dot), true);
        const inner = statement.type === 'range' ? tested && [...tested, ANY_ITEM] : tested;
        this.assign(pipeline, inner);
        this.body(body, statement.type === 'if' ? dot : inner);
      }
      this.body(statement.otherwise ?? [], dot);
    }
  }

  private pipeline(pipeline: Pipeline, dot: Place): Place {
    const place = pipeline.commands.reduce<Place>(
      (piped, command) => this.command(command, dot, piped),
      undefined,
    );
    this.assign(pipeline, place);
    return place;
  }

  private assign({ targets }: Pipeline, place: Place): void {
    for (const target of targets)
      this.variables.set(target.name, target === targets.at(-1) ? place : undefined);
  }

  private command({ head, args }: Command, dot: Place, piped: Place): Place {
    if (head.type !== 'function') return this.operand(head, dot);
    const places = [...args.map((argument) => this.operand(argument, dot)), piped];
    if (GUARDS.includes(head.name)) return places.map((place) => this.record(place, true)).find(Boolean);
    const [holder] = places;
    if (holder && ['first', 'last'].includes(head.name)) return this.record([...holder, ANY_ITEM], false);
    if (!holder || !['index', 'get', 'hasKey'].includes(head.name)) return undefined;
    // A key that is computed is taken for a position in a list.
    const keys = args.slice(1).map((key) => {
      if (key.type === 'string') return key.value;
      return key.type === 'number' ? Number(key.text) : ANY_ITEM;
    });
    return this.record([...holder, ...keys], head.name === 'hasKey');
  }

  private operand(operand: Operand, dot: Place): Place {
    if (operand.type === 'pipeline') return this.pipeline(operand, dot);
    if (!('fields' in operand)) return undefined;
    const named = operand.type === 'variable' ? this.variables.get(operand.name) : dot;
    const base = operand.type === 'chain' ? this.operand(operand.operand, dot) : named;
    return this.record(base && [...base, ...operand.fields], false);
  }

  private record(path: Place, isGuard: boolean): Place {
    if (!path || path.length > MAX_PATH_LENGTH) return undefined;
    this.reads.push({ path, isGuard });
    return path;
  }
}
