// `npm run test:kwok`. CONTRIBUTING.md says how to use it.
import fs from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import yaml from 'js-yaml';
import { messageOf } from '../../src/core/wording.ts';
import { fixture, rowsIn } from '../behaviour/rows.ts';
import { compare } from './compare.ts';
import { generatedRows } from './generate.ts';
import { type Oracle, startOracle } from './oracle.ts';

const OWN_ROWS = ['lifecycles', 'scheduling', 'trials'].map((suite) => fixture(`${suite}.jsonl`));

const command = new Command('npm run test:kwok --')
  .description('Plays sets of Stages on the kwok that is on PATH, and compares that with the simulator.')
  .argument('[files...]', "files of rows, by default the project's own; with --object, YAML files of Stages")
  .option('--object <file>', 'the object to play the Stages on')
  .option('--delete', 'with --object, delete the object once it rests')
  .option('--generate <count>', 'play so many generated sets', Number)
  .option('--seed <number>', 'the seed of the generated sets', Number, 1)
  .option('--name <text>', 'only the rows that have this in their name')
  .option('--copies <count>', 'play each set on so many objects', Number, 1)
  .option('--record', 'write what KWOK did into the files of rows')
  .parse();
const flags = command.opts();

interface Suite {
  title: string;
  rows: { name: string; expect?: object }[];
  /** Where `--record` writes. */
  file?: string;
}

function suites(): Suite[] {
  if (flags.object) return [{ title: 'given', rows: [givenRow()] }];
  if (flags.generate) return [{ title: 'generated', rows: generatedRows(flags.generate, flags.seed) }];
  const files = command.args.length > 0 ? command.args : OWN_ROWS;
  return files.map((file) => ({ title: path.basename(file), rows: rowsIn(file), file }));
}

function givenRow() {
  const documentsIn = (file: string) => yaml.loadAll(fs.readFileSync(file, 'utf8')).filter(Boolean);
  const documents = command.args.flatMap(documentsIn);
  const stages = documents.filter(({ kind }) => kind === 'Stage');
  if (stages.length === 0) throw new Error('--object needs a file with a Stage');
  const crd = documents.find(({ kind }) => kind === 'CustomResourceDefinition');
  return { name: flags.object, stages, crd, object: documentsIn(flags.object)[0], delete: flags.delete };
}

async function passes(oracle: Oracle, row): Promise<boolean> {
  const { recording, differences } = await compare(oracle, row, flags.copies).catch((error) => ({
    recording: undefined,
    differences: [`could not be played: ${messageOf(error)}`],
  }));
  if (differences.length > 0) console.log([row.name, ...differences].join('\n    '));
  else if (flags.object) console.log(yaml.dump({ KWOK: recording.expect }));
  // The rows of `sets.jsonl` expect a finding, and not an outcome.
  if (flags.record && typeof row.expect !== 'string') Object.assign(row, recording);
  return differences.length === 0;
}

async function suitePasses(oracle: Oracle, { title, rows, file }: Suite): Promise<boolean> {
  const wanted = rows.filter(({ name }) => name.includes(flags.name ?? ''));
  const agreed = (await Promise.all(wanted.map((row) => passes(oracle, row)))).filter(Boolean).length;
  console.log(`${title}: ${agreed} of ${wanted.length} agree`);
  if (flags.record && file) fs.writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return agreed === wanted.length;
}

try {
  const all = suites();
  if (!all.some(({ rows }) => rows.some(({ name }) => name.includes(flags.name ?? ''))))
    throw new Error('there is no row to play');
  const oracle = await startOracle();
  try {
    for (const suite of all) if (!(await suitePasses(oracle, suite))) process.exitCode = 1;
  } finally {
    await oracle.stop();
  }
} catch (error) {
  console.error(`test:kwok: ${messageOf(error)}`);
  process.exitCode = 2;
}
