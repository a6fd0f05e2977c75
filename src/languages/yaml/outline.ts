import type { Problem } from '../problem.ts';
import type { Span } from '../span.ts';

/** The top level of a YAML document. */
export interface Outline {
  /** `unknown` when the reader could not tell. */
  readonly shape: 'map' | 'list' | 'scalar' | 'null' | 'unknown';
  /** Where the top-level value starts. */
  readonly offset: number;
  /** The keys of a map, as far as it could be read. */
  readonly keys: readonly Key[];
  /** Whether there can be no other keys: the reader reached the end, and knows every key's name. */
  readonly complete: boolean;
  /** Set only when the text is certainly not YAML. */
  readonly problem: Problem | undefined;
}

export interface Key {
  readonly name: string;
  readonly offset: number;
}

/** Past this depth the reader stops, and claims nothing of the rest. */
export const MAX_DEPTH = 100;

/** Ends the reading without a verdict: at directives, explicit `?` keys and other syntax that is rarely seen. */
export class Unsure extends Error {}

/** An outline while it is being read. */
export class Draft implements Outline {
  shape: Outline['shape'] = 'unknown';
  offset = 0;
  readonly keys: Key[] = [];
  complete = true;
  problem: Problem | undefined;

  addKey(text: string, { start, end }: Span): void {
    const source = text.slice(start, end);
    // An alias, a merge, an escape or a folded line: a key whose name is not what is written.
    if (/^[*[{]|<<|''|[\\\r\n]/.test(source)) this.complete = false;
    else this.keys.push({ name: /^["']/.test(source) ? source.slice(1, -1) : source, offset: start });
  }
}
