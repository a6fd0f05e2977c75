// Judges one text: the webhook's verdict on each object, and the mistakes that only a file can have.
import { Verdict } from '../../admission/verdict.ts';
import { asPossible, type Finding } from '../../core/finding.ts';
import { quote } from '../../core/wording.ts';
import { noSuchAction } from '../../kinds/execution-hook/cluster.ts';
import type { Kind } from '../../kinds/kind.ts';
import type { ApiResource } from '../../kubernetes/schema/resource.ts';
import { compareSet, type StageSet } from '../comparing.ts';
import { FileObject, kindOf } from '../input/objects.ts';
import type { Location, Source } from '../input/source.ts';
import type { Judge, JudgeOptions } from '../judging.ts';
import { checked, type Notice, noticeAt, type Outcome, reportedFindings } from '../outcome.ts';
import { isStageTest, showsStageTest, StageTest } from '../stage-test/form.ts';
import { STAGE_TEST } from '../stage-test/schema.ts';
import { type ActionNames, checkActionName } from './action-names.ts';
import { contentsOf, type DocumentFinding } from './documents.ts';
import { findHelm } from './helm.ts';
import { type ConfigMapEntry, entriesWithStages, KwokConfig } from './kwok-config.ts';
import { checkNearMiss, meantKindOf } from './near-miss.ts';
import { checkName, checkRepeatedKeys, checkUnknownFields } from './object-checks.ts';
import { helmTemplate, repeatedKey, unknownField } from './rules.ts';
import { showsOurKind } from './signs.ts';

export interface SourceContext extends JudgeOptions {
  readonly judge: Judge;
  /** Called with every object, of any kind, but not with patches. */
  readonly visit?: (object: FileObject) => void;
  readonly crds: () => Promise<readonly ApiResource[]>;
  readonly actionNames: () => Promise<ActionNames>;
  /** Whether the file was found in a folder, and not named. */
  readonly isFound?: boolean | undefined;
  /** The kustomization that lists the file as a patch. */
  readonly patchOf?: string | undefined;
  readonly isInConfigMap?: boolean;
  /** False where the caller takes several files as one set. */
  readonly comparesStages?: boolean;
}

const SKIPPED: Outcome = { type: 'skipped' };

export class SourceCheck {
  private readonly config: KwokConfig | undefined;
  private readonly names = new Map<string, number>();
  /** Those that the webhook would admit. */
  private readonly stages: StageSet = new Map();
  /** Whether the text shows a kind of ours. It is worked out at the first document that cannot be read. */
  private isOurs: boolean | undefined;

  constructor(
    private readonly source: Source,
    private readonly context: SourceContext,
  ) {
    this.config = KwokConfig.of(source, context.isInConfigMap ?? false, context.policy.kwokVersion);
  }

  async *outcomes(): AsyncIterable<Outcome> {
    for (const one of contentsOf(this.source)) {
      if (one instanceof FileObject) yield* this.object(one);
      else yield* this.unread(one);
    }
    if (this.stages.size === 0 || this.context.comparesStages === false) return;
    const { policy, judge, crds } = this.context;
    const deployed = this.config ? [] : await judge.deployedStages();
    yield* await compareSet(this.stages, { policy, judge, crds: await crds(), deployed });
  }

  /** Other people's templates and broken files are not ours to report. */
  private *unread(one: DocumentFinding | Notice): Iterable<Outcome> {
    const isFirst = this.isOurs === undefined;
    const { text } = this.source;
    this.isOurs ??= this.context.isInConfigMap === true || showsOurKind(text) || showsStageTest(text);
    if (this.isOurs) {
      yield* one.type === 'document' ? this.document(one) : [one];
      return;
    }
    const note = 'it could not be parsed and shows no kind that stagedoor checks, so it is skipped';
    if (isFirst && !this.context.isFound)
      yield noticeAt(one.type === 'document' ? one.location : this.source.locationOf(0), 'note', note);
    // The object before an unread rest is counted by itself.
    if (one.type !== 'document' || one.finding.certainty === 'certain') yield SKIPPED;
  }

  private document({ finding: found, location }: DocumentFinding): Outcome[] {
    // A ConfigMap may carry a template as text.
    const finding = this.context.isInConfigMap && found.rule === helmTemplate ? asPossible(found) : found;
    const level = new Verdict(this.context.policy).levelOf(finding);
    if (level === 'off') return found.certainty === 'possible' ? [] : [SKIPPED];
    return [{ type: 'finding', level: level === 'deny' ? 'error' : 'warning', finding, location }];
  }

  private async *object(object: FileObject): AsyncIterable<Outcome> {
    const { patchOf, visit, isInConfigMap } = this.context;
    const kind = kindOf(object);
    const entries = isInConfigMap ? [] : entriesWithStages(object);
    if (patchOf === undefined) visit?.(object);
    // Even a patch replaces an entry of a ConfigMap whole.
    if (entries.length > 0) for (const entry of entries) yield* this.configMapEntry(object, entry);
    else if (isStageTest(object)) yield* this.stageTest(object);
    else if (patchOf === undefined) yield* kind ? await this.judge(object, kind) : this.nearMiss(object);
    else {
      const note = `skipped, since ${patchOf} lists it as a patch; run "kustomize build | stagedoor check -"`;
      if (kind) yield noticeAt(object.location, 'note', note);
      yield SKIPPED;
    }
  }

  private configMapEntry(
    configMap: FileObject,
    { key, value, isManifest }: ConfigMapEntry,
  ): AsyncIterable<Outcome> | Outcome[] {
    const { source, context } = this;
    if (isManifest)
      return new SourceCheck(configMap.embedded(['data', String(key.value)], value), {
        ...context,
        isInConfigMap: true,
      }).outcomes();
    const note = `${quote(key.text)} is no manifest, so the Stage in it was not checked`;
    return [noticeAt(source.locationOf(key.start), 'note', note), SKIPPED];
  }

  private async judge(object: FileObject, kind: Kind): Promise<Outcome[]> {
    const { cluster, judge, crds, actionNames } = this.context;
    const { escaped, actions } = findHelm(object.node);
    const unknown = [...checkUnknownFields(object.value, kind.fields)];
    const misread = misreadFields(escaped, unknown);
    const slip = kind.kind === 'ExecutionHook' ? checkActionName(object, await actionNames()) : undefined;
    const verdict = await judge.verdict({
      kind,
      object: object.value,
      crds: kind.kind === 'Stage' ? await crds() : [],
      amend: (finding) => {
        if (slip && finding.rule === noSuchAction) return slip;
        return misread.size > 0 && misread.has(fieldOf(finding)) ? undefined : asCreated(finding, kind);
      },
    });
    // Where the cluster was asked for the action, its answer decides.
    if (slip && !(cluster && object.identity.namespace)) verdict.add(slip);
    const judged = [...verdict.refusals.kept, ...verdict.warnings.kept];
    verdict.addAll(escaped);
    // The rules for a template name Helm's objects too, and one mistake gives one finding.
    const [action] = actions;
    if (action && !judged.some((finding) => lineOf(finding) === lineOf(action))) verdict.add(action);
    verdict.addAll(unknown);
    verdict.addAll(checkRepeatedKeys(object.node, kind.fields));
    // KWOK ignores the names in a config file.
    if (this.config) verdict.addAll(this.config.check(object));
    else if (!actions.map(fieldOf).includes('/metadata/name'))
      verdict.addAll(checkName(object, kind, this.names));
    if (kind.kind === 'Stage' && verdict.refusals.total + misread.size + actions.length === 0)
      this.stages.set(object.value, object);
    return [...located(verdict, object, kind), escaped.length > 0 ? SKIPPED : checked(verdict)];
  }

  private stageTest(object: FileObject): Outcome[] {
    const verdict = new Verdict(this.context.policy);
    const locations = new Map(
      new StageTest(object).mistakes.map(({ finding, location }) => [finding, location]),
    );
    verdict.addAll(locations.keys());
    const locate = (finding: Finding): Location => locations.get(finding) ?? object.location;
    return [
      ...reportedFindings(verdict, { ...object.identity, kind: STAGE_TEST.kind }, locate),
      checked(verdict),
    ];
  }

  /** The rules of a kind may not hold for another version of it, so they do not run. */
  private nearMiss(object: FileObject): Outcome[] {
    const kind = meantKindOf(object);
    if (!kind) return [SKIPPED];
    const verdict = new Verdict(this.context.policy, { kind, object: object.value });
    const levels = checkNearMiss(object, kind).map((finding) => verdict.add(finding));
    if (levels.every((level) => level === 'off')) return [SKIPPED];
    verdict.addAll(checkRepeatedKeys(object.node, kind.fields));
    return [...located(verdict, object, kind), checked(verdict)];
  }
}

/** The rules misread an escaped template, and a resourceRef that has apiVersion for apiGroup. */
function misreadFields(escaped: readonly Finding[], unknown: readonly Finding[]): Set<string> {
  const fields = new Set(escaped.map(fieldOf));
  if (unknown.map(fieldOf).includes('/spec/resourceRef/apiVersion')) fields.add('/spec/resourceRef');
  return fields;
}

/** A create drops the status of a custom resource. A Node, in the core group, keeps its own. */
function asCreated(finding: Finding, { group }: Kind): Finding {
  const isDropped = group !== '' && finding.path.top() === 'status';
  return isDropped
    ? asPossible(finding.withNote('admitted, as applying a file does not write its status'))
    : finding;
}

function located(verdict: Verdict, object: FileObject, { kind }: Kind): Outcome[] {
  return reportedFindings(verdict, { ...object.identity, kind }, (finding) =>
    object.locate(finding, finding.rule === unknownField || finding.rule === repeatedKey),
  );
}

function fieldOf({ path }: Finding): string {
  return path.pointer();
}

function lineOf(finding: Finding): string {
  return `${fieldOf(finding)}:${finding.position?.line}`;
}
