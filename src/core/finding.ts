// Rules, and what they find. A finding is data: only people read its message.
import type { Fix } from './fix.ts';
import type { Path } from './path.ts';
import { type Position, positionAt, type Span } from './span.ts';

/** What is wrong, then how to fix it. A message that is costly to word is a function, called only if it is shown. */
export type Message = string | (() => string);

function worded(message: Message): string {
  return typeof message === 'string' ? message : message();
}

/** A `possible` mistake may never take effect, so no policy makes it more than a warning. */
export type Certainty = 'certain' | 'possible';

export function certainIf(isCertain: boolean): Certainty {
  return isCertain ? 'certain' : 'possible';
}

/** What a rule may say of a mistake besides its message. */
export interface Details {
  /** The default is `certain`. */
  readonly certainty?: Certainty | undefined;
  /**
   * What tells this mistake from others of the same rule and field, as a JSON value with no position in it.
   * The default is the text of the span. Without a span, or with an empty one, it is the field's value.
   */
  readonly subject?: unknown;
  /** Only where the mistake has one reading. A fix that is costly to work out is a function, as a message is. */
  readonly fix?: Fix | (() => Fix | undefined) | undefined;
}

interface Fields extends Details {
  /** The field's text and the part of it that is wrong, if the field holds code. */
  readonly code?: { readonly text: string; readonly span: Span };
}

/** One mistake at one field. Whether it refuses the write is decided later, by ratcheting and the policy. */
export class Finding {
  constructor(
    readonly rule: Rule,
    readonly path: Path,
    private wording: Message,
    private readonly fields: Fields = {},
  ) {}

  /** For people only. It holds neither the path nor the rule id. */
  get message(): string {
    return (this.wording = worded(this.wording));
  }

  get span(): Span | undefined {
    return this.fields.code?.span;
  }

  /** The line and column in the field's text where the span starts. */
  get position(): Position | undefined {
    const { code } = this.fields;
    return code && positionAt(code.text, code.span.start);
  }

  get certainty(): Certainty {
    return this.fields.certainty ?? 'certain';
  }

  /** Undefined when the rule gave neither a subject nor a span. */
  get subject(): unknown {
    const { subject, code } = this.fields;
    if (subject !== undefined || !code) return subject;
    return code.text.slice(code.span.start, code.span.end) || code.text;
  }

  /** Empty when there is none. */
  get fix(): Fix {
    const { fix } = this.fields;
    return (typeof fix === 'function' ? fix() : fix) ?? [];
  }

  with(details: Details): Finding {
    return new Finding(this.rule, this.path, this.wording, { ...this.fields, ...details });
  }

  /** The same finding, with a note in parentheses after its message. */
  withNote(note: string): Finding {
    return new Finding(this.rule, this.path, () => `${this.message} (${note})`, this.fields);
  }
}

export function asPossible(finding: Finding): Finding {
  return finding.with({ certainty: 'possible' });
}

/** `1:22: what is wrong; the fix [rule id]`, without the path, which clients print themselves. */
export function describe({ rule, message, position }: Finding): string {
  return `${position ? `${position.line}:${position.column}: ` : ''}${message} [${rule.id}]`;
}

export type Severity = 'deny' | 'warn';

/** All that `stagedoor rules` and docs/rules.md say of a rule. */
interface RuleDeclaration {
  /** `<kind>/<name>`. Policy files and dashboards hold it, so it never changes. */
  readonly id: string;
  readonly severity: Severity;
  /** Whether some of its findings have a fix. A test holds each rule to this. */
  readonly fixable?: true;
  /** What it catches, in one line. */
  readonly summary: string;
  /** Why that matters. */
  readonly explanation: string;
  /** A whole object or file that breaks the rule, and the same one fixed. A test runs both. */
  readonly bad: object | string;
  readonly good: object | string;
  /** Set on rules that do not run on every object, such as those that ask the cluster or look at a file. */
  readonly needs?:
    'cluster' | 'pods' | 'update' | 'file' | 'simulate' | 'any-play' | 'other-stages' | 'older-kwok';
}

/** A field that holds code. */
export interface Source {
  readonly text: string;
  readonly path: Path;
}

/** A mistake in a field that holds code. */
export interface Report extends Details {
  readonly span: Span;
  /** It is read only if it is shown, and may be a getter. */
  readonly message: Message;
}

export interface Rule extends RuleDeclaration {
  /** A finding about a field. */
  at(path: Path, message: Message, details?: Details): Finding;
  /** A finding about a span of a field's text. */
  within(source: Source, report: Report): Finding;
}

const declared = new Map<string, Rule>();

/** Declares a rule and enters it in the catalogue, so that none can be checked yet undocumented. */
export function defineRule(declaration: RuleDeclaration): Rule {
  if (declared.has(declaration.id)) throw new Error(`the rule ${declaration.id} is declared twice`);
  const rule: Rule = {
    ...declaration,
    at: (path, message, details) => new Finding(rule, path, message, details),
    within: ({ text, path }, report) => {
      const { span, certainty, subject, fix } = report;
      // The span is often a whole node of a syntax tree.
      const code = { text, span: { start: span.start, end: span.end } };
      return new Finding(rule, path, () => worded(report.message), { code, certainty, subject, fix });
    },
  };
  declared.set(rule.id, rule);
  return rule;
}

/** Complete only once every kind is loaded, so prefer `catalogue`, which loads them. */
export function declaredRules(): ReadonlyMap<string, Rule> {
  return declared;
}
