import { once } from 'node:events';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Policy } from '../admission/policy.ts';
import { Verdict } from '../admission/verdict.ts';
import { asPossible, type Finding } from '../core/finding.ts';
import { stage as stageKind } from '../kinds/stage/index.ts';
import { BUILTINS } from '../languages/jq/builtins.ts';
import { compile } from '../languages/jq/checker.ts';
import { identityOf, type Outcome, reportedFindings } from '../offline/outcome.ts';
import { nameOf } from '../offline/report/format.ts';
import { fits } from '../kubernetes/schema/value.ts';
import { MAX_PLAYS } from '../simulator/limits.ts';
import {
  jsonReport,
  mermaidReport,
  type SimulationFormat,
  textReport,
} from '../offline/simulate/report/formats.ts';
import { type Result, Simulation } from '../simulator/simulation.ts';
import type { StageFinding } from '../simulator/stage.ts';
import { Rejection } from '../kubernetes/storage/rejection.ts';
import { EXIT } from './exit.ts';
import { loadPolicy } from './policy-flags.ts';
import { excludeFlag, ProgressLine, report, terminalPaint, withJudgeFlags } from './report.ts';
import { type InputFlags, type Inputs, readInputs, type Subject } from './simulate-inputs.ts';

const FORMATS = {
  text: () => textReport(terminalPaint(), process.stdout.columns || 120),
  json: jsonReport,
  mermaid: mermaidReport,
} satisfies Record<string, () => SimulationFormat>;

interface SimulateFlags extends InputFlags {
  output: keyof typeof FORMATS;
  delete?: boolean;
  explain?: boolean;
  expect?: string[];
  plays?: number;
  now?: number;
}

const EXAMPLES = `
Examples:
  stagedoor simulate stages/
  stagedoor simulate stages/ --object pod.yaml --delete
  stagedoor simulate stages/ --object pod.yaml --expect '.status.phase == "Running"'
  stagedoor simulate --cluster --object pod/web-0 -n shop --explain`;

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
    .option('--delete', 'delete each object once it has settled, and play on')
    .option('--expect <jq>', 'must be true of the last state of every run; may be repeated', expectation)
    .option('--explain', 'say at each state why the other Stages did not match')
    .option('--plays <count>', 'stop each run after this many plays', playCount)
    .option('--now <time>', 'where the virtual clock starts, such as 2026-01-01T00:00:00Z', time)
    .addOption(
      new Option('-o, --output <format>', 'the form of the report')
        .choices(Object.keys(FORMATS))
        .default('text'),
    )
    .addOption(excludeFlag()),
)
  .addHelpText('after', EXAMPLES)
  .action(simulate);

for (const option of command.options.filter(({ long }) => long === '--cluster'))
  option.description = "take the cluster's schemas, and its Stages if no path is given; it only reads";

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function expectation(program: string, earlier?: string[]): string[] {
  const compiled = compile(program, BUILTINS);
  if (!compiled.ok) throw new InvalidArgumentError(`It is not jq: ${compiled.problems[0].message}.`);
  return collect(program, earlier);
}

function playCount(value: string): number {
  if (!/^[1-9]\d*$/.test(value) || Number(value) > MAX_PLAYS)
    throw new InvalidArgumentError(`Give a number from 1 to ${MAX_PLAYS}.`);
  return Number(value);
}

function time(value: string): number {
  if (!fits(value, { type: 'string', format: 'date-time' }))
    throw new InvalidArgumentError('Give a time such as 2026-01-01T00:00:00Z.');
  return Date.parse(value);
}

async function simulate(paths: string[], flags: SimulateFlags): Promise<void> {
  const { policy } = await loadPolicy(flags);
  const inputs = await readInputs(paths, flags, policy);
  const { outcomes, resolve } = inputs;
  const stages = [...inputs.stages.keys()];
  // On a whole second, so that no run depends on the moment when the command was given.
  const now = flags.now ?? Math.floor(Date.now() / 1000) * 1000;
  const simulation = new Simulation(stages, { ...flags, now, kwokVersion: policy.kwokVersion, resolve });
  const subjects: Subject[] = inputs.subjects ?? simulation.samples();
  const format = FORMATS[flags.output]();
  const progress = new ProgressLine();
  const totals = { stages: stages.length, objects: 0, runs: 0, unknown: 0, unexpected: 0 };

  for (const [index, subject] of subjects.entries()) {
    progress.show(`Objects: ${index + 1} of ${subjects.length}`);
    const result = play(simulation, subject, outcomes);
    if (!result) continue;
    const name = nameOf(identityOf(result.object, String(result.object.kind)));
    for (const { stage, finding } of result.findings)
      outcomes.push(...judged({ stage, finding: foundOn(finding, name, subject) }, inputs, policy));
    totals.objects++;
    totals.runs += result.runs.length;
    totals.unknown += result.runs.filter(({ last }) => last.end === 'unknown').length;
    totals.unexpected += result.runs.filter(({ unmet }) => unmet.length > 0).length;
    const heading = subject.description ? `${name} (sample: ${subject.description})` : name;
    for (const text of format.object(heading, result)) {
      progress.clear();
      if (!process.stdout.write(text) && process.stdout.writableNeedDrain)
        await once(process.stdout, 'drain').catch(() => undefined);
    }
  }
  for (const found of simulation.coverage.starved()) outcomes.push(...judged(found, inputs, policy));

  const unplayed = simulation.coverage.unplayed(flags.delete ?? false);
  await report(outcomes, format.finish({ ...totals, unplayed }), flags, progress);
  if (totals.unknown > 0) process.exitCode = EXIT.failed;
  else if (totals.unexpected > 0) process.exitCode ||= EXIT.refused;
}

/** Nothing, and a failure, for an object that the API server could not read. */
function play(simulation: Simulation, { object }: Subject, outcomes: Outcome[]): Result | undefined {
  const name = nameOf(identityOf(object, String(object.kind)));
  try {
    const result = simulation.play(object);
    for (const { path, reason } of result.dropped.slice(0, 10))
      outcomes.push({ type: 'note', message: `${name}: ${path.toString()} is left out: ${reason()}` });
    return result;
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    outcomes.push({ type: 'failure', message: `${name} cannot be stored: ${error.message}` });
    return undefined;
  }
}

/** What goes wrong on an empty sample may go well on every real object, so it is at most a warning. */
function foundOn(finding: Finding, name: string, { isEmpty }: Subject): Finding {
  return isEmpty
    ? asPossible(finding.withNote(`on ${name}, which is empty; give a real one with --object`))
    : finding.withNote(`on ${name}`);
}

/** Gives a finding the level that the policy has for its Stage, and its place in that Stage's file. */
function judged({ stage, finding }: StageFinding, inputs: Inputs, policy: Policy): Outcome[] {
  const { object = {}, locate } = inputs.stages.get(stage) ?? {};
  const verdict = new Verdict(policy, { kind: stageKind, object });
  verdict.add(finding);
  return reportedFindings(verdict, identityOf(object, stageKind.kind), locate);
}
