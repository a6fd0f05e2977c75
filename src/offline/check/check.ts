// `check`: from the bytes of files to findings.
import { readCrd } from '../../kubernetes/schema/from-crd.ts';
import type { ApiResource } from '../../kubernetes/schema/resource.ts';
import { type CheckFile, type Destination, fixFile } from '../fix/fix.ts';
import { type Input, inputsAt } from '../input/files.ts';
import { findPatches } from '../input/kustomize.ts';
import { CRD, FileObject, objectsMentioning } from '../input/objects.ts';
import { SourceFile } from '../input/source.ts';
import { Judge, type JudgeOptions } from '../judging.ts';
import { type Notice, noticeAt, type Outcome } from '../outcome.ts';
import { contentsOf } from './documents.ts';
import { SourceCheck, type SourceContext } from './source-check.ts';

type CheckOptions = JudgeOptions &
  Pick<SourceContext, 'visit' | 'comparesStages'> & {
    /** With this, each file is fixed first, and the outcomes are those that are left. */
    readonly fixTo?: Destination | undefined;
  };

export async function* check(inputs: readonly Input[], options: CheckOptions): AsyncIterable<Outcome> {
  const judge = new Judge(options);
  const patches = await findPatches(inputs.flatMap(({ realPath }) => realPath ?? []));
  let found: Promise<ApiResource[]> | undefined;
  const crds = (): Promise<ApiResource[]> =>
    (found ??= crdsAmong(inputs.filter(({ realPath = '' }) => !patches.has(realPath))));
  for (const input of inputs) {
    const file = await input.read();
    const patchOf = patches.get(input.realPath ?? '');
    const checkFile: CheckFile = (source) =>
      new SourceCheck(source, { ...options, judge, crds, patchOf }).outcomes();
    if (!(file instanceof SourceFile)) yield file;
    else yield* options.fixTo ? fixFile(file, input, checkFile, options.fixTo) : checkFile(file);
  }
  yield* judge.notices();
}

/** A CRD may come after the Stages for its kind, so this reads ahead. */
async function crdsAmong(inputs: readonly Input[]): Promise<ApiResource[]> {
  const resources: ApiResource[] = [];
  for (const input of inputs) {
    const file = await input.read();
    if (!(file instanceof SourceFile)) continue;
    for (const object of objectsMentioning(file, CRD))
      if (object.kind === CRD) resources.push(...readCrd(object.value));
  }
  return resources;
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
