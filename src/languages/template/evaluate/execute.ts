// Runs the statements of a template whose names have been checked.
import { allocate, spend } from '../../../core/budget.ts';
import { pointAt, type Span } from '../../../core/span.ts';
import { quote } from '../../../core/wording.ts';
import { sortedEntries } from '../../go/strings.ts';
import { type Problem, spanAt } from '../../problem.ts';
import { located } from '../../run-errors.ts';
import {
  type Branch,
  type Control,
  type Definition,
  definitionsByName,
  type Invocation,
  isEmpty,
  type Statement,
  type Template,
} from '../tree.ts';
import { ExecutionError, fail, WrongArgument } from './errors.ts';
import { show } from './format.ts';
import { type Environment, Evaluator } from './pipelines.ts';
import { charged } from './text.ts';
import { Dict, Integer, isTrue, List, type Result, underlying, type Value } from './value.ts';

export interface Rendered {
  /** All that was written, even if a problem cut it short. */
  readonly output: string;
  readonly problem?: Problem;
  /** From a span of the output to the text and actions of the template that wrote it. */
  sourceSpan(span: Span): Span;
}

type Jump = 'break' | 'continue' | undefined;

/** About what it takes to remember where a piece of the output came from. */
const WRITE_BYTES = 80;

export function execute(template: Template, data: () => Value, environment: Environment): Rendered {
  const executor = new Executor(template, environment);
  try {
    executor.run(environment.name, data());
    return executor.rendered();
  } catch (error) {
    const span = spanAt(executor.evaluator.running);
    if (!(error instanceof ExecutionError)) throw located(error, span);
    return { ...executor.rendered(), problem: { span, message: error.message } };
  }
}

class Executor {
  readonly evaluator: Evaluator;
  private readonly templates = new Map<string, readonly Statement[]>();
  private output = '';
  /** Each statement that wrote something, with the place in the output where it began. */
  private readonly writes: { readonly at: number; readonly statement: Statement }[] = [];

  constructor(template: Template, environment: Environment) {
    this.evaluator = new Evaluator(environment);
    spend(template.definitions.length);
    for (const [name, { body }] of definitionsByName(template)) this.templates.set(name, body);
    if (isEmpty(this.templates.get(environment.name) ?? []))
      this.templates.set(environment.name, template.body);
  }

  run(name: string, dot: Result): void {
    const body = this.templates.get(name) ?? fail(`the template ${quote(name)} is not defined`);
    this.evaluator.stack.inTemplate(dot, () => this.body(body, dot));
  }

  rendered(): Rendered {
    const { output, writes } = this;
    function sourceOf(offset: number): Span {
      const write = writes.findLast(({ at }) => at <= offset);
      if (!write) return pointAt(0);
      const { type, start, end } = write.statement;
      const inText = Math.min(start + offset - write.at, end);
      return type === 'text' ? { start: inText, end: Math.min(inText + 1, end) } : { start, end };
    }
    function sourceSpan(span: Span): Span {
      const [first, last] = [sourceOf(span.start), sourceOf(Math.max(span.start, span.end - 1))];
      return { start: first.start, end: Math.max(first.end, last.end) };
    }
    return { output, sourceSpan };
  }

  private body(body: readonly Statement[], dot: Result): Jump {
    return this.evaluator.stack.inBlock(() => {
      for (const statement of body) {
        const jump = this.statement(statement, dot);
        if (jump) return jump;
      }
      return undefined;
    });
  }

  private statement(node: Statement, dot: Result): Jump {
    spend();
    switch (node.type) {
      case 'text':
        this.write(node, charged(node.value));
        break;
      case 'action': {
        const value = this.evaluator.pipeline(node.pipeline, dot);
        if (node.pipeline.targets.length === 0)
          this.write(node, value === undefined ? '<no value>' : show(value));
        break;
      }
      case 'if':
      case 'with':
        return this.evaluator.stack.inBlock(() => this.condition(node, dot));
      case 'range':
        return this.evaluator.stack.inBlock(() => this.range(node, dot));
      case 'break':
      case 'continue':
        return node.type;
      case 'block':
      case 'template':
        this.invoke(node, dot);
        break;
    }
    return undefined;
  }

  private write(statement: Statement, text: string): void {
    allocate(WRITE_BYTES);
    this.writes.push({ at: this.output.length, statement });
    this.output += text;
  }

  private condition({ type, branches, otherwise = [] }: Control, dot: Result): Jump {
    for (const { pipeline, body } of branches) {
      const value = this.evaluator.pipeline(pipeline, dot);
      if (isTrue(value ?? null)) return this.body(body, type === 'with' ? value : dot);
    }
    return this.body(otherwise, dot);
  }

  private range({ branches: [branch], otherwise = [] }: Control, dot: Result): Jump {
    const { targets } = branch.pipeline;
    let ran = false;
    for (const [key, item] of this.entries(branch, dot)) {
      ran = true;
      targets.forEach(({ name }, at) =>
        this.evaluator.stack.assign(name, at === targets.length - 1 ? item : key),
      );
      if (this.body(branch.body, item) === 'break') break;
    }
    // In a range's else, `break` ends only the else, while `continue` applies to the enclosing range.
    return !ran && this.body(otherwise, dot) === 'continue' ? 'continue' : undefined;
  }

  private *entries({ pipeline }: Branch, dot: Result): Iterable<[Value, Value]> {
    const value = this.evaluator.pipeline(pipeline, dot) ?? null;
    const count = underlying(value);
    if (value instanceof Dict) {
      yield* sortedEntries(value);
    } else if (value instanceof List) {
      for (const [at, item] of value.items.entries()) yield [BigInt(at), item];
    } else if (typeof count === 'bigint') {
      if (pipeline.targets.length > 1) fail('a range over a number sets only one variable');
      for (let at = 0n; at < count; at++)
        yield [at, value instanceof Integer ? new Integer(at, value.kind) : at];
    } else if (value !== null) {
      this.evaluator.refuse('range', new WrongArgument(value, 'a list, a map or an int'), pipeline, dot);
    }
  }

  private invoke(node: Invocation | Definition, dot: Result): void {
    const { name, pipeline } = node;
    const argument = pipeline && this.evaluator.pipeline(pipeline, dot);
    this.evaluator.running = node;
    this.run(name.value, argument);
  }
}
