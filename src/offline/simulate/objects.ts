// The objects that `simulate` and `test` play on, as files give them.
import { stage as stageKind } from '../../kinds/stage/index.ts';
import { type JsonObject, recordAt } from '../../kubernetes/json.ts';
import { readCrd } from '../../kubernetes/schema/from-crd.ts';
import type { ApiResource } from '../../kubernetes/schema/resource.ts';
import { toExactJson } from '../../languages/yaml/tree.ts';
import type { Result } from '../../simulator/simulation.ts';
import { contentsOf } from '../check/documents.ts';
import { inputsAt } from '../input/files.ts';
import { CRD, FileObject, kindOf } from '../input/objects.ts';
import { SourceFile } from '../input/source.ts';
import { type Notice, noticeAt } from '../outcome.ts';
import { isStageTest } from '../stage-test/form.ts';

const MAX_DROPPED = 10;

export interface ObjectFile {
  readonly objects: JsonObject[];
  readonly crds: ApiResource[];
  readonly notices: Notice[];
}

/** The objects to play on. Stages and tests among them are left out. */
export async function readObjectFile(path: string): Promise<ObjectFile> {
  const file: ObjectFile = { objects: [], crds: [], notices: [] };
  const { objects, crds, notices } = file;
  for await (const found of objectsAt([path])) {
    if (!(found instanceof FileObject)) notices.push(found);
    else if (found.kind === CRD) crds.push(...readCrd(found.value));
    else if (!found.kind || !found.apiVersion)
      notices.push(noticeAt(found.location, 'failure', 'an object needs apiVersion and kind'));
    else if (kindOf(found) !== stageKind && !isStageTest(found))
      objects.push(withType(found, recordAt(toExactJson(found.node))));
  }
  if (objects.length === 0 && notices.every(({ type }) => type === 'note'))
    notices.push({ type: 'failure', message: `found no object in ${path}` });
  return file;
}

/** The objects in the files, unjudged. A document that cannot be read is a failure. */
export async function* objectsAt(paths: readonly string[]): AsyncIterable<FileObject | Notice> {
  for (const input of inputsAt(paths)) {
    const file = await input.read();
    for (const one of file instanceof SourceFile ? contentsOf(file) : [file]) {
      if (one instanceof FileObject || one.type !== 'document') yield one;
      else {
        const { certainty, message } = one.finding;
        yield noticeAt(one.location, certainty === 'possible' ? 'note' : 'failure', message);
      }
    }
  }
}

/** An item of a list may leave its type to the list. */
export function withType({ apiVersion, kind, value }: FileObject, fields: JsonObject = value): JsonObject {
  return { apiVersion, kind, ...fields };
}

/** Tells of the first fields of the given object that its kind does not have. */
export function describeDropped({ dropped }: Result): string[] {
  return dropped
    .slice(0, MAX_DROPPED)
    .map(({ path, reason }) => `${path.toString()} is left out: ${reason()}`);
}
