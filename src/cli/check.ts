import { Command } from 'commander';
import { checkPaths } from '../offline/check/check.ts';
import { loadPolicy } from './policy-flags.ts';
import { excludeFlag, FORMATS, judging, report, type ReportFlags, withReportFlags } from './report.ts';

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
  .action(check);

async function check(paths: string[], flags: ReportFlags & { exclude?: string[] }): Promise<void> {
  const { policy } = await loadPolicy(flags);
  const outcomes = await judging(flags, policy, (judge) =>
    checkPaths(paths, { policy, judge, exclude: flags.exclude }),
  );
  await report(outcomes, FORMATS[flags.output](), flags);
}
