import { Command, InvalidArgumentError } from 'commander';
import { parseDuration, toMilliseconds } from '../languages/go/time.ts';
import { compile } from '../languages/jq/checker.ts';
import { jsonReport, mermaidReport, textReport } from '../offline/simulate/report/formats.ts';
import { simulate, type SimulateOptions } from '../offline/simulate/simulate.ts';
import { MAX_PLAYS } from '../simulator/limits.ts';
import { exitStatus } from './exit.ts';
import { countUpTo, nowFlag } from './flags.ts';
import {
  excludeFlag,
  type JudgeFlags,
  judgeOptions,
  outputFlag,
  printer,
  terminalPaint,
  terminalWidth,
  withJudgeFlags,
} from './report.ts';

const FORMATS = {
  text: () => textReport(terminalPaint(), terminalWidth()),
  json: jsonReport,
  mermaid: mermaidReport,
};

interface SimulateFlags
  extends JudgeFlags, Pick<SimulateOptions, 'exclude' | 'overlay' | 'namespace' | 'now' | 'expect'> {
  object?: string[];
  output: keyof typeof FORMATS;
  delete?: boolean;
  deleteAt?: number;
  explain?: boolean;
  plays?: number;
}

const EXAMPLES = `
Examples:
  stagedoor simulate stages/
  stagedoor simulate stages/ --object pod.yaml --delete
  stagedoor simulate stages/ --object pod.yaml --expect '.status.phase == "Running"'
  stagedoor simulate --cluster --object pod/web-0 -n shop --explain
  stagedoor simulate --cluster --overlay new-stage.yaml`;

export const command = withJudgeFlags(
  new Command('simulate')
    .summary('see what Stages will do')
    .description('Plays KWOK Stages on objects, on a virtual clock, and follows every branch of chance.')
    .argument(
      '[path...]',
      'Stages and their CRDs: files, folders, or - for standard input; with --cluster, its own by default',
    )
    .option(
      '--object <file>',
      'the objects to play on, if not built-in samples; with --cluster also KIND/NAME; may be repeated',
      collect,
    )
    .option('-n, --namespace <name>', 'the namespace of a KIND/NAME')
    .option('--overlay', "with --cluster, lay the Stages of the paths over the cluster's, by name")
    .option('--delete', 'delete each object once it has settled, failed or begun to loop, and play on')
    .option('--delete-at <time>', 'delete each object this long after the start, such as 10m', milliseconds)
    .option('--expect <jq>', 'must be true of the last state of every run; may be repeated', expectation)
    .option('--explain', 'say at each state why the other Stages did not match')
    .option('--plays <count>', 'stop each run after this many plays', countUpTo(MAX_PLAYS))
    .addOption(nowFlag())
    .addOption(outputFlag(FORMATS))
    .addOption(excludeFlag()),
  "take the cluster's schemas, and its Stages if no path is given; it only reads",
)
  .addHelpText('after', EXAMPLES)
  .action(run);

async function run(paths: string[], flags: SimulateFlags): Promise<void> {
  if (paths.length === 0 && !flags.cluster)
    throw new Error('name the files of the Stages, or give --cluster');
  if (flags.overlay && !(flags.cluster && paths.length > 0))
    throw new Error("--overlay lays files over a cluster's Stages; give --cluster and a path");
  const { policy, cluster } = await judgeOptions(flags);
  const options: SimulateOptions = {
    ...flags,
    policy,
    cluster,
    paths,
    objects: flags.object,
    deleteWhenSettled: flags.delete,
    events: flags.deleteAt === undefined ? [] : [{ at: flags.deleteAt, delete: true }],
    keepMismatches: flags.explain,
    maxPlays: flags.plays,
  };
  const { summary, totals } = await simulate(options, FORMATS[flags.output](), printer);
  process.exitCode = exitStatus(summary, flags, totals);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function expectation(program: string, earlier?: string[]): string[] {
  const compiled = compile(program);
  if (!compiled.ok) throw new InvalidArgumentError(`It is not jq: ${compiled.problems[0].message}.`);
  return collect(program, earlier);
}

function milliseconds(value: string): number {
  const nanoseconds = parseDuration(value);
  if (nanoseconds === undefined || nanoseconds < 0)
    throw new InvalidArgumentError('Give a time from the start, with its unit, such as 30s or 1h30m.');
  return toMilliseconds(nanoseconds);
}
