import { resolveKind, type SchemaSources } from '../../kubernetes/resolve.ts';
import { openKind } from '../../kubernetes/schema/built-in.ts';
import type { ApiResource } from '../../kubernetes/schema/resource.ts';
import type { Schema } from '../../kubernetes/schema/schema.ts';
import type { Spec } from '../../kwok/stage.ts';
import { asSeenByCode, type Target, targetOf } from '../../kwok/target.ts';
import type { Settings } from '../kind.ts';
import { Selection } from './selection.ts';

/** What the rules of one Stage know besides its text. */
export interface StageContext {
  readonly target: Target;
  /** The target's kind, if any source knows it. */
  readonly resource: ApiResource | undefined;
  /** What a patch can write. For an unknown kind, it is open but for the metadata. */
  readonly schema: Schema;
  /** What templates, jq and CEL can read. */
  readonly input: Schema;
  readonly selection: Selection;
  readonly settings: Settings;
  /** For the kind that an apply names. */
  readonly sources: SchemaSources;
}

export function contextOf(
  { resourceRef, selector }: Spec,
  settings: Settings,
  sources: SchemaSources = {},
): StageContext {
  const target = targetOf(resourceRef);
  const resource = resolveKind(target, sources);
  const schema = resource?.schema ?? openKind();
  const selection = new Selection(selector);
  return { target, resource, schema, input: asSeenByCode(schema, target), selection, settings, sources };
}
