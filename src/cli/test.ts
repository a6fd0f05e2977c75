import { Command } from 'commander';
import { jsonReport, junitReport, textReport } from '../offline/stage-test/report.ts';
import { runTests, type TestOptions } from '../offline/stage-test/test.ts';
import { exitStatus } from './exit.ts';
import { nowFlag } from './flags.ts';
import { kwokVersionFlag, loadPolicy, policyFlag, type PolicyFlags } from './policy-flags.ts';
import { excludeFlag, outputFlag, printer, terminalPaint, terminalWidth } from './report.ts';

const FORMATS = {
  text: () => textReport(terminalPaint(), terminalWidth()),
  json: jsonReport,
  junit: junitReport,
};

interface TestFlags extends PolicyFlags, Pick<TestOptions, 'exclude' | 'now'> {
  output: keyof typeof FORMATS;
}

const EXAMPLES = `
Examples:
  stagedoor test
  stagedoor test tests/gpu.test.yaml
  stagedoor test --output junit tests/ > stagedoor.xml`;

export const command = new Command('test')
  .summary('hold Stages to what they should do')
  .description(
    'Runs each StageTest: plays its Stages on the object of each case, and judges the expectations.',
  )
  .argument('[path...]', 'files, folders, or - for standard input', ['.'])
  .addOption(outputFlag(FORMATS))
  .addOption(excludeFlag())
  .addOption(nowFlag())
  .addOption(policyFlag())
  .addOption(kwokVersionFlag())
  .addHelpText('after', EXAMPLES)
  .action(run);

async function run(paths: string[], flags: TestFlags): Promise<void> {
  const options = { ...flags, paths, policy: await loadPolicy(flags) };
  const { summary, totals } = await runTests(options, FORMATS[flags.output](), printer);
  process.exitCode = exitStatus(summary, {}, { unknown: totals.unjudged, unexpected: totals.failed });
}
