import { Command, Option } from 'commander';
import { printable } from '../core/wording.ts';
import { check } from '../offline/check/check.ts';
import { inPlace, NO_FILE } from '../offline/fix/in-place.ts';
import { asPatch } from '../offline/fix/patch.ts';
import { type Input, inputsAt } from '../offline/input/files.ts';
import type { JudgeOptions } from '../offline/judging.ts';
import { Printer } from '../offline/report/printer.ts';
import { painter, textFormat } from '../offline/report/text.ts';
import { EXIT, exitStatus } from './exit.ts';
import { excludeFlag, judgeOptions, printer, report, type ReportFlags, withReportFlags } from './report.ts';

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
  if (flags.diff) await printPatch(inputs, options, flags);
  else await report(check(inputs, { ...options, fixTo: flags.fix ? inPlace : undefined }), flags);
}

/** Standard output gets the patch alone, and standard error what would be left. A patch counts as a refusal. */
async function printPatch(inputs: Input[], options: JudgeOptions, flags: Flags): Promise<void> {
  let least: number = EXIT.fine;
  const fixTo = asPatch((patch) => {
    least = EXIT.refused;
    return printer.write(process.stdout.isTTY ? forTerminal(patch) : patch);
  });
  const aside = new Printer(process.stderr, process.stderr);
  const left = await aside.report(check(inputs, { ...options, fixTo }), textFormat(painter(false)));
  process.exitCode = Math.max(least, exitStatus(left, flags));
}

function forTerminal(patch: string): string {
  return patch.replaceAll('\r\n', '\n').replace(/[^\t\n]+/g, (text) => printable(text, Infinity));
}
