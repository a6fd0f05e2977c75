import type { Fix } from './fix.ts';
import type { Path } from './path.ts';
import type { Rule } from './rule.ts';
import { type Position, positionAt } from './text/position.ts';
import type { Span } from './text/span.ts';

/** What is wrong, then how to fix it. A message that is costly to word is a function, called only if it is shown. */
export type Message = string | (() => string);

export function worded(message: Message): string {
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
  readonly fix?: Fix | undefined;
}

interface Fields extends Details {
  /** The field's text and the part of it that is wrong, if the field holds code. */
  readonly code?: { readonly text: string; readonly span: Span };
}

/** One mistake at one field. Whether it refuses the write is decided later, by ratcheting and the policy. */
export class Finding {
  #message: Message;
  readonly #fields: Fields;

  constructor(
    readonly rule: Rule,
    readonly path: Path,
    message: Message,
    fields: Fields = {},
  ) {
    this.#message = message;
    this.#fields = fields;
  }

  /** For people only. It holds neither the path nor the rule id. */
  get message(): string {
    return (this.#message = worded(this.#message));
  }

  get span(): Span | undefined {
    return this.#fields.code?.span;
  }

  /** The line and column in the field's text where the span starts. */
  get position(): Position | undefined {
    const { code } = this.#fields;
    return code && positionAt(code.text, code.span.start);
  }

  get certainty(): Certainty {
    return this.#fields.certainty ?? 'certain';
  }

  /** Undefined when the rule gave neither a subject nor a span. */
  get subject(): unknown {
    const { subject, code } = this.#fields;
    if (subject !== undefined || !code) return subject;
    return code.text.slice(code.span.start, code.span.end) || code.text;
  }

  get fix(): Fix | undefined {
    return this.#fields.fix;
  }

  with(details: Details): Finding {
    return new Finding(this.rule, this.path, this.#message, { ...this.#fields, ...details });
  }

  /** The same finding, with a note in parentheses after its message. */
  withNote(note: string): Finding {
    return new Finding(this.rule, this.path, () => `${this.message} (${note})`, this.#fields);
  }
}

export function asPossible(finding: Finding): Finding {
  return finding.with({ certainty: 'possible' });
}

/** `1:22: what is wrong; the fix [rule id]`, without the path, which clients print themselves. */
export function describe({ rule, message, position }: Finding): string {
  return `${position ? `${position.line}:${position.column}: ` : ''}${message} [${rule.id}]`;
}
