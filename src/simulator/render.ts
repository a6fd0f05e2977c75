// From a patch's template to the JSON that KWOK sends, and from a place in that JSON back to the template.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { LimitReached, spend } from '../core/budget.ts';
import type { Finding, Message, Rule, Source } from '../core/finding.ts';
import { Path, type Segment } from '../core/path.ts';
import { pointAt, positionAt, type Span } from '../core/span.ts';
import { printable, quote, series } from '../core/wording.ts';
import { type JsonObject, listAt, textAt, withFields } from '../kubernetes/json.ts';
import type { DroppedField } from '../kubernetes/storage/decode.ts';
import { Rejection, show } from '../kubernetes/storage/rejection.ts';
import type { RunContext } from '../kwok/runtime/context.ts';
import { renderTemplate } from '../kwok/runtime/template.ts';
import type { Problem } from '../languages/problem.ts';
import type { Rendered } from '../languages/template/evaluate/execute.ts';
import { LimitProblem } from '../languages/yaml/builder.ts';
import { parseYaml } from '../languages/yaml/parser.ts';
import { entryOf, toExactJson, winningEntries, type YamlNode } from '../languages/yaml/tree.ts';
import { droppedField, lostConditions, placeholder } from './rules.ts';

/** What Go prints for a missing value, and for an argument that does not fit its verb in `printf`. */
const PLACEHOLDER = /<no value>|<nil>|%!.?\([^)]{0,40}\)?/;

/** For one patch. Further dropped fields seldom show a new mistake. */
const MAX_DROPPED = 50;

/** Renders a patch's template, and reads its output as YAML. */
export function renderPatch(source: Source, root: string, context: RunContext): RenderedPatch | Problem {
  const rendered = renderTemplate(source.text, context);
  const { output, problem } = rendered;
  if (problem) return problem;
  const parsed = parseYaml(output);
  if (parsed.ok) return new RenderedPatch(source, root, rendered, parsed.tree);
  const { span, message } = parsed.problem;
  if (parsed.problem instanceof LimitProblem) throw new LimitReached(`YAML that can be read: ${message}`);
  const { line } = positionAt(output, Math.min(span.start, output.trimEnd().length));
  const text = printable(output.split('\n', line).at(-1) ?? '', 120);
  return {
    span: rendered.sourceSpan(span),
    message: `the output is not YAML: ${message}; its line ${line} is \`${text}\``,
  };
}

export class RenderedPatch {
  /** `root` is the key that the output goes under, if any. */
  constructor(
    readonly source: Source,
    readonly root: string,
    readonly rendered: Rendered,
    readonly tree: YamlNode,
  ) {}

  /** What KWOK sends as a patch of this type. */
  data(type: string): unknown {
    const value = toExactJson(this.tree);
    if (this.root === '') return value;
    return type === 'json' ? underRoot(value, this.root) : { [this.root]: value };
  }

  /** A finding about a place in the patched object, at the part of the template that wrote it. */
  finding(rule: Rule, message: Message, path?: Path, value?: unknown): Finding {
    const segments = path?.segments() ?? [];
    const [first] = segments;
    // An operation of a JSON patch is known by its index; in the patched object, an item may have moved.
    const places =
      typeof first === 'number' && this.tree.type === 'list'
        ? this.tree.items.slice(first).map((node) => ({ node, key: node }))
        : placesOf(this.tree, pointAt(0), first === this.root ? segments.slice(1) : segments);
    const place = places.find(({ node }) => isDeepStrictEqual(toExactJson(node), value)) ?? places[0];
    const span = place && value !== undefined && place.node.type === 'scalar' ? place.node : place?.key;
    return rule.within(this.source, {
      span: this.rendered.sourceSpan(span ?? this.tree),
      subject: path?.pointer(),
      message,
    });
  }

  dropped(fields: readonly DroppedField[]): Finding[] {
    return fields
      .slice(0, MAX_DROPPED)
      .map(({ path, reason }) =>
        this.finding(droppedField, () => `${path.toString()} is dropped: ${reason()}`, path),
      );
  }

  /** For a merge patch that writes conditions. */
  *lostConditions(before: JsonObject, after: JsonObject, takesStrategic: boolean): Iterable<Finding> {
    const typesOf = (object: JsonObject): string[] =>
      listAt(object, 'status', 'conditions').map((condition) => printable(textAt(condition, 'type')));
    const kept = new Set(typesOf(after));
    const lost = typesOf(before).filter((type) => !kept.has(type));
    const fix = takesStrategic ? 'write "type: strategic"' : 'write the others out again';
    const message = `a merge patch replaces the list, and loses ${series(lost.slice(0, 8), 'and')}; ${fix}`;
    if (lost.length > 0) yield this.finding(lostConditions, message, Path.status.child('conditions'));
  }

  *placeholders(node = this.tree): Iterable<Finding> {
    if (node === this.tree && !PLACEHOLDER.test(this.rendered.output)) return;
    if (node.type !== 'scalar') {
      const members =
        node.type === 'list'
          ? node.items
          : [...winningEntries(node).values()].flatMap(({ key, value }) => [key, value]);
      for (const member of members) yield* this.placeholders(member);
      return;
    }
    const [found] = PLACEHOLDER.exec(node.text) ?? [];
    if (found === undefined) return;
    const start =
      node.start + Math.max(this.rendered.output.slice(node.start, node.end).search(PLACEHOLDER), 0);
    const span = this.rendered.sourceSpan({ start, end: start + found.length });
    // A placeholder that the template spells out is intended.
    if (this.source.text.startsWith(found, span.start)) return;
    const cause = found.startsWith('<')
      ? `the value is missing; ${adviceOnMissing(this.source)}`
      : 'an argument of printf does not fit its verb; %v takes any';
    const message = `${quote(found)} is sent, because ${cause}`;
    yield placeholder.within(this.source, { span, message });
  }
}

/** A default would hide that a step sees the object as it was matched, and not as an earlier step left it. */
function adviceOnMissing({ path }: Source): string {
  const followsAnother = path.segments().some((segment) => typeof segment === 'number' && segment > 0);
  const optional = 'give it a default, or put the line inside "with"';
  return followsAnother
    ? `if an earlier step writes it, move this step to a later Stage; if not, ${optional}`
    : optional;
}

/** Every node that the path may lead to, with any index, and its key. A list's item is its own key. */
function placesOf(node: YamlNode, key: Span, [segment, ...rest]: Segment[]): { node: YamlNode; key: Span }[] {
  spend();
  if (segment === undefined) return [{ node, key }];
  if (node.type === 'list') return node.items.flatMap((item) => placesOf(item, item, rest));
  const entry = node.type === 'map' ? entryOf(node, String(segment)) : undefined;
  return entry ? placesOf(entry.value, entry.key, rest) : [];
}

const operations = z
  .array(z.object({ op: z.string(), path: z.string(), from: z.string(), value: z.unknown() }).partial())
  .nullable();

/** The root goes before each `path`, but not before `from`. */
function underRoot(value: unknown, root: string): unknown {
  const { success, data } = operations.safeParse(value);
  if (!success)
    throw new Rejection(
      `a JSON patch is a list of maps with text in op and path, but the template gives ${show(value)}`,
    );
  const moved = data?.map(({ op = '', path = '', from, value }) =>
    withFields({}, { op, path: `/${root}${path}`, from: from || undefined, value }),
  );
  return moved ?? null;
}
