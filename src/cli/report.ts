// What `check`, `audit`, `simulate` and `test` share: their flags, and the terminal that they print to.
import { type Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { catalogue } from '../offline/catalogue/index.ts';
import type { JudgeOptions } from '../offline/judging.ts';
import type { Outcome } from '../offline/outcome.ts';
import type { Format } from '../offline/report/format.ts';
import { jsonFormat } from '../offline/report/json.ts';
import { Printer } from '../offline/report/printer.ts';
import { sarifFormat } from '../offline/report/sarif.ts';
import { type Paint, painter, textFormat } from '../offline/report/text.ts';
import { type ClusterFlags, connectTo, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { exitStatus } from './exit.ts';
import { kwokVersionFlag, loadPolicy, policyFlag, type PolicyFlags } from './policy-flags.ts';

const FORMATS = {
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

export function outputFlag(formats: object): Option {
  return new Option('-o, --output <format>', 'the form of the report')
    .choices(Object.keys(formats))
    .default('text');
}

export function withReportFlags(command: Command): Command {
  return withJudgeFlags(command.addOption(outputFlag(FORMATS)));
}

export function withJudgeFlags(
  command: Command,
  clusterHelp = 'also run the rules that ask the API server',
): Command {
  return command
    .option('--strict', 'fail on warnings too')
    .addOption(policyFlag())
    .addOption(kwokVersionFlag())
    .option('--cluster', clusterHelp)
    .addOption(kubeconfigFlag())
    .addOption(contextFlag());
}

export async function judgeOptions(flags: JudgeFlags): Promise<JudgeOptions> {
  return { policy: await loadPolicy(flags), cluster: flags.cluster ? await connectTo(flags) : undefined };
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

function isTerminal({ isTTY }: NodeJS.WriteStream): boolean {
  return isTTY && process.env.TERM !== 'dumb';
}

export function terminalPaint(): Paint {
  return painter(isTerminal(process.stdout) && !process.env.NO_COLOR);
}

export function terminalWidth(): number {
  return process.stdout.columns || 100;
}

export const printer = new Printer(process.stdout, process.stderr, isTerminal(process.stderr));

/** Prints the outcomes as the flags ask, and sets the exit status. */
export async function report(outcomes: AsyncIterable<Outcome>, flags: ReportFlags): Promise<void> {
  process.exitCode = exitStatus(await printer.report(outcomes, FORMATS[flags.output]()), flags);
}
