// The process that holds the webhook's sockets runs no user's code, so it must not even load what could.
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

it.each(['src/cli/simulate.ts', 'src/webhook/server/worker/main.ts'])(
  'finds the evaluators under %s',
  async (entry) => {
    const languages = (await evaluatorsUnder(entry)).map((file) => /(\w+)\/evaluate/.exec(file)?.[1]);
    expect(languages).toEqual(expect.arrayContaining(['template', 'jq', 'cel']));
  },
);

it('finds none under serve', async () => {
  expect(await evaluatorsUnder('src/cli/serve.ts')).toEqual([]);
});
