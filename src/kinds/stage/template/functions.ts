// The functions that KWOK gives a template: which there are, and what its own ones give.
import { nearest } from '../../../core/nearest.ts';
import { printable, series } from '../../../core/wording.ts';
import { builtInType } from '../../../kubernetes/schema/built-in.ts';
import type { Target } from '../../../kwok/target.ts';
import { firstRelease, TEMPLATE_FUNCTIONS, TEMPLATE_NAME } from '../../../kwok/template-functions.ts';
import type { HostNames } from '../../../languages/template/checker.ts';
import {
  concat,
  hole,
  indented,
  print,
  quoted,
  RFC_3339,
  stringOf,
  toYaml,
} from '../../../languages/template/types/printed.ts';
import { ANY, constantOf, STRING, type Type } from '../../../languages/template/types/type.ts';
import { typeOfSchema } from './input.ts';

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

const ADDRESS: Type = { type: 'string', sample: '10.0.0.2' };

/** What the latest KWOK gives the templates of a Stage for `target`, and what a fork of KWOK adds. */
export function namesFor(target: Target, extraFunctions: ReadonlySet<string>): HostNames {
  let names: string[] | undefined;

  function hasFunction(name: string): boolean {
    return firstRelease(name, target) !== undefined || extraFunctions.has(name);
  }

  function advise(name: string): string {
    const kinds = TEMPLATE_FUNCTIONS.get(name)?.kinds;
    if (kinds) return `KWOK has it only where resourceRef is apiGroup v1, kind ${series(kinds, 'or')}`;
    const known = FOREIGN_NAMES.get(name);
    if (known !== undefined) return known;
    // Of two that are as near, as Quote and quote are, KWOK's own is suggested.
    names ??= [...TEMPLATE_FUNCTIONS.keys(), ...extraFunctions].filter(hasFunction).reverse();
    const near = nearest(name, names);
    if (near !== undefined) return `did you mean ${printable(near)}?`;
    return 'use a function of Go, Sprig or KWOK; text needs double quotes, and a field a leading dot';
  }

  return { name: TEMPLATE_NAME, hasFunction, advise };
}

/** What one of KWOK's own functions gives, where more is known than its signature says. */
export function resultOfOwn(name: string, [value = ANY, ...rest]: readonly Type[]): Type | undefined {
  switch (name) {
    case 'Now':
    case 'StartTime':
      return RFC_3339;
    case 'NodeIP':
    case 'NodeIPWith':
    case 'PodIP':
    case 'PodIPWith':
      return ADDRESS;
    case 'NodeIPsWith':
    case 'PodIPsWith':
      return { type: 'list', items: ADDRESS };
    case 'NodeConditions':
      return { type: 'list', items: typeOfSchema(builtInType('io.k8s.api.core.v1.NodeCondition')) };
    case 'Quote':
      // It writes JSON, and quotes that unless it is a string already.
      if (value.type === 'time') return stringOf(quoted(hole(RFC_3339)));
      return stringOf(quoted(value.type === 'list' || value.type === 'map' ? hole(STRING) : print(value)));
    case 'YAML': {
      const level = rest.length === 1 ? Number(constantOf(rest[0])) : 0;
      return stringOf(level <= 0 ? toYaml(value) : concat(['\n', indented(toYaml(value), 2 * level)]));
    }
    default:
      return undefined;
  }
}
