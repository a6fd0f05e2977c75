import { Command, Option } from 'commander';
import { check } from '../offline/check/check.ts';
import { inPlace, NO_FILE } from '../offline/fix/in-place.ts';
import { inputsAt } from '../offline/input/files.ts';
import {
  excludeFlag,
  judgeOptions,
  report,
  reportPatch,
  type ReportFlags,
  withReportFlags,
} from './report.ts';

const EXAMPLES = `
Examples:
  stagedoor check stages/ kwok.yaml
  stagedoor check --fix stages/
  helm template ./chart | stagedoor check --strict -
  stagedoor check --exclude charts --output sarif . > stagedoor.sarif`;

export const command = withReportFlags(new Command('check'))
  .summary('judge files')
  .description('Gives the verdicts of the webhook on YAML and JSON files, with no cluster.')
  .argument('<path...>', 'files, folders, or - for standard input')
  .addOption(excludeFlag())
  .option('--fix', 'apply the fixes to the files, and report what is left')
  .addOption(
    new Option('--diff', 'print the fixes as a patch, and write nothing').conflicts(['fix', 'output']),
  )
  .addHelpText('after', EXAMPLES)
  .action(run);

interface Flags extends ReportFlags {
  exclude?: string[];
  fix?: boolean;
  diff?: boolean;
}

async function run(paths: string[], flags: Flags): Promise<void> {
  if (flags.fix && paths.includes('-')) throw new Error(`cannot fix standard input: ${NO_FILE}`);
  const options = await judgeOptions(flags);
  const inputs = inputsAt(paths, flags.exclude);
  if (flags.diff) await reportPatch((fixTo) => check(inputs, { ...options, fixTo }), flags);
  else await report(check(inputs, { ...options, fixTo: flags.fix ? inPlace : undefined }), flags);
}
