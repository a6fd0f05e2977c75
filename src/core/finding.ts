import { type Position, positionAt } from './text/position.ts';
import type { Path } from './path.ts';
import type { Rule } from './rule.ts';

/** What is wrong, then the fix. A message that is costly to word is a function, called only if it is read. */
export type Message = string | (() => string);

export function worded(message: Message): string {
  return typeof message === 'string' ? message : message();
}

interface Details {
  /** The code in the field, and the UTF-16 offset of the mistake in it. */
  readonly code?: { readonly text: string; readonly offset: number };
  /** What an update must leave as it is to be excused, where the message and the value at `path` do not say it. */
  readonly offending?: unknown;
  /** The mistake may never take effect, so no policy makes it more than a warning. */
  readonly softened?: boolean;
}

/** One mistake at one field. Whether it refuses the write is decided later, by ratcheting and the policy. */
export class Finding {
  constructor(
    readonly rule: Rule,
    readonly path: Path,
    private wording: Message,
    readonly details: Details = {},
  ) {}

  /** It holds neither the path nor the rule id. */
  get message(): string {
    return (this.wording = worded(this.wording));
  }

  /** Where in the field's text the mistake lies, when the field holds code. */
  get place(): (Position & { readonly offset: number }) | undefined {
    const { code } = this.details;
    return code && { offset: code.offset, ...positionAt(code.text, code.offset) };
  }

  get softened(): boolean {
    return this.details.softened ?? false;
  }

  with(details: Details): Finding {
    return new Finding(this.rule, this.path, this.wording, { ...this.details, ...details });
  }

  /** The same finding, with a note in parentheses after its message. */
  withNote(note: string): Finding {
    return new Finding(this.rule, this.path, () => `${this.message} (${note})`, this.details);
  }
}

export function softened(finding: Finding): Finding {
  return finding.with({ softened: true });
}

/** Passes findings on, softened if they lie in a part that has no effect. */
export function* softenedIf(ignored: boolean, findings: Iterable<Finding>): Iterable<Finding> {
  for (const finding of findings) yield ignored ? softened(finding) : finding;
}

/** `1:22: what is wrong; the fix [rule id]`, without the path, which clients print themselves. */
export function describe({ rule, message, place }: Finding): string {
  return `${place ? `${place.line}:${place.column}: ` : ''}${message} [${rule.id}]`;
}
