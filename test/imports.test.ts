import fs from 'node:fs';
import path from 'node:path';
import { build, type Metafile } from 'esbuild';
import { expect, test } from 'vitest';

const ROOT = path.join(import.meta.dirname, '..');

/** Each circle is the files in the order that they import each other, with the first again at the end. */
function circlesIn(inputs: Metafile['inputs']): string[][] {
  const circles: string[][] = [];
  const visited = new Set<string>();
  function visit(file: string, importers: string[]): void {
    if (importers.includes(file)) circles.push([...importers.slice(importers.indexOf(file)), file]);
    if (visited.has(file)) return;
    visited.add(file);
    for (const imported of inputs[file]?.imports ?? []) visit(imported.path, [...importers, file]);
  }
  for (const file of Object.keys(inputs)) visit(file, []);
  return circles;
}

// esbuild drops `import type`, so its graph has just the imports that run.
test('no files of src import each other in a circle', async () => {
  const files = fs
    .readdirSync(`${ROOT}/src`, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'));
  const { metafile } = await build({
    stdin: {
      contents: files.map((file) => `import ${JSON.stringify(`./src/${file}`)};`).join(''),
      resolveDir: ROOT,
    },
    absWorkingDir: ROOT,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    metafile: true,
    write: false,
  });
  expect(circlesIn(metafile.inputs)).toEqual([]);
});
