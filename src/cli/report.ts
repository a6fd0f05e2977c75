// What `check`, `audit` and `simulate` share: their flags, the printing of a report, and the exit status.
import { once } from 'node:events';
import { type Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { judge } from '../admission/judge.ts';
import type { Policy } from '../admission/policy.ts';
import { catalogue } from '../offline/catalogue/index.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Judge, Outcome } from '../offline/outcome.ts';
import { type Format, Summary } from '../offline/report/format.ts';
import { jsonFormat } from '../offline/report/json.ts';
import { sarifFormat } from '../offline/report/sarif.ts';
import { type Paint, painter, textFormat } from '../offline/report/text.ts';
import { printable } from '../core/text/printable.ts';
import { type ClusterFlags, connectTo, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { EXIT } from './exit.ts';
import { kwokVersionFlag, policyFlag, type PolicyFlags } from './policy-flags.ts';

export const FORMATS = {
  text: () => textFormat(terminalPaint()),
  json: () => jsonFormat(),
  sarif: () => sarifFormat(manifest.version, catalogue.values()),
} satisfies Record<string, () => Format>;

export interface JudgeFlags extends ClusterFlags, PolicyFlags {
  strict?: boolean;
  cluster?: boolean;
}

export interface ReportFlags extends JudgeFlags {
  output: keyof typeof FORMATS;
}

export function withReportFlags(command: Command): Command {
  const output = new Option('-o, --output <format>', 'the form of the report');
  return withJudgeFlags(command.addOption(output.choices(Object.keys(FORMATS)).default('text')));
}

export function withJudgeFlags(command: Command): Command {
  return command
    .option('--strict', 'fail on warnings too')
    .addOption(policyFlag())
    .addOption(kwokVersionFlag())
    .option('--cluster', 'also run the rules that ask the API server')
    .addOption(kubeconfigFlag())
    .addOption(contextFlag());
}

export function excludeFlag(): Option {
  return new Option('--exclude <glob>', 'leave out the paths that match; may be repeated').argParser(
    (text, earlier: string[] | undefined) => [...(earlier ?? []), ...splitGlobs(text)],
  );
}

/** Commas separate values, as for other flags that may be repeated, but not inside a glob's braces. */
function splitGlobs(text: string): string[] {
  const globs: string[] = [];
  let isOpen = false;
  for (const part of text.split(',')) {
    const glob: string = isOpen ? `${globs.pop() ?? ''},${part}` : part.trim();
    globs.push(glob);
    isOpen = glob.split('{').length > glob.split('}').length;
  }
  return globs.filter(Boolean);
}

export function terminalPaint(): Paint {
  return painter(process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb');
}

/** Gives `run` the judge that the flags ask for. `cluster` saves connecting again. */
export async function judging(
  flags: JudgeFlags,
  policy: Policy,
  run: (judge: Judge) => AsyncIterable<Outcome>,
  cluster?: Cluster,
): Promise<AsyncIterable<Outcome>> {
  if (!flags.cluster) return run((write) => judge(write, policy));
  const { askingCluster } = await import('../offline/ask-cluster.ts');
  return askingCluster(cluster ?? (await connectTo(flags)), policy, run);
}

/** Prints each outcome as it comes, and sets the exit status. */
export async function report(
  outcomes: AsyncIterable<Outcome> | Iterable<Outcome>,
  format: Format,
  flags: JudgeFlags,
  progress?: ProgressLine,
): Promise<Summary> {
  const summary = new Summary();
  const write = async (stream: NodeJS.WriteStream, text: string): Promise<void> => {
    progress?.clear();
    // A slow reader must not fill our memory; one that has gone must not change the exit status.
    if (!stream.write(text) && stream.writableNeedDrain) await once(stream, 'drain').catch(() => undefined);
  };

  await write(process.stdout, format.opening);
  let listed = 0;
  for await (const outcome of outcomes) {
    summary.add(outcome);
    if (outcome.type === 'finding') await write(process.stdout, format.finding(outcome, listed++ === 0));
    else if ('message' in outcome)
      await write(
        process.stderr,
        `${outcome.type === 'note' ? 'note' : 'error'}: ${printable(outcome.message, 4000)}\n`,
      );
  }
  await write(process.stdout, format.closing(summary));
  process.exitCode = statusOf(summary, flags);
  return summary;
}

function statusOf({ failures, errors, warnings }: Summary, { strict }: JudgeFlags): number {
  if (failures.length > 0) return EXIT.failed;
  return errors > 0 || (strict && warnings > 0) ? EXIT.refused : EXIT.fine;
}

/** One line on a terminal, written over and over. Anywhere else, nothing. */
export class ProgressLine {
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
