// Judges one text: the webhook's verdict on each object, and the mistakes that only a file can have.
import type { Policy } from '../admission/policy.ts';
import { Verdict } from '../admission/verdict.ts';
import { type Finding, softened } from '../findings/finding.ts';
import type { Kind } from '../kinds/kind.ts';
import type { Problem } from '../languages/problem.ts';
import { LimitProblem } from '../languages/yaml/builder.ts';
import { documentsOf, type YamlDocument } from '../languages/yaml/documents.ts';
import { isEmpty, type YamlEntry, type YamlNode } from '../languages/yaml/tree.ts';
import type { ApiResource } from '../schema/resource.ts';
import { quote } from '../text/printable.ts';
import { MANIFEST } from './files.ts';
import { findHelm } from './helm.ts';
import { entriesWithStages, KwokConfig } from './kwok-config.ts';
import { checkName, checkRepeatedKeys, checkUnknownFields } from './object-checks.ts';
import { checkNearMiss, type FileObject, kindOf, meantKindOf, objectsIn } from './objects.ts';
import { checked, type Judge, type Outcome, reportedFindings } from './outcome.ts';
import { helmTemplate } from './rules.ts';
import { embeddedSource, placeOf, type Source } from './source.ts';
import {
  type DocumentFinding,
  explainProblem,
  findOddSpace,
  otherFormatOf,
  syntaxFinding,
  unreadFinding,
  withPlainSpaces,
} from './syntax.ts';

export interface SourceContext {
  readonly policy: Policy;
  readonly judge: Judge;
  readonly visit?: (object: FileObject) => void;
  readonly crds: () => Promise<readonly ApiResource[]>;
  /** The kustomization that lists the file as a patch. */
  readonly patchOf?: string | undefined;
  readonly isInConfigMap?: boolean;
}

const SKIPPED: Outcome = { type: 'skipped' };

const BARE_LIST =
  'kubectl takes no bare list; put "---" between the objects, or make them the items of a List';

export class SourceCheck {
  readonly #config: KwokConfig | undefined;
  readonly #names = new Map<string, number>();
  /** Set at the first broken document. */
  #otherFormat: DocumentFinding | 'none' | undefined;

  constructor(
    private readonly source: Source,
    private readonly context: SourceContext,
  ) {
    this.#config = KwokConfig.of(source, context.isInConfigMap ?? false);
  }

  async *outcomes(): AsyncIterable<Outcome> {
    for (const document of documentsOf(this.source.text)) {
      const { content } = document;
      if (!content.ok) {
        yield* this.#broken(document, content.problem);
        continue;
      }
      const mistake = this.#mistakeIn(document, content.tree);
      if (mistake) yield* this.#report(mistake);
      if ((mistake && !mistake.finding.softened) || isEmpty(content.tree)) continue;
      for (const object of objectsIn(this.source, content.tree)) yield* await this.#object(object);
    }
  }

  #broken(document: YamlDocument, problem: Problem): Outcome[] {
    const { text } = this.source;
    if (problem instanceof LimitProblem) return [this.#notice('failure', problem.offset, problem.message)];
    if (this.#otherFormat && this.#otherFormat !== 'none') return [];
    this.#otherFormat ??= otherFormatOf(text) ?? 'none';
    return this.#report(
      this.#otherFormat === 'none' ? explainProblem(text, document, problem) : this.#otherFormat,
    );
  }

  /** Of a document that is YAML, but not what it looks like. */
  #mistakeIn({ start, end, unread }: YamlDocument, root: YamlNode): DocumentFinding | undefined {
    const { text } = this.source;
    const holdsOurs = (node: YamlNode): boolean => [...objectsIn(this.source, node)].some(kindOf);
    if (root.type === 'list' && root.items.some(holdsOurs))
      return syntaxFinding({ offset: root.start, message: BARE_LIST });
    const meant = withPlainSpaces(text.slice(start, end));
    const oddSpace = meant && holdsOurs(meant) ? findOddSpace(root, text) : undefined;
    return oddSpace ?? (unread === undefined ? undefined : unreadFinding(root, unread));
  }

  async #object(object: FileObject): Promise<Iterable<Outcome> | AsyncIterable<Outcome>> {
    const { patchOf, visit } = this.context;
    const kind = kindOf(object);
    if (patchOf !== undefined) {
      const note = `skipped, since ${patchOf} lists it as a patch; run "kustomize build | stagedoor check -"`;
      return kind ? [this.#notice('note', object.node.start, note), SKIPPED] : [SKIPPED];
    }
    visit?.(object);
    if (kind) return this.#judge(object, kind);
    const entries = this.context.isInConfigMap ? [] : entriesWithStages(object);
    return entries.length > 0 ? this.#configMap(entries) : this.#nearMiss(object);
  }

  async #judge(object: FileObject, kind: Kind): Promise<Outcome[]> {
    const { policy, judge, crds } = this.context;
    const write = { kind, object: object.value, crds: kind.kind === 'Stage' ? await crds() : [] };
    const { escaped, actions } = findHelm(object.node);
    // The rules would only misread an escaped template.
    const verdict = escaped.length > 0 ? new Verdict(policy, write) : await judge(write);
    const isNameTemplated = actions.some(({ path }) => path.pointer() === '/metadata/name');
    const findings = [
      escaped,
      actions.filter((action) => !hasFindingAt(verdict, action)).slice(0, 1),
      checkUnknownFields(object.value, kind.fields),
      checkRepeatedKeys(object.node, kind.fields),
      // KWOK makes nothing of the names in a config file.
      this.#config?.check(object) ?? (isNameTemplated ? [] : checkName(object, kind, this.#names)),
    ];
    for (const some of findings) for (const finding of some) verdict.add(finding);
    return [...this.#located(verdict, object, kind), escaped.length > 0 ? SKIPPED : checked(verdict)];
  }

  /** The rules of a kind may not hold for another version of it, so they do not run. */
  #nearMiss(object: FileObject): Outcome[] {
    const kind = meantKindOf(object);
    if (!kind) return [SKIPPED];
    const verdict = new Verdict(this.context.policy, { kind, object: object.value });
    const levels = checkNearMiss(object, kind).map((finding) => verdict.add(finding));
    if (levels.every((level) => level === 'off')) return [SKIPPED];
    for (const finding of checkRepeatedKeys(object.node, kind.fields)) verdict.add(finding);
    return [...this.#located(verdict, object, kind), checked(verdict)];
  }

  async *#configMap(entries: YamlEntry[]): AsyncIterable<Outcome> {
    for (const { name, key, value } of entries) {
      if (value.type !== 'scalar') continue;
      const firstLine = /^(?!#|---)\S.*/m.exec(value.text)?.[0] ?? '';
      if (MANIFEST.test(name) || /^(?:apiVersion:|kind:|\{)/.test(firstLine)) {
        const context = { ...this.context, isInConfigMap: true };
        yield* new SourceCheck(embeddedSource(this.source, value), context).outcomes();
      } else
        yield* [
          this.#notice(
            'note',
            key.start,
            `${quote(name)} is no manifest, so the Stage in it was not checked`,
          ),
          SKIPPED,
        ];
    }
  }

  #located(verdict: Verdict, object: FileObject, { kind }: Kind): Outcome[] {
    return reportedFindings(verdict, { ...object.identity, kind }, (finding) => object.locate(finding));
  }

  #report({ finding: found, offset }: DocumentFinding): Outcome[] {
    // A ConfigMap may carry a template as text.
    const finding = this.context.isInConfigMap && found.rule === helmTemplate ? softened(found) : found;
    const level = new Verdict(this.context.policy).levelOf(finding);
    if (level === 'off') return found.softened ? [] : [SKIPPED];
    const location = this.source.locationOf(offset);
    return [{ type: 'finding', level: level === 'deny' ? 'error' : 'warning', finding, location }];
  }

  #notice(type: 'failure' | 'note', offset: number, message: string): Outcome {
    return { type, message: `${placeOf(this.source.locationOf(offset))}: ${message}` };
  }
}

/** One mistake gives one finding, and the rules for a template name Helm's objects too. */
function hasFindingAt({ refusals, warnings }: Verdict, { path, place }: Finding): boolean {
  return [...refusals.kept, ...warnings.kept].some(
    (other) => other.path.pointer() === path.pointer() && other.place?.line === place?.line,
  );
}
