// How a mistake is corrected. A fix speaks of fields and their text, and knows nothing of files.
import type { Path } from './path.ts';
import type { Span } from './span.ts';

/** `text` in place of a span. An empty span inserts, and an empty text deletes. */
export interface Replacement {
  readonly span: Span;
  readonly text: string;
}

export type Scalar = string | number | boolean;

/** One change to a field. That is the finding's own, unless `field` names another of the same object. */
export type Edit = { readonly field?: Path | undefined } & (
  | ({ readonly type: 'replace' } & Replacement)
  | { readonly type: 'set'; readonly value: Scalar }
  | { readonly type: 'quote' }
  | { readonly type: 'move'; readonly to: Path }
  | { readonly type: 'remove' }
);

/** The edits that together correct one mistake. They do not overlap, and are made all or not at all. */
export type Fix = readonly Edit[];

/** Changes a span of the field's text. Without a `text` there is no fix. */
export function replace({ start, end }: Span, text: string | undefined, field?: Path): Fix {
  return text === undefined ? [] : [{ type: 'replace', span: { start, end }, text, field }];
}

/** Gives the field a value, and adds it to its map if it is absent. Without a `value` there is no fix. */
export function setTo(value: Scalar | undefined, field?: Path): Fix {
  return value === undefined ? [] : [{ type: 'set', value, field }];
}

/** Makes a number or a boolean the string that was typed, which for `1.10` or `yes` the value does not tell. */
export function putInQuotes(): Fix {
  return [{ type: 'quote' }];
}

/** Gives the field another name, or another map to stand in. That map must exist, and must lack the name. */
export function moveTo(to: Path | undefined): Fix {
  return to === undefined ? [] : [{ type: 'move', to }];
}

/** Takes the field out of its map. */
export function remove(): Fix {
  return [{ type: 'remove' }];
}

/** `replacements` are in the order of the text, and do not overlap. */
export function applyReplacements(text: string, replacements: readonly Replacement[]): string {
  let result = '';
  let from = 0;
  for (const { span, text: inserted } of replacements) {
    result += text.slice(from, span.start) + inserted;
    from = span.end;
  }
  return result + text.slice(from);
}
