import type { Span } from '../core/span.ts';

/** A node of a syntax tree: its type, its place in the text, and its own fields. */
export type Syntax<Type extends string, Fields = unknown> = Span & { readonly type: Type } & Readonly<Fields>;
