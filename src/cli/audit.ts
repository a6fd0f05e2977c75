import { Command } from 'commander';
import { judge } from '../admission/judge.ts';
import { askingCluster } from '../lint/ask-cluster.ts';
import { auditCluster } from '../lint/audit.ts';
import type { Judge, Outcome } from '../lint/outcome.ts';
import { connectTo } from './cluster-flags.ts';
import { loadPolicy } from './policy-flags.ts';
import { report, type ReportFlags, withReportFlags } from './report.ts';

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
  const run = (judgeOne: Judge): AsyncIterable<Outcome> =>
    auditCluster(cluster, judgeOne, (kind, done, total) =>
      progress.show(`${kind}s: ${done}${total === undefined ? '' : ` of ${total}`}`),
    );
  const outcomes = flags.cluster ? askingCluster(cluster, policy, run) : run((write) => judge(write, policy));
  await report(outcomes, flags, () => progress.clear());
}

/** One line on a terminal, written over and over. Anywhere else, nothing. */
class ProgressLine {
  #isShown = false;

  show(text: string): void {
    if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
    this.clear();
    process.stderr.write(text);
    this.#isShown = true;
  }

  clear(): void {
    if (this.#isShown) process.stderr.write('\r\x1b[K');
    this.#isShown = false;
  }
}
