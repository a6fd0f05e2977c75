import { Command } from 'commander';
import { auditCluster } from '../offline/audit.ts';
import type { Judge, Outcome } from '../offline/outcome.ts';
import { connectTo } from './cluster-flags.ts';
import { loadPolicy } from './policy-flags.ts';
import { FORMATS, judging, ProgressLine, report, type ReportFlags, withReportFlags } from './report.ts';

const EXAMPLES = `
Examples:
  stagedoor audit
  stagedoor audit --context staging --cluster --output json`;

export const command = withReportFlags(new Command('audit'))
  .summary('judge what a cluster already holds')
  .description('Lists every Stage, ExecutionHook, HookAction and Node, and judges each as if it were new.')
  .addHelpText('after', EXAMPLES)
  .action(audit);

async function audit(flags: ReportFlags): Promise<void> {
  const { policy } = await loadPolicy(flags);
  const cluster = await connectTo(flags);
  const progress = new ProgressLine();
  const run = (judge: Judge): AsyncIterable<Outcome> =>
    auditCluster(cluster, judge, (kind, done, total) =>
      progress.show(`${kind}s: ${done}${total === undefined ? '' : ` of ${total}`}`),
    );
  await report(await judging(flags, policy, run, cluster), FORMATS[flags.output](), flags, progress);
}
