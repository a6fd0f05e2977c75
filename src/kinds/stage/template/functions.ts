// The functions that KWOK gives a template: which there are, and what its own ones give.
import { type Advice, fixOf, suggestFrom, wordsOf } from '../../../core/advice.ts';
import { replace } from '../../../core/fix.ts';
import type { Span } from '../../../core/span.ts';
import { series } from '../../../core/wording.ts';
import { builtInType } from '../../../kubernetes/schema/built-in.ts';
import type { Target } from '../../../kwok/target.ts';
import { firstRelease, TEMPLATE_FUNCTIONS, TEMPLATE_NAME } from '../../../kwok/template-functions.ts';
import { actionAt } from '../../../languages/template/action-text.ts';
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
import { yamlAtDepth } from './indentation.ts';
import { typeOfSchema } from './input.ts';

const HELM_YAML = new Set(['toYaml', 'toYamlPretty', 'mustToYaml']);

/** Names from Helm and from other template languages, what to write instead, and the text if that is all. */
const FOREIGN_NAMES = new Map<string, string | readonly [words: string, text: string]>([
  ['fromYaml', 'only Helm has it, and KWOK can only read JSON, with fromJson'],
  ['include', 'only Helm has it, so write {{ template "name" . }}'],
  ['required', 'only Helm has it, so write {{ if not .value }}{{ fail "why" }}{{ end }}'],
  ['tpl', 'only Helm has it, so move the text into a define'],
  ['lookup', 'only Helm has it, and a Stage sees no object but its own'],
  ['elif', ['write else if', 'else if']],
  ['elseif', ['write else if', 'else if']],
  ['null', ['write nil', 'nil']],
  ['self', 'the object is the dot, as in .metadata.name'],
  ['metadata', ['a field starts with a dot: .metadata', '.metadata']],
  ['spec', ['a field starts with a dot: .spec', '.spec']],
  ['status', ['a field starts with a dot: .status', '.status']],
]);

const ADDRESS: Type = { type: 'string', sample: '10.0.0.2' };

/** What the latest KWOK gives the templates of a Stage for `target`, and what a fork of KWOK adds. */
export function namesFor(target: Target, extraFunctions: ReadonlySet<string>, template: string): HostNames {
  let names: string[] | undefined;

  function hasFunction(name: string): boolean {
    return firstRelease(name, target) !== undefined || extraFunctions.has(name);
  }

  function advise(name: string, span: Span): Advice {
    const kinds = TEMPLATE_FUNCTIONS.get(name)?.kinds;
    if (kinds) return `KWOK has it only where resourceRef is apiGroup v1, kind ${series(kinds, 'or')}`;
    const known = FOREIGN_NAMES.get(name);
    if (known !== undefined)
      return typeof known === 'string' ? known : { words: known[0], fix: replace(span, known[1]) };
    if (HELM_YAML.has(name)) return inPlaceOfToYaml(template, span);
    // Of two that are as near, as Quote and quote are, KWOK's own is suggested.
    names ??= [...TEMPLATE_FUNCTIONS.keys(), ...extraFunctions].filter(hasFunction).reverse();
    const usual = 'use a function of Go, Sprig or KWOK; text needs double quotes, and a field a leading dot';
    return suggestFrom(names, name, span) ?? usual;
  }

  return { name: TEMPLATE_NAME, hasFunction, advise };
}

function inPlaceOfToYaml(template: string, span: Span): Advice {
  if (/\| ?n?indent /.test(actionAt(template, span.start)?.text ?? ''))
    return { words: 'KWOK calls it YAML', fix: replace(span, 'YAML') };
  const call = yamlAtDepth(template, span.start);
  if (!call) return 'KWOK calls it YAML, which prints several lines; for one line, write toJson';
  return { words: `KWOK calls it YAML, so ${wordsOf(call)}`, fix: fixOf(call) };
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
