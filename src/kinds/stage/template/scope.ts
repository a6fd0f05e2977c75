import type { Target } from '../../../kwok/target.ts';
import { KWOK_FUNCTIONS, LIBRARY_FUNCTIONS } from '../../../kwok/template-functions.ts';
import type { Scope } from '../../../languages/template/checker.ts';
import { nearest } from '../../../text/nearest.ts';
import { series } from '../../../text/phrases.ts';
import { printable } from '../../../text/printable.ts';

/** The name that KWOK gives every template. */
export const OWN_NAME = '_';

/** Names from Helm and from other template languages, and what to write instead. */
const FOREIGN_NAMES = new Map([
  ['toYaml', 'KWOK calls it YAML'],
  ['toYamlPretty', 'KWOK calls it YAML'],
  ['mustToYaml', 'KWOK calls it YAML'],
  ['fromYaml', 'only Helm has it, and KWOK can only read JSON, with fromJson'],
  ['include', 'only Helm has it, so write {{ template "name" . }}'],
  ['required', 'only Helm has it, so write {{ if not .value }}{{ fail "why" }}{{ end }}'],
  ['tpl', 'only Helm has it, so move the text into a define'],
  ['lookup', 'only Helm has it, and a Stage sees no object but its own'],
  ['elif', 'write else if'],
  ['elseif', 'write else if'],
  ['null', 'write nil'],
  ['self', 'the object is the dot, as in .metadata.name'],
  ['metadata', 'a field starts with a dot: .metadata'],
  ['spec', 'a field starts with a dot: .spec'],
  ['status', 'a field starts with a dot: .status'],
]);

/** What KWOK gives the templates of a Stage for `target`, and what a fork of KWOK adds. */
export function scopeFor({ typed }: Target, extraFunctions: ReadonlySet<string>): Scope {
  function hasFunction(name: string): boolean {
    const own = KWOK_FUNCTIONS.get(name);
    if (own && (!own.kinds || (typed && own.kinds.includes(typed)))) return true;
    return LIBRARY_FUNCTIONS.has(name) || extraFunctions.has(name);
  }

  function advise(name: string): string {
    const kinds = KWOK_FUNCTIONS.get(name)?.kinds;
    if (kinds) return `KWOK has it only where resourceRef is apiGroup v1, kind ${series(kinds, 'or')}`;
    const known = FOREIGN_NAMES.get(name);
    if (known !== undefined) return known;
    const near = nearest(
      name,
      [...KWOK_FUNCTIONS.keys(), ...LIBRARY_FUNCTIONS, ...extraFunctions].filter(hasFunction),
    );
    if (near !== undefined) return `did you mean ${printable(near)}?`;
    return 'use a function of Go, Sprig or KWOK; text needs double quotes, and a field a leading dot';
  }

  return { name: OWN_NAME, hasFunction, advise };
}
