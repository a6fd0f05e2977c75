import { Command } from 'commander';
import { audit } from '../offline/audit.ts';
import { connectTo } from './cluster-flags.ts';
import { judgeOptions, printer, report, type ReportFlags, withReportFlags } from './report.ts';

const EXAMPLES = `
Examples:
  stagedoor audit
  stagedoor audit --context staging --cluster --output json`;

export const command = withReportFlags(new Command('audit'))
  .summary('judge what a cluster already holds')
  .description('Lists every Stage, ExecutionHook, HookAction and Node, and judges each as if it were new.')
  .addHelpText('after', EXAMPLES)
  .action(run);

async function run(flags: ReportFlags): Promise<void> {
  const options = await judgeOptions(flags);
  const cluster = options.cluster ?? (await connectTo(flags));
  await report(audit(cluster, { ...options, progress: (text) => printer.progress(text) }), flags);
}
