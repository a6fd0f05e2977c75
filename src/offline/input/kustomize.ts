// Which files are patches of a kustomization, and so hold only parts of objects.
import fs from 'node:fs';
import path from 'node:path';
import { valueAt } from '../../kubernetes/schema/value.ts';
import { documentsOf } from '../../languages/yaml/documents.ts';
import { toJson } from '../../languages/yaml/tree.ts';
import { readFile } from './files.ts';
import { SourceFile } from './source.ts';

const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/**
 * Maps the real path of each patch to the relative path of its kustomization. It looks in the folders of `files`
 * and in those above, since a commit hook names only the files that changed.
 */
export async function findPatches(files: readonly string[]): Promise<Map<string, string>> {
  const folders = new Set<string>();
  for (const file of files) {
    for (let folder = path.dirname(file); !folders.has(folder); folder = path.dirname(folder))
      folders.add(folder);
  }
  const patches = new Map<string, string>();
  for (const folder of folders) {
    const [file] = filesIn(folder, KUSTOMIZATIONS);
    if (file === undefined) continue;
    for (const patch of await patchesOf(file, folder))
      patches.set(patch, path.relative(path.dirname(patch), file));
  }
  return patches;
}

async function patchesOf(file: string, folder: string): Promise<string[]> {
  const [kustomization] = await valuesIn(file);
  const listed = itemsAt(kustomization, 'patches', 'patchesStrategicMerge', 'patchesJson6902');
  const names = listed.map((patch) => valueAt(patch, 'path') ?? patch);
  for (const entry of itemsAt(kustomization, 'transformers')) {
    // A transformer is in a file, or written out in place.
    const [transformers] = filesIn(folder, [entry]);
    for (const transformer of transformers ? await valuesIn(transformers) : valuesOf(String(entry))) {
      if (String(valueAt(transformer, 'kind')).startsWith('Patch'))
        names.push(...itemsAt(transformer, 'path', 'paths'));
    }
  }
  return filesIn(folder, names);
}

function itemsAt(object: unknown, ...fields: string[]): unknown[] {
  return fields.flatMap((field) => valueAt(object, field) ?? []);
}

/** The real paths of those `names` that are files. */
function filesIn(folder: string, names: readonly unknown[]): string[] {
  return names
    .flatMap((name) => (typeof name === 'string' ? path.resolve(folder, name) : []))
    .filter((file) => fs.existsSync(file) && fs.statSync(file).isFile())
    .map((file) => fs.realpathSync.native(file));
}

/** Nothing for what cannot be read: if it is among the files to check, that is reported there. */
async function valuesIn(name: string): Promise<unknown[]> {
  const file = await readFile(name);
  return file instanceof SourceFile ? valuesOf(file.text) : [];
}

function valuesOf(text: string): unknown[] {
  const values = Array.from(documentsOf(text), ({ content }) => (content.ok ? toJson(content.tree) : null));
  return values.filter((value) => value !== null);
}
