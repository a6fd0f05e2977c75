// Tells a chart's templates from KWOK's, which are written in the same language.
import type { Finding } from '../../core/finding.ts';
import { Path } from '../../core/path.ts';
import type { Span } from '../../core/span.ts';
import { winningEntries, type YamlNode } from '../../languages/yaml/tree.ts';
import { helmTemplate } from './rules.ts';

const ADVICE = 'run "helm template CHART | stagedoor check -"';

export const UNRENDERED = `this is an unrendered Helm template; ${ADVICE}`;

/** An action with one of Helm's own objects or functions, which KWOK does not have. */
const HELM_ACTION =
  /\{\{(?:[^{}\n]{0,200}?[\s($])?-?(?:\.(?:Values|Release|Chart|Capabilities|Files)\b|include "|tpl )/;
const HELM_ACTION_OR_COMMENT = new RegExp(`${HELM_ACTION.source}|#(?<!\\S#).*`, 'g');

/** An action that only prints a string, such as {{ `{{ .x }}` }} or {{ "{{" }}. */
const LITERAL_ACTION = /\{\{-?\s*(?:printf?\s+)?(?:`[^`]*`|"(?:[^"\\\n]|\\.){0,2000}")\s*-?\}\}/g;

/** Where `text` first shows itself to be a Helm template, outside a comment. */
export function findHelmAction(text: string): Span | undefined {
  for (const { 0: found, index } of text.matchAll(HELM_ACTION_OR_COMMENT))
    if (found.startsWith('{')) return { start: index, end: index + found.length };
  return undefined;
}

/** Where a template is escaped so that Helm hands it on: it prints "{{", and does nothing of KWOK's. */
function findEscape(text: string): Span | undefined {
  for (const { 0: action, index } of text.matchAll(LITERAL_ACTION)) {
    if (!action.includes('{{', 2)) continue;
    const rest = text.replace(LITERAL_ACTION, '');
    return !rest.includes('{{') || HELM_ACTION.test(rest)
      ? { start: index, end: index + action.length }
      : undefined;
  }
  return undefined;
}

/** A chart's template may happen to be YAML. These are only warnings, since an object may carry one as text. */
interface HelmFindings {
  /** One for each template that is escaped, and so cannot be checked. */
  readonly escaped: Finding[];
  /** The first of Helm's actions in each other string. */
  readonly actions: Finding[];
}

export function findHelm(
  node: YamlNode,
  path = Path.root,
  found: HelmFindings = { escaped: [], actions: [] },
): HelmFindings {
  if (node.type === 'list') node.items.forEach((item, index) => findHelm(item, path.index(index), found));
  else if (node.type === 'map') {
    for (const { name, value } of winningEntries(node).values()) findHelm(value, path.child(name), found);
  } else if (node.text.includes('{{')) {
    const warn = (span: Span, message: string): Finding =>
      helmTemplate.within({ text: node.text, path }, { span, message, certainty: 'possible' });
    const escape = /template$/i.test(String(path.segment)) ? findEscape(node.text) : undefined;
    const action = findHelmAction(node.text);
    if (escape)
      found.escaped.push(warn(escape, `this template is escaped for Helm, so it was not checked; ${ADVICE}`));
    else if (action) found.actions.push(warn(action, UNRENDERED));
  }
  return found;
}
