import { Command } from 'commander';
import { judge } from '../admission/judge.ts';
import { checkPaths } from '../lint/check.ts';
import type { Judge, Outcome } from '../lint/outcome.ts';
import { connectTo } from './cluster-flags.ts';
import { loadPolicy } from './policy-flags.ts';
import { report, type ReportFlags, withReportFlags } from './report.ts';

const EXAMPLES = `
Examples:
  stagedoor check stages/ kwok.yaml
  helm template ./chart | stagedoor check --strict -
  stagedoor check --output sarif . > stagedoor.sarif`;

export const command = withReportFlags(new Command('check'))
  .summary('judge files')
  .description('Gives the verdicts of the webhook on YAML and JSON files, with no cluster.')
  .argument('<path...>', 'files, folders, or - for standard input')
  .addHelpText('after', EXAMPLES)
  .action(check);

async function check(paths: string[], flags: ReportFlags): Promise<void> {
  const { policy } = await loadPolicy(flags);
  const run = (judgeOne: Judge): AsyncIterable<Outcome> => checkPaths(paths, policy, judgeOne);
  if (!flags.cluster)
    return report(
      run((write) => judge(write, policy)),
      flags,
    );
  const { askingCluster } = await import('../lint/ask-cluster.ts');
  return report(askingCluster(await connectTo(flags), policy, run), flags);
}
