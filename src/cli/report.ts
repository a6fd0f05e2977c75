// What `check` and `audit` share: their flags, the printing of a report, and the exit status.
import { once } from 'node:events';
import { type Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import type { Outcome } from '../lint/outcome.ts';
import type { Format } from '../lint/report/format.ts';
import { jsonFormat } from '../lint/report/json.ts';
import { sarifFormat } from '../lint/report/sarif.ts';
import { Summary } from '../lint/report/summary.ts';
import { textFormat } from '../lint/report/text.ts';
import { type ClusterFlags, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { EXIT } from './exit.ts';
import { policyFlag } from './policy-flags.ts';

const FORMATS = {
  text: () => textFormat(process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb'),
  json: () => jsonFormat,
  sarif: () => sarifFormat(manifest.version),
} satisfies Record<string, () => Format>;

export interface ReportFlags extends ClusterFlags {
  output: keyof typeof FORMATS;
  strict?: boolean;
  policy?: string;
  cluster?: boolean;
}

export function withReportFlags(command: Command): Command {
  return command
    .addOption(
      new Option('-o, --output <format>', 'the form of the report')
        .choices(Object.keys(FORMATS))
        .default('text'),
    )
    .option('--strict', 'fail on warnings too')
    .addOption(policyFlag())
    .option('--cluster', 'also run the rules that ask the API server')
    .addOption(kubeconfigFlag())
    .addOption(contextFlag());
}

/** `beforeWrite` lets a line of progress make way. */
export async function report(
  outcomes: AsyncIterable<Outcome>,
  flags: ReportFlags,
  beforeWrite?: () => void,
): Promise<void> {
  const format = FORMATS[flags.output]();
  const summary = new Summary();
  const write = async (stream: NodeJS.WriteStream, text: string): Promise<void> => {
    beforeWrite?.();
    // A slow reader must not fill our memory; one that has gone must not change the exit status.
    if (!stream.write(text) && stream.writableNeedDrain) await once(stream, 'drain').catch(() => undefined);
  };

  await write(process.stdout, format.opening);
  let listed = 0;
  for await (const outcome of outcomes) {
    summary.add(outcome);
    if (outcome.is === 'finding') await write(process.stdout, format.finding(outcome.remark, listed++ === 0));
    else if (outcome.is === 'failure') await write(process.stderr, `error: ${outcome.message}\n`);
    else if (outcome.is === 'note') await write(process.stderr, `note: ${outcome.message}\n`);
  }
  await write(process.stdout, format.closing(summary));
  process.exitCode = statusOf(summary, flags);
}

function statusOf({ failures, errors, warnings }: Summary, { strict }: ReportFlags): number {
  if (failures.length > 0) return EXIT.failed;
  return errors > 0 || (strict && warnings > 0) ? EXIT.refused : EXIT.fine;
}
