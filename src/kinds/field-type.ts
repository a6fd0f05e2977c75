/** What an object of some kind can hold at one place. The graph may have cycles. */
export type FieldType =
  /** An `open` object may hold other fields besides these, of which nothing is known. */
  | { readonly is: 'object'; readonly fields: ReadonlyMap<string, FieldType>; readonly open?: boolean }
  | { readonly is: 'map'; readonly values: FieldType }
  | { readonly is: 'list'; readonly items: FieldType }
  | { readonly is: 'string' | 'number' | 'boolean' }
  /** Open-ended or not known: nothing may be said of what lies below. */
  | { readonly is: 'unknown' };

export const UNKNOWN: FieldType = { is: 'unknown' };
