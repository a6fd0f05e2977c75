import type { Target } from '../../kwok/target.ts';
import { findBuiltIn, openKind } from '../../schema/built-in.ts';
import type { Schema } from '../../schema/schema.ts';

export function knownFields(target: Target): Schema {
  return (target.typed && findBuiltIn(target)?.schema) ?? openKind();
}
