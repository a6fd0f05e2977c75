// The webhook never runs a user's code, so it must not even load what could.
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { ROOT } from '../support/stagedoor.ts';

const EVALUATOR = /^src\/(languages\/\w+\/evaluate\/|kwok\/runtime\/|simulator\/(?!(compare\/)?rules\.ts))/;

/** It loads rfc6902. The checker asks only the parts of storage that apply no patch. */
const STORAGE_ENGINE = /^src\/kubernetes\/storage\/json-patch\.ts/;

/** Of all that a file imports, at once or later. */
async function evaluatorsUnder(entry: string): Promise<string[]> {
  const options = {
    bundle: true,
    write: false,
    metafile: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  } as const;
  const { metafile } = await build({ ...options, entryPoints: [entry], absWorkingDir: ROOT });
  return Object.keys(metafile.inputs).filter((file) => EVALUATOR.test(file) || STORAGE_ENGINE.test(file));
}

it('finds the evaluators under simulate', async () => {
  const languages = (await evaluatorsUnder('src/cli/simulate.ts')).map(
    (file) => /(\w+)\/evaluate/.exec(file)?.[1],
  );
  expect(languages).toEqual(expect.arrayContaining(['template', 'jq', 'cel']));
});

it.each(['src/cli/serve.ts', 'src/webhook/server/worker/main.ts'])('finds none under %s', async (entry) => {
  expect(await evaluatorsUnder(entry)).toEqual([]);
});
