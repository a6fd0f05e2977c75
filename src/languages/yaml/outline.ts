import type { Problem } from '../problem.ts';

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
