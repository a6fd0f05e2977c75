import type { Span } from './text/span.ts';

/** One change to the field that a finding is about. A span lies in the field's own text, not in a file. */
export type Edit =
  | { readonly type: 'replace'; readonly span: Span; readonly text: string }
  | { readonly type: 'set'; readonly value: unknown }
  | { readonly type: 'rename'; readonly key: string };

/** The edits that together correct one mistake. */
export type Fix = readonly Edit[];
