// One pass over a template: it follows the dot and the variables, and notes what each block prints.
import { spend } from '../../../core/budget.ts';
import { certainIf } from '../../../core/finding.ts';
import { nearest } from '../../../core/nearest.ts';
import type { Span } from '../../../core/span.ts';
import { quote } from '../../../core/wording.ts';
import { MAX_CANDIDATES } from '../../problem.ts';
import {
  type Action,
  type Control,
  type Definition,
  definitionsByName,
  type Invocation,
  nodesIn,
  type Pipeline,
  type Statement,
  type Template,
} from '../tree.ts';
import { mayBeAbsent, reportAbsent } from './absence.ts';
import { bind, typeOfCommands, typeOfPipeline } from './expressions.ts';
import { Block } from './output.ts';
import { hole, literal, print } from './printed.ts';
import { Analysis, type Environment, Scope, type TypeProblem } from './scope.ts';
import { ANY, constantOf, describeType, INT, NO_VALUE, OPAQUE, STRING, type Type } from './type.ts';

interface Inferred {
  readonly problems: readonly TypeProblem[];
  readonly output: Block;
}

/** Named templates are followed into each place that runs them, up to this depth and this multiple of the text. */
const MAX_CALL_DEPTH = 4;
const MAX_EXPANSION = 8;

/** Checks the types in a template that compiles. */
export function inferTypes(text: string, template: Template, environment: Environment): Inferred {
  // Most templates have no `=` except in `:=`, and need no search.
  const reassigned = (/[^:]=/.test(text) ? nodesIn(template.body) : [])
    .flatMap((node) => (node.type === 'pipeline' && node.reassigns ? node.targets : []))
    .map(({ name }) => name);
  return new Inference(new Analysis(text, environment, new Set(reassigned)), template).run();
}

class Inference {
  private readonly definitions: ReadonlyMap<string, Definition>;
  /** The dot that each definition was first run with. */
  private readonly followed = new Map<Definition, Type>();
  /** The definitions that run on several types. They may read fields that only some of those types have. */
  private readonly polymorphic = new Set<Definition>();
  private readonly running: Definition[] = [];
  private charactersLeft: number;

  constructor(
    private readonly analysis: Analysis,
    private readonly template: Template,
  ) {
    this.charactersLeft = MAX_EXPANSION * analysis.text.length;
    this.definitions = definitionsByName(template);
  }

  run(): Inferred {
    const { analysis } = this;
    const output = new Block();
    this.body(this.template.body, new Scope(analysis, undefined, analysis.environment.input), output);
    // If the text is otherwise empty, a definition with the template's own name takes its place.
    if (this.definitions.has(analysis.environment.name))
      output.print(hole(OPAQUE), { start: 0, end: this.template.end });
    for (const definition of this.definitions.values()) {
      if (this.followed.has(definition)) continue;
      const scope = new Scope(analysis, undefined, ANY);
      scope.inBranch = true;
      this.body(definition.body, scope, new Block());
    }
    const problems = [...analysis.problems.values()].filter(
      ({ type, span }) => type !== 'unknown-field' || !this.isInPolymorphic(span),
    );
    return { problems, output };
  }

  private isInPolymorphic(span: Span): boolean {
    spend(this.polymorphic.size / 8);
    return [...this.polymorphic].some(({ start, end }) => start <= span.start && span.start < end);
  }

  private body(statements: readonly Statement[], scope: Scope, block: Block): void {
    spend(statements.length);
    for (const statement of statements) {
      switch (statement.type) {
        case 'text':
          block.print(literal(statement.value), statement, 'text');
          break;
        case 'action':
          this.action(statement, scope, block);
          break;
        case 'if':
        case 'with':
          this.conditional(statement, scope, block);
          break;
        case 'range':
          this.range(statement, scope, block);
          break;
        case 'template':
        case 'block':
          this.invoke(statement, scope, block);
          break;
        case 'break':
        case 'continue':
          block.jump(statement.type);
          break;
      }
      scope.inBranch ||= block.mayJump;
    }
  }

  private action(action: Action, scope: Scope, block: Block): void {
    const { pipeline } = action;
    const reads = this.analysis.itemReads;
    const type = typeOfPipeline(pipeline, scope);
    const head = pipeline.commands.at(-1)?.head;
    const isPrintedBare = pipeline.targets.length === 0 && readsField(pipeline);
    if (isPrintedBare && (type.type === 'bool' || type.type === 'json.Number') && mayBeAbsent(type, scope))
      reportAbsent({ ...pipeline.commands[0], type }, scope, 'prints as <no value>');
    if (head?.type === 'function' && head.name === 'fail') block.fails = true;
    else if (pipeline.targets.length > 0) return;
    else if (type === NO_VALUE && isPrintedBare) block.print(literal('<no value>'), action, 'no value');
    else block.print(print(type), action, this.analysis.itemReads > reads ? 'item' : 'value');
  }

  private conditional({ type: keyword, branches, otherwise }: Control, outer: Scope, block: Block): void {
    const scope = outer.child();
    scope.conditions++;
    scope.testing = true;
    const arms = branches.map(({ pipeline, body }) => {
      const reads = this.analysis.itemReads;
      const type = typeOfPipeline(pipeline, scope);
      scope.inBranch = true;
      const inner = scope.child();
      if (keyword === 'with') inner.moveDot('with', type, this.analysis.itemReads > reads);
      return this.arm(body, inner, new Block(block, 'condition'));
    });
    arms.push(this.arm(otherwise ?? [], scope.child(), new Block(block, 'condition')));
    block.choose({ type: 'choice', isLoop: false, arms });
  }

  private range({ branches: [branch], otherwise }: Control, outer: Scope, block: Block): void {
    const { pipeline } = branch;
    const scope = outer.child();
    scope.testing = true;
    const type = typeOfCommands(pipeline, scope);
    const [key, item] = elementsOf(type, { start: pipeline.commands[0].start, end: pipeline.end }, scope);
    const alwaysRuns =
      readsField(pipeline) && type.type === 'list' && type.isNeverEmpty === true && !type.optional;
    // In the else of a range, its variables hold the empty collection.
    if (!pipeline.reassigns) for (const { name } of pipeline.targets) scope.declare(name, ANY, false);
    const inner = scope.child();
    inner.inBranch ||= !alwaysRuns;
    inner.loops++;
    inner.moveDot('range', item, true);
    for (const target of pipeline.targets)
      bind(pipeline, target, target === pipeline.targets.at(-1) ? item : key, true, inner);
    const under = readsField(pipeline) ? 'range' : 'computed range';
    const body = this.arm(branch.body, inner, new Block(block, under));
    scope.inBranch = true;
    const empty = this.arm(otherwise ?? [], scope.child(), new Block(block, 'condition'));
    // A body that may stop early can print as little as no item does.
    body.runsAtLeastOnce = alwaysRuns && !body.mayJump;
    const shortest = body.runsAtLeastOnce ? new Block(block, 'one item') : empty;
    block.choose({ type: 'choice', isLoop: true, arms: [body, shortest] });
  }

  private arm(statements: readonly Statement[], scope: Scope, block: Block): Block {
    this.body(statements, scope, block);
    scope.close();
    return block;
  }

  private invoke(node: Invocation | Definition, scope: Scope, block: Block): void {
    const { name, pipeline } = node;
    const dot = pipeline ? typeOfPipeline(pipeline, scope) : ANY;
    const definition = this.definitions.get(name.value);
    if (!definition && name.value !== this.analysis.environment.name) {
      const message = (): string => {
        const { size } = this.definitions;
        const near = size <= MAX_CANDIDATES ? nearest(name.value, this.definitions.keys()) : undefined;
        const advice =
          near === undefined ? 'add a define for it to this text' : `did you mean ${quote(near)}?`;
        return `the template ${quote(name.value)} is not defined; ${advice}`;
      };
      scope.report('undefined-template', { span: node, subject: name.value, message });
    }
    if (!definition || !this.mayFollow(definition)) {
      block.print(hole(OPAQUE), node);
      return;
    }
    const first = this.followed.get(definition) ?? dot;
    if (first.type !== dot.type || describeType(first) !== describeType(dot))
      this.polymorphic.add(definition);
    this.followed.set(definition, first);
    this.running.push(definition);
    // Conditions are not evaluated, so a literal argument would be checked against branches that it never reaches.
    const known = isLiteral(dot) && hasCondition(definition) ? ANY : dot;
    this.body(definition.body, new Scope(this.analysis, scope, known), block);
    this.running.pop();
  }

  private mayFollow(definition: Definition): boolean {
    if (this.running.length === MAX_CALL_DEPTH || this.running.includes(definition)) return false;
    return (this.charactersLeft -= definition.end - definition.start) >= 0;
  }
}

function isLiteral(type: Type): boolean {
  if (type.type === 'map') return type.shape.entries !== undefined;
  return type.type === 'list' ? type.elements !== undefined : constantOf(type) !== undefined;
}

function hasCondition({ body }: Definition): boolean {
  return nodesIn(body).some(({ type }) => type === 'if' || type === 'with');
}

/** Whether a pipeline only reads a field. A computed list may have been cut down to one item. */
function readsField({ commands }: Pipeline): boolean {
  const [{ head, args }] = commands;
  const isField = head.type === 'field' || ('fields' in head && head.fields.length > 0);
  return commands.length === 1 && args.length === 0 && isField;
}

/** The types of the key and the item in a range over `type`. */
function elementsOf(type: Type, span: Span, scope: Scope): [Type, Type] {
  if (type.type === 'list') return [INT, type.items];
  if (type.type === 'map') return [STRING, type.shape.entries ? OPAQUE : (type.shape.rest ?? ANY)];
  if (['string', 'json.Number', 'bool', 'float64'].includes(type.type)) {
    const advice =
      type.type === 'json.Number' ? 'count with until (int ...)' : 'use with, or range over a list';
    const message = `range cannot go over ${describeType(type)}, so the template fails; ${advice}`;
    scope.report('wrong-type', { span, certainty: certainIf(!type.optional), message });
  }
  return [ANY, type.opaque ? type : ANY];
}
