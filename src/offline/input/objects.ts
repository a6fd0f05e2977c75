// Which objects a document holds, and where their fields are written.
import type { Identity } from '../../admission/write.ts';
import type { Finding } from '../../core/finding.ts';
import { isRecord } from '../../core/record.ts';
import { covering, type Span } from '../../core/span.ts';
import { kinds } from '../../kinds/index.ts';
import type { Kind } from '../../kinds/kind.ts';
import { apiVersionOf } from '../../kubernetes/schema/resource.ts';
import { documentsOf } from '../../languages/yaml/documents.ts';
import { spanInScalar } from '../../languages/yaml/offsets.ts';
import { entryOf, nodeAt, toJson, type YamlNode, type YamlScalar } from '../../languages/yaml/tree.ts';
import type { Place } from '../fix/place.ts';
import { rewriteOf, rewriteText } from '../fix/rewrite.ts';
import { identityOf } from '../outcome.ts';
import type { FileRewrite, Location, Source } from './source.ts';

export const CRD = 'CustomResourceDefinition';

/** An object of any kind, and where it was written. */
export class FileObject {
  readonly apiVersion: string | undefined;
  readonly kind: string | undefined;
  private converted: Record<string, unknown> | undefined;

  /** Items that name no type take it from their list, such as a `StageList`. */
  constructor(
    readonly source: Source,
    readonly node: YamlNode,
    list?: FileObject,
  ) {
    this.apiVersion = this.textAt('apiVersion');
    this.kind = this.textAt('kind');
    if (!list || this.apiVersion !== undefined || this.kind !== undefined) return;
    this.apiVersion = list.apiVersion;
    this.kind = list.kind?.replace(/List$/, '');
  }

  /** As kubectl would send it. Empty for a document that is no map. */
  get value(): Record<string, unknown> {
    const value = this.converted ?? toJson(this.node);
    return (this.converted = isRecord(value) ? value : {});
  }

  get identity(): Identity {
    return identityOf(this.value, this.kind ?? '');
  }

  get location(): Location {
    return this.source.locationOf(this.node.start);
  }

  /** The string at `fields`, unless it is empty. */
  textAt(...fields: string[]): string | undefined {
    const { node, found } = nodeAt(this.node, fields);
    return (found && node.type === 'scalar' && typeof node.value === 'string' && node.value) || undefined;
  }

  /** Points at a scalar value, and otherwise at its key. For an absent field, that is the nearest key above. */
  locate(finding: Finding, isAboutKey = false): Location {
    const { start, end } = this.spanOf(finding, isAboutKey);
    const fix = (): FileRewrite | undefined => {
      const rewrite = rewriteOf(this.place, finding.path, finding.fix);
      return rewrite && this.source.inFile(rewrite);
    };
    return { ...this.source.locationOf(start, end), fix };
  }

  /** The text of `scalar`, which is the field at `path`. Its locations and fixes are those of the file around it. */
  embedded(path: readonly string[], scalar: YamlScalar): Source {
    const { source, place } = this;
    const outer = (span: Span): Span => spanInScalar(scalar, span, source.text);
    return {
      text: scalar.text,
      locationOf(start, end = start) {
        const span = outer({ start, end });
        return source.locationOf(span.start, span.end);
      },
      inFile({ replacements, scope }) {
        const rewrite = rewriteText(place, path, replacements);
        return rewrite && source.inFile({ ...rewrite, scope: covering([rewrite.scope, outer(scope)]) });
      },
    };
  }

  private get place(): Place {
    return { text: this.source.text, node: this.node };
  }

  private spanOf({ path, span }: Finding, isAboutKey: boolean): Span {
    const { node, key, found } = nodeAt(this.node, path.segments());
    if (!found || isAboutKey || node.type !== 'scalar' || node.start === node.end) return key ?? node;
    return span ? spanInScalar(node, span, this.source.text) : node;
  }
}

/** To kubectl, whatever has `items` is a list. */
export function* objectsIn(source: Source, node: YamlNode, list?: FileObject): Iterable<FileObject> {
  const object = new FileObject(source, node, list);
  const items = entryOf(node, 'items')?.value;
  if (items?.type !== 'list' || kindOf(object)) yield object;
  else for (const item of items.items) yield* objectsIn(source, item, object);
}

/** The objects of the readable documents that have `word` in them. The others are not even parsed. */
export function* objectsMentioning(source: Source, word: string): Iterable<FileObject> {
  if (!source.text.includes(word)) return;
  for (const { content } of documentsOf(source.text, word))
    if (content.ok) yield* objectsIn(source, content.tree);
}

export function kindOf(object: FileObject): Kind | undefined {
  return kinds.find((kind) => kind.kind === object.kind && apiVersionOf(kind) === object.apiVersion);
}
