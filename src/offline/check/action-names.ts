// A hook against the HookActions among the files.
import type { Finding } from '../../core/finding.ts';
import { correctionOf } from '../../core/nearest.ts';
import { remembered } from '../../core/remembered.ts';
import { printable, quote } from '../../core/wording.ts';
import { ACTION_NAME } from '../../kinds/execution-hook/schema.ts';
import type { FileObject } from '../input/objects.ts';
import { misspeltAction } from './rules.ts';

/** The names of HookActions by namespace, which is '' for those that name none. */
export type ActionNames = ReadonlyMap<string, ReadonlySet<string>>;

export async function actionNamesOf(actions: AsyncIterable<FileObject>): Promise<ActionNames> {
  const names = new Map<string, Set<string>>();
  for await (const { identity } of actions) {
    const { namespace = '', name = '' } = identity;
    remembered(names, namespace, () => new Set()).add(name);
  }
  return names;
}

/** It has no fix: the name may be that of an action in the cluster, and another one runs another command. */
export function checkActionName(hook: FileObject, actions: ActionNames): Finding | undefined {
  const [name = '', { namespace }] = [hook.textAt('spec', 'actionName'), hook.identity];
  // An object that names no namespace may be applied to any.
  const inReach = namespace
    ? [namespace, ''].flatMap((one) => actions.get(one) ?? [])
    : [...actions.values()];
  if (inReach.some((names) => names.has(name))) return undefined;
  const meant = correctionOf(
    name,
    inReach.flatMap((names) => [...names]),
  );
  // Names such as flush-1 and flush-2 are a series, and no slip.
  if (meant === undefined || withoutDigits(meant) === withoutDigits(name)) return undefined;
  const message = `no HookAction among the files is named ${quote(name)}; did you mean ${printable(meant)}?`;
  return misspeltAction.at(ACTION_NAME, message);
}

function withoutDigits(name: string): string {
  return name.replace(/\d/g, '');
}
