// Whether a text that cannot be parsed was meant to hold an object of ours. If not, it is somebody else's business.
import { nearest } from '../../core/nearest.ts';
import { kinds } from '../../kinds/index.ts';
import type { Kind } from '../../kinds/kind.ts';
import { apiVersionOf } from '../../kubernetes/schema/resource.ts';
import { isNear } from './near-miss.ts';

// Loose, since the mistake may be in these very lines, and they may stand in JSON or inside a string.
const KIND = /kind[^\w{]{1,8}(\w+)/gi;
const API_VERSION = /apiVersion[^\w{]{1,8}([\w./-]+)/gi;
const OWN_KIND = /^kind: *["']?(\w+)/m;
const COMMENT_LINE = /^[ \t]*#.*/gm;

export function showsOurKind(text: string): boolean {
  // UTF-16 with no byte order mark has a NUL beside each letter.
  const documents = text.replaceAll('\0', '').replace(COMMENT_LINE, '').split('\n---');
  return documents.some((document) =>
    kinds.some((kind) => (kind.group === '' ? showsNode(document) : showsCustomKind(document, kind))),
  );
}

function showsCustomKind(document: string, ours: Kind): boolean {
  const names = valuesOf(KIND, document).map((name) => name.replace(/List$/, ''));
  const apiVersions = valuesOf(API_VERSION, document);
  if (apiVersions.length === 0) return names.includes(ours.kind);
  // Its kind may be missing, or be left to a template.
  if (apiVersions.includes(apiVersionOf(ours)) && !OWN_KIND.test(document)) return true;
  return names.some((name) => nearest(name, [ours.kind])) && apiVersions.some((one) => isNear(one, ours));
}

/** Fake Nodes are often made from a template, in which only a config source would be ours to judge. */
function showsNode(document: string): boolean {
  if (!valuesOf(KIND, document).includes('Node') || !document.includes('apiVersion')) return false;
  if (/configSource|kubeletConfigKey/.test(document)) return true;
  return !document.includes('{{') && (OWN_KIND.exec(document)?.[1] ?? 'Node') === 'Node';
}

function valuesOf(field: RegExp, document: string): string[] {
  return Array.from(document.matchAll(field), ([, value = '']) => value);
}
