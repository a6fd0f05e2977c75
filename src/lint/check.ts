// Judges files: the webhook's verdict on each object, and the faults that only a file can have.
import { type Policy, severityOf } from '../admission/policy.ts';
import { Verdict } from '../admission/verdict.ts';
import { type Finding, softened } from '../findings/finding.ts';
import { Path } from '../findings/path.ts';
import { SyntaxProblem } from '../languages/problem.ts';
import { isRecord } from '../schema/value.ts';
import { printable } from '../text/printable.ts';
import { findHelmAction, repeatedKeys, unknownFields } from './file-faults.ts';
import { filesAt } from './files.ts';
import { LimitProblem } from './limits.ts';
import { kindOf, nearMissOf, objectsIn, type Written } from './objects.ts';
import { checked, identityOf, type Judge, type Outcome, remarksOf } from './outcome.ts';
import { helmTemplate, syntax } from './rules.ts';
import { SourceFile } from './source-file.ts';
import { documentsOf } from './yaml/documents.ts';
import { locate } from './yaml/locate.ts';
import { itemsOf, type Tree } from './yaml/tree.ts';

const UNRENDERED = 'this is an unrendered Helm template; run "helm template CHART | stagedoor check -"';
const BARE_LIST =
  'kubectl takes no bare list; put "---" between the objects, or make them the items of a List';

export async function* checkPaths(paths: string[], policy: Policy, judge: Judge): AsyncIterable<Outcome> {
  for await (const file of filesAt(paths)) {
    if (file instanceof SourceFile) yield* new FileCheck(file, policy, judge).outcomes();
    else yield file;
  }
}

export class FileCheck {
  constructor(
    private readonly file: SourceFile,
    private readonly policy: Policy,
    private readonly judge: Judge,
  ) {}

  async *outcomes(): AsyncIterable<Outcome> {
    const helm = findHelmAction(this.file.text);
    let isHelmReported = false;
    for (const { content, start, end } of documentsOf(this.file.text)) {
      if (content instanceof LimitProblem) {
        yield this.#failure(content);
      } else if (!(content instanceof SyntaxProblem)) {
        if (helm !== undefined) yield* this.#helmInside(content, start, end);
        if (content.value !== null) yield* this.#document(content);
      } else if (helm === undefined) {
        yield* this.#fault(syntax.at(Path.root, content.message), content.offset);
      } else if (!isHelmReported) {
        // Whatever else a parser says of a template is noise.
        isHelmReported = true;
        yield* this.#fault(helmTemplate.at(Path.root, UNRENDERED), helm);
      }
    }
  }

  /** A template may happen to be YAML. That is only a warning, since an object may carry one as text. */
  *#helmInside(tree: Tree, start: number, end: number): Iterable<Outcome> {
    const offset = findHelmAction(this.file.text.slice(start, end));
    if (offset === undefined || !holdsOurs(tree)) return;
    yield* this.#fault(softened(helmTemplate.at(Path.root, UNRENDERED)), start + offset);
  }

  async *#document(tree: Tree): AsyncIterable<Outcome> {
    if (Array.isArray(tree.value) && itemsOf(tree).some(holdsOurs)) {
      yield* this.#fault(syntax.at(Path.root, BARE_LIST), tree.node?.range[0] ?? 0);
    } else for (const written of objectsIn(tree)) yield* await this.#object(written);
  }

  async #object(written: Written): Promise<Outcome[]> {
    const { tree } = written;
    const exact = kindOf(written);
    const miss = exact ? undefined : nearMissOf(written);
    const kind = exact ?? miss?.kind;
    if (!kind || !isRecord(tree.value)) return [{ is: 'skipped' }];

    // The rules of a kind may not hold for another version of it.
    const verdict = exact ? await this.judge({ kind, object: tree.value }) : new Verdict();
    if (miss && this.#add(miss.findings, verdict) === 0) return [{ is: 'skipped' }];
    if (exact) this.#add(unknownFields(tree.value, kind.fields), verdict);
    this.#add(repeatedKeys(tree, kind.fields), verdict);

    const findings = remarksOf(verdict, identityOf(tree.value, kind.kind))
      .map((remark) => {
        // An unknown or repeated field is at fault in its name.
        const at = remark.finding.rule.needs === 'file' && !miss ? 'key' : 'value';
        return { remark, offset: locate(tree, remark.finding, this.file.text, at) };
      })
      .sort((a, b) => a.offset - b.offset)
      .map(({ remark, offset }): Outcome => ({
        is: 'finding',
        remark: { ...remark, location: this.file.locationOf(offset) },
      }));
    return [...findings, checked(verdict)];
  }

  /** Gives how many of them the policy has not turned off. */
  #add(findings: Iterable<Finding>, verdict: Verdict): number {
    let count = 0;
    for (const finding of findings) {
      const severity = severityOf(finding, this.policy);
      if (severity === 'off') continue;
      (severity === 'deny' ? verdict.refusals : verdict.warnings).add(finding);
      count++;
    }
    return count;
  }

  /** A fault of a whole document. */
  *#fault(finding: Finding, offset: number): Iterable<Outcome> {
    const severity = severityOf(finding, this.policy);
    const level = severity === 'deny' ? 'error' : 'warning';
    if (severity !== 'off')
      yield { is: 'finding', remark: { level, finding, location: this.file.locationOf(offset) } };
    else if (!finding.softened) yield { is: 'skipped' };
  }

  #failure({ offset, message }: LimitProblem): Outcome {
    const { file, line, column } = this.file.locationOf(offset);
    return { is: 'failure', message: `${printable(file, 1000)}:${line}:${column}: ${message}` };
  }
}

function holdsOurs(tree: Tree): boolean {
  return [...objectsIn(tree)].some(kindOf);
}
