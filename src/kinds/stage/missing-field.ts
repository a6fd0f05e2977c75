// A step of a jq or CEL path that leads nowhere, and the path that was meant.
import { type Advice, advisedLater, type Explanation, suggest, write } from '../../core/advice.ts';
import { replace } from '../../core/fix.ts';
import { correctionOf } from '../../core/nearest.ts';
import { type Span, spanOf } from '../../core/span.ts';
import { fewFields, printable, quote } from '../../core/wording.ts';
import { nearestField } from '../../kubernetes/schema/nearest-field.ts';
import { describeType, fieldOf, itemsOf, nameOf, type TypedPath } from './typed-path.ts';

/** Gives the advice to write the path that was meant, if it has just one reading. */
export type Meant = () => Advice | undefined;

/** Longer than any real path. */
const LONGEST_PATH = 300;

/** Names with dots between them, up to any call. */
const NAMES = /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*(?![\w(]))*/;

/** Why `fieldOf` found nothing, then `effect`. `toItems` says how the language reaches into a list. */
export function explainMissing(
  from: TypedPath,
  name: string,
  effect: string,
  toItems: string,
  meant?: Meant,
): Explanation {
  const { schema } = from;
  const missing = `has no field ${quote(name)}, so ${effect}`;
  if (schema.type !== 'object') {
    const advice = schema.type === 'list' ? toItems : 'remove this step';
    return advisedLater(`${describeType(from)} and ${missing}`, () => meant?.() ?? advice);
  }
  if (from.text === '' && (name === 'kind' || name === 'apiVersion'))
    return {
      message: `KWOK reads Pods and Nodes without their ${name}, so ${effect}; resourceRef already says it`,
    };
  const guess = (): string => {
    const near = nearestField(name, schema);
    const path = near?.type === 'below' ? `${from.text ?? ''}.${near.holder}.${name}` : near?.name;
    if (path) return `did you mean ${printable(path)}?`;
    return fewFields(schema.fields.keys(), 'use') ?? 'kubectl explain lists its fields';
  };
  return advisedLater(`${nameOf(from)} ${missing}`, () => meant?.() ?? guess());
}

/** Corrects all the names that follow each other in `code` from `start`, where the first is no field of `from`. */
export function meantNames(from: TypedPath, code: string, start: number): Advice | undefined {
  const written = namesAt(code, start);
  const meant = respelt(from, written);
  if (!meant) return undefined;
  const count = written.findLastIndex((name, index) => name !== meant[index]) + 1;
  return suggest(meant.slice(0, count).join('.'), spanOf(written.slice(0, count).join('.'), start));
}

/** The same for jq, which can also step into all the items of a list. */
export function meantSteps(from: TypedPath, code: string, step: Span, toItems: string): Advice | undefined {
  if (from.schema.type !== 'list') return meantNames(from, code, step.start + 1);
  const items = itemsOf(from);
  const isField = items.schema.type === 'object' && respelt(items, namesAt(code, step.start + 1).slice(0, 1));
  if (!isField) return undefined;
  // A path that starts here needs a dot before its brackets.
  const isFirst = !/[\w\])"?]/.test(code.charAt(step.start - 1));
  return { words: toItems, fix: replace(spanOf('', step.start), isFirst ? '.[]' : '[]') };
}

/** For a jq path that starts from the object although `input` lies inside it, as `.status.type` in a condition. */
export function withoutRepeatedSteps(input: TypedPath, code: string, start: number): Advice | undefined {
  const written = namesAt(code, start + 1);
  const taken = input.text?.replaceAll('[]', '').split('.').slice(1) ?? [];
  const repeated = written.findIndex((name, index) => name !== taken[index]);
  const rest = written.slice(repeated);
  if (repeated < 1 || respelt(input, rest)?.join() !== rest.join()) return undefined;
  return write(`.${rest.join('.')}`, spanOf(`.${written.join('.')}`, start));
}

function namesAt(code: string, start: number): string[] {
  return NAMES.exec(code.slice(start, start + LONGEST_PATH))?.[0].split('.') ?? [];
}

/** The names as the kind spells them. Those from the first that has no single reading stay as they are. */
function respelt(from: TypedPath, names: readonly string[]): string[] | undefined {
  const [name, ...rest] = names;
  const { schema } = from;
  if (name === undefined || schema.type !== 'object') return undefined;
  const spelling = name === 'ObjectMeta' ? 'metadata' : name;
  const meant = schema.fields.has(spelling) ? spelling : correctionOf(name, schema.fields.keys());
  const field = meant === undefined ? undefined : fieldOf(from, meant);
  if (meant === undefined || !field) return undefined;
  // Where the fields are not known, a name in Go's spelling would stay wrong, and no longer be reported.
  const isOpen =
    field.schema.type === 'unknown' || (field.schema.type === 'object' && field.schema.open === true);
  if (isOpen) return rest.some((one) => /^[A-Z]/.test(one)) ? undefined : [meant, ...rest];
  return [meant, ...(respelt(field, rest) ?? rest)];
}
