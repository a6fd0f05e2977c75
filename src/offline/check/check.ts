// `check`: from the bytes of files to findings.
import { hookAction } from '../../kinds/hook-action/index.ts';
import { readCrd } from '../../kubernetes/schema/from-crd.ts';
import type { ApiResource } from '../../kubernetes/schema/resource.ts';
import { type CheckFile, type Destination, fixFile } from '../fix/fix.ts';
import type { Input } from '../input/files.ts';
import { findPatches } from '../input/kustomize.ts';
import { CRD, FileObject, objectsMentioning } from '../input/objects.ts';
import { SourceFile } from '../input/source.ts';
import { Judge, type JudgeOptions } from '../judging.ts';
import type { Outcome } from '../outcome.ts';
import { actionNamesOf } from './action-names.ts';
import { SourceCheck, type SourceContext } from './source-check.ts';

type CheckOptions = JudgeOptions &
  Pick<SourceContext, 'visit' | 'comparesStages'> & {
    /** With this, each file is fixed first, and the outcomes are those that are left. */
    readonly fixTo?: Destination | undefined;
  };

export async function* check(inputs: readonly Input[], options: CheckOptions): AsyncIterable<Outcome> {
  const judge = new Judge(options);
  const patches = await findPatches(inputs.flatMap(({ realPath }) => realPath ?? []));
  const whole = inputs.filter(({ realPath = '' }) => !patches.has(realPath));
  const crds = once(() => crdsAmong(whole));
  const actionNames = once(() => actionNamesOf(objectsAmong(whole, hookAction.kind)));
  for (const input of inputs) {
    const file = await input.read();
    const patchOf = patches.get(input.realPath ?? '');
    const checkFile: CheckFile = (source) =>
      new SourceCheck(source, {
        ...options,
        judge,
        crds,
        actionNames,
        patchOf,
        isFound: input.isFound,
      }).outcomes();
    if (!(file instanceof SourceFile)) yield file;
    else yield* options.fixTo ? fixFile(file, input, checkFile, options.fixTo) : checkFile(file);
  }
  yield* judge.notices();
}

function once<Result extends object>(work: () => Result): () => Result {
  let result: Result | undefined;
  return () => (result ??= work());
}

async function crdsAmong(inputs: readonly Input[]): Promise<ApiResource[]> {
  const resources: ApiResource[] = [];
  for await (const { value } of objectsAmong(inputs, CRD)) resources.push(...readCrd(value));
  return resources;
}

/** Reads ahead, since a CRD may come after its Stages, and a HookAction after its hooks. */
async function* objectsAmong(inputs: readonly Input[], kind: string): AsyncIterable<FileObject> {
  for (const input of inputs) {
    const file = await input.read();
    if (!(file instanceof SourceFile)) continue;
    for (const object of objectsMentioning(file, kind)) if (object.kind === kind) yield object;
  }
}
