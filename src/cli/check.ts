import { Command } from 'commander';
import { check } from '../offline/check/check.ts';
import { inputsAt } from '../offline/input/files.ts';
import { excludeFlag, judgeOptions, report, type ReportFlags, withReportFlags } from './report.ts';

const EXAMPLES = `
Examples:
  stagedoor check stages/ kwok.yaml
  helm template ./chart | stagedoor check --strict -
  stagedoor check --exclude charts --output sarif . > stagedoor.sarif`;

export const command = withReportFlags(new Command('check'))
  .summary('judge files')
  .description('Gives the verdicts of the webhook on YAML and JSON files, with no cluster.')
  .argument('<path...>', 'files, folders, or - for standard input')
  .addOption(excludeFlag())
  .addHelpText('after', EXAMPLES)
  .action(run);

async function run(paths: string[], flags: ReportFlags & { exclude?: string[] }): Promise<void> {
  const options = await judgeOptions(flags);
  await report(check(inputsAt(paths, flags.exclude), options), flags);
}
