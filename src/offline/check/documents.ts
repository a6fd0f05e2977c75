// From a text to its documents, and to findings about those that kubectl cannot read as they were meant.
import { asPossible, type Finding } from '../../core/finding.ts';
import { Path } from '../../core/path.ts';
import type { Problem } from '../../languages/problem.ts';
import { LimitProblem } from '../../languages/yaml/builder.ts';
import { findOddSpace, otherFormatOf, withPlainSpaces } from '../../languages/yaml/causes.ts';
import { documentsOf, type YamlDocument } from '../../languages/yaml/documents.ts';
import { entryOf, isEmpty, type YamlNode } from '../../languages/yaml/tree.ts';
import { type FileObject, kindOf, objectsIn } from '../input/objects.ts';
import type { Location, Source } from '../input/source.ts';
import { type Notice, noticeAt } from '../outcome.ts';
import { isStageTest } from '../stage-test/form.ts';
import { findHelmAction, UNRENDERED } from './helm.ts';
import { helmTemplate, syntax } from './rules.ts';

/** A finding about a whole document. Unless it is only possible, the document's objects are not read. */
export interface DocumentFinding {
  readonly type: 'document';
  readonly finding: Finding;
  readonly location: Location;
}

const BARE_LIST =
  'kubectl takes no bare list; put "---" between the objects, or make them the items of a List';

export function* contentsOf(source: Source): Iterable<FileObject | DocumentFinding | Notice> {
  const report = ({ span, message }: Problem, rule = syntax): DocumentFinding => ({
    type: 'document',
    finding: rule.at(Path.root, message),
    location: source.locationOf(span.start, span.end),
  });
  const notYaml = (): DocumentFinding | undefined => {
    const span = findHelmAction(source.text);
    if (span) return report({ span, message: UNRENDERED }, helmTemplate);
    const problem = otherFormatOf(source.text);
    return problem && report(problem);
  };

  let broken = 0;
  let instead: DocumentFinding | undefined;
  for (const document of documentsOf(source.text)) {
    const { content, unread } = document;
    const problem = content.ok ? misreading(source, document, content.tree) : content.problem;
    if (problem instanceof LimitProblem) {
      yield noticeAt(source.locationOf(problem.span.start), 'failure', problem.message);
    } else if (problem) {
      if (broken++ === 0 && (instead = notYaml())) yield instead;
      // Whatever else a parser says of a file that is not YAML is noise.
      if (!instead) yield report(problem);
    } else if (content.ok) {
      const warning = unread && report(unread);
      if (warning) yield { ...warning, finding: asPossible(warning.finding) };
      if (!isEmpty(content.tree)) yield* objectsIn(source, content.tree);
    }
  }
}

/** Why a document that is YAML does not give the objects that it shows. */
function misreading(
  source: Source,
  { start, end, unread }: YamlDocument,
  root: YamlNode,
): Problem | undefined {
  const holdsOurs = (node: YamlNode): boolean =>
    [...objectsIn(source, node)].some((object) => kindOf(object) ?? isStageTest(object));
  if (root.type === 'list' && root.items.some(holdsOurs)) return { span: root, message: BARE_LIST };
  const meant = withPlainSpaces(source.text.slice(start, end));
  const oddSpace = meant && holdsOurs(meant) ? findOddSpace(root, source.text) : undefined;
  // kubectl applies what it has read by then, if that is an object.
  return oddSpace ?? (entryOf(root, 'apiVersion') && entryOf(root, 'kind') ? undefined : unread);
}
