// Fields that the input leaves out when they are false, 0 or empty, used as if they were there.
import { advised, write } from '../../../core/advice.ts';
import type { Span } from '../../../core/span.ts';
import { printable } from '../../../core/wording.ts';
import { asOperand } from '../action-text.ts';
import type { Scope } from './scope.ts';
import type { Type } from './type.ts';

/** A value, and where it is written. */
type Use = Span & { readonly type: Type };

/** By type: when it is left out, and the fallback that stands for that. */
const ZEROS: Partial<Record<Type['type'], readonly [string, string]>> = {
  bool: ['false', 'false'],
  'json.Number': ['0', '0'],
  string: ['empty', '""'],
  list: ['empty', 'list'],
  map: ['empty', 'dict'],
};

/** Whether it is a sparse field that neither a condition in `tested` nor the host has shown to be there. */
export function mayBeAbsent(type: Type, scope: Scope, tested = scope.tested): boolean {
  const { sparse, optional = false } = type;
  return (
    sparse !== undefined &&
    optional &&
    !tested.includes(sparse) &&
    !scope.analysis.environment.guarantees(type)
  );
}

/** `effect` says what happens then. `isCured` says that the fallback leaves nothing wrong. */
export function reportAbsent(use: Use, scope: Scope, effect: string, isCured = true): void {
  const [when, fallback] = ZEROS[use.type.type] ?? [];
  const text = scope.textAt(use);
  const problem = `${printable(text)} is left out when it is ${when}, and then ${effect}`;
  const advice = write(`(or ${asOperand(text)} ${fallback})`, isCured ? use : undefined);
  scope.report('absent-value', { span: use, ...advised(problem, advice) });
}
