// An action as it is written. Advice reads the text, since a template with a mistake often has no tree.
import { type Span, spanOf } from '../../core/span.ts';

/** A longer action gets no advice of its own. It also bounds the work of the patterns that read one. */
const LONGEST_ACTION = 300;

/** A pattern for a field, a variable, a number, a bool or a string. */
export const OPERAND = String.raw`(?:[$.][\w.]*|-?\d[\d.]*|true|false|"[^"\\]*")`;

/** What stands between the delimiters, less trim markers and white space. */
export interface ActionText extends Span {
  readonly text: string;
  /** The span with the delimiters. */
  readonly whole: Span;
}

/** The action that `offset` lies in. */
export function actionAt(template: string, offset: number): ActionText | undefined {
  const from = Math.max(0, offset - LONGEST_ACTION);
  const near = template.slice(from, offset + LONGEST_ACTION);
  const open = near.lastIndexOf('{{', offset - from);
  const match = open === -1 ? null : /^(\{\{(?:-\s)?\s*)(\S.*?)(?:\s+-|\s*)\}\}/s.exec(near.slice(open));
  if (!match) return undefined;
  const [written, opening = '', text = ''] = match;
  const whole = spanOf(written, from + open);
  return offset < whole.end ? { ...spanOf(text, whole.start + opening.length), text, whole } : undefined;
}

/** A pipeline as one argument, in parentheses if it may need them. */
export function asOperand(pipeline: string): string {
  return /[\s|]/.test(pipeline) && !/^"[^"]*"$/.test(pipeline) ? `(${pipeline})` : pipeline;
}
