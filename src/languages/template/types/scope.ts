// What the type checker knows at one place in a template.
import type { Report } from '../../../core/finding.ts';
import { replace } from '../../../core/fix.ts';
import { type Span, spanOf } from '../../../core/span.ts';
import { printable } from '../../../core/wording.ts';
import { chargeForProblem } from '../../problem.ts';
import type { Signature } from '../signature.ts';
import type { FunctionName } from '../tree.ts';
import { ANY, isCollection, OPAQUE, present, type Type, union, withoutCandidates } from './type.ts';

/** What the program that runs a template gives it. */
export interface Environment {
  /** The name under which the template itself is defined. */
  readonly name: string;
  readonly input: Type;
  /** Whether the input can have no fields but those of its type, now or in a later version. */
  readonly isInputExact: boolean;
  /** Whether the input is known to have this sparse field. */
  guarantees(field: Type): boolean;
  /** Told of every field that is read, if the input has a `path`. */
  read(path: string, span: Span): void;
  /** Nothing for a function of which nothing is known. */
  signature(name: string): Signature | undefined;
  /** Told of every call. Gives the result of one of the program's own functions, if it knows more than the signature. */
  call(name: FunctionName, args: readonly Type[]): Type | undefined;
}

/** The problems that stop a run. After any other, the template goes on with a wrong value, or fails only on some inputs. */
const FAILURES = ['wrong-type', 'argument-count', 'undefined-template', 'undefined-variable'] as const;

export interface TypeProblem extends Report {
  readonly type:
    | (typeof FAILURES)[number]
    | 'unknown-field'
    | 'misread-argument'
    | 'impossible-value'
    | 'unguarded-index'
    | 'absent-value'
    | 'shadowed-variable';
}

/** What all the scopes of one template share. */
export class Analysis {
  /** By type and place, since a named template is checked once for each place that runs it. */
  readonly problems = new Map<string, TypeProblem>();
  /** `set` or `merge` may have changed the input, so that its fields are no longer known. */
  inputChanged = false;
  /** Counts the reads of what a `range` sets, which shows whether a pipeline depends on the item. */
  itemReads = 0;
  /** Whether the text may call `set` or `merge` anywhere. */
  readonly changesMaps: boolean;

  constructor(
    readonly text: string,
    readonly environment: Environment,
    /** The variables that some `=` sets. */
    readonly reassigned: ReadonlySet<string>,
  ) {
    this.changesMaps = /(?:set|[mM]erge(?:Overwrite)?)\s/.test(text);
  }

  add(problem: TypeProblem, inBranch: boolean): void {
    const isFailure = FAILURES.some((type) => type === problem.type);
    const certainty = isFailure && inBranch ? 'possible' : problem.certainty;
    const key = `${problem.type} ${problem.span.start}`;
    const known = this.problems.get(key);
    if (!known) chargeForProblem();
    if (!known || (known.certainty === 'possible' && certainty !== 'possible'))
      this.problems.set(key, { ...problem, certainty });
  }
}

interface Binding {
  type: Type;
  /** Whether it holds something else for each item of a `range`. */
  varies: boolean;
  /** The sparse fields that its value was read from. A test of the variable counts as a test of them. */
  sources: readonly string[];
  readonly scope: Scope;
  /** Where it was declared, for as long as it hides an outer variable and has not been read. */
  hidesAt?: Span | undefined;
}

/** One block of the template, or the arguments of an `and` or an `or`. */
export class Scope {
  /** The action that has moved the dot, for messages. */
  movedBy: 'range' | 'with' | undefined;
  dot: Type;
  dotVaries: boolean;
  /** Whether a run can finish without coming here. */
  inBranch: boolean;
  /** How many `range` bodies lie around it. */
  loops: number;
  /** How many `if` and `with` blocks lie around it. */
  conditions: number;
  /** Whether this is a condition, in which reading a value counts as testing it. */
  testing = false;
  /** The sparse fields that something has tested. Any mention in a condition counts, to avoid false alarms. */
  tested: readonly string[];
  /** A named template sees no variable of the one that runs it. */
  private readonly parent: Scope | undefined;
  private readonly bindings = new Map<string, Binding>();

  constructor(
    readonly analysis: Analysis,
    outer: Scope | undefined,
    dot?: Type,
  ) {
    this.dot = dot ?? outer?.dot ?? ANY;
    this.dotVaries = outer?.dotVaries ?? false;
    this.inBranch = outer?.inBranch ?? false;
    this.loops = outer?.loops ?? 0;
    this.conditions = outer?.conditions ?? 0;
    this.tested = outer?.tested ?? [];
    this.parent = dot ? undefined : outer;
    this.movedBy = this.parent?.movedBy;
    if (dot) this.declare('$', dot, this.dotVaries);
  }

  child(): Scope {
    return new Scope(this.analysis, this);
  }

  textAt({ start, end }: Span): string {
    return this.analysis.text.slice(start, end);
  }

  /** A failure is `certain` if it happens for every input that reaches it. In a branch it becomes `possible`. */
  report(type: TypeProblem['type'], report: Report): void {
    this.analysis.add({ ...report, type }, this.inBranch);
  }

  /** With a `span`, it is a mistake to hide an outer variable for nothing. */
  declare(name: string, type: Type, varies: boolean, span?: Span): void {
    const hidesAt = span && name !== '$_' && this.parent?.find(name) ? span : undefined;
    this.bindings.set(name, { type, varies, sources: this.tested, scope: this, hidesAt });
  }

  /** At the end of the block, reports each `:=` that was meant to set an outer variable. */
  close(): void {
    for (const [name, { hidesAt }] of this.bindings) {
      if (!hidesAt) continue;
      const message = `:= declares a second ${printable(name)}, which ends unread with this block; to set the first, write =`;
      const operator = spanOf(':=', this.analysis.text.indexOf(':=', hidesAt.end));
      this.report('shadowed-variable', { span: hidesAt, message, fix: replace(operator, '=') });
    }
  }

  /** Sets the variable, and says whether it was declared. */
  assign(name: string, type: Type): boolean {
    const binding = this.find(name);
    if (!binding) return false;
    // The first value is often only a placeholder, so it is no candidate.
    const { candidates } = union(ANY, type);
    binding.type = binding.scope === this ? type : { ...union(binding.type, type), candidates };
    binding.varies ||= this.loops > 0;
    binding.sources = joined(binding.sources, this.tested);
    return true;
  }

  /** The type of `$`, without the effects of reading it. */
  peekRoot(): Type | undefined {
    return this.find('$')?.type;
  }

  read(name: string): Type | undefined {
    const binding = this.find(name);
    if (!binding) return undefined;
    binding.hidesAt = undefined;
    if (binding.varies) this.analysis.itemReads++;
    if (this.testing) {
      binding.type = withoutCandidates(binding.type);
      this.tested = joined(this.tested, binding.sources);
    }
    // An earlier iteration may have set it to anything, or changed its entries.
    if (binding.scope.loops < this.loops) {
      if (this.analysis.reassigned.has(name)) return OPAQUE;
      const { type } = binding;
      if (type.type === 'map' && type.shape.entries && this.analysis.changesMaps) type.shape.changed = true;
    }
    // A condition may have ruled out some candidates without naming the variable.
    const isGuarded = binding.scope.conditions < this.conditions;
    return this.current(isGuarded ? withoutCandidates(binding.type) : binding.type);
  }

  readDot(): Type {
    if (this.dotVaries) this.analysis.itemReads++;
    if (this.testing) this.dot = withoutCandidates(this.dot);
    return this.current(this.dot);
  }

  moveDot(by: 'range' | 'with', type: Type, varies: boolean): void {
    this.movedBy = by;
    this.dot = by === 'with' ? present(type) : type;
    this.dotVaries = varies;
  }

  /** Marks a sparse field as tested, if it is read in a condition. */
  mention(type: Type): void {
    if (this.testing && type.sparse) this.tested = joined(this.tested, [type.sparse]);
  }

  private current(type: Type): Type {
    return this.analysis.inputChanged && isCollection(type) ? ANY : type;
  }

  /** Blocks nest only so deep, which bounds the search. */
  private find(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.parent?.find(name);
  }
}

function joined(names: readonly string[], more: readonly string[]): readonly string[] {
  return more.every((name) => names.includes(name)) ? names : [...new Set([...names, ...more])];
}
