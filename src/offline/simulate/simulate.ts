// The `simulate` command: reads the inputs, plays each object, and prints what came of it.
import { asPossible, type Finding } from '../../core/finding.ts';
import type { JsonObject } from '../../kubernetes/json.ts';
import { Rejection } from '../../kubernetes/storage/rejection.ts';
import type { PlayOptions } from '../../simulator/lifecycle.ts';
import type { Sample } from '../../simulator/samples/sample.ts';
import { type Result, Simulation } from '../../simulator/simulation.ts';
import { identityOf } from '../outcome.ts';
import { nameOf, type Summary } from '../report/format.ts';
import type { Printer } from '../report/printer.ts';
import { DeletionAdvice } from './deletion-advice.ts';
import { unmetExpectations } from './expectations.ts';
import { type Given, type InputOptions, Inputs } from './inputs.ts';
import { describeDropped } from './objects.ts';
import type { SimulationFormat } from './report/formats.ts';
import type { Played, Totals } from './report/played.ts';

export interface SimulateOptions extends InputOptions, Partial<Omit<PlayOptions, 'kwokVersion'>> {
  /** jq programs that must be true of the last state of every run. */
  readonly expect?: readonly string[] | undefined;
}

/** What became of an object that was given, or of a sample. */
type Case = Pick<Given, 'live'> & { readonly sample?: Sample; readonly result: Result };

/** How many of the given objects the Stages are compared on. Each is played once more for that. */
const MAX_COMPARED_OBJECTS = 10;
const GOES_AT_ONCE = '; no deletion helped, and an object with no finalizer may go at once';

/** With no `objects`, it plays on samples. Each lifecycle is printed and let go before the next is played. */
export async function simulate(
  options: SimulateOptions,
  format: SimulationFormat,
  printer: Printer,
): Promise<{ summary: Summary; totals: Totals }> {
  const { expect = [], now = currentSecond() } = options;
  const { kwokVersion } = options.policy;
  const inputs = new Inputs(options);
  await inputs.read();
  const { stages } = inputs;
  const simulationWith = (more: Partial<PlayOptions>): Simulation =>
    new Simulation(stages, inputs.schemas, { ...options, now, kwokVersion, ...more });
  const simulation = simulationWith({});
  const advice = new DeletionAdvice(stages, (object, more) => simulationWith(more).play(object));
  const cases: Iterable<Case> = options.objects ? playObjects(simulation, inputs) : simulation.playSamples();
  const compared: JsonObject[] = [];
  const counts = { stages: stages.length, objects: 0, runs: 0, unknown: 0, unexpected: 0 };

  for (const one of cases) {
    printer.progress(`Objects: ${++counts.objects}${options.objects ? ` of ${inputs.objects.length}` : ''}`);
    advice.add(one.result);
    if (!one.sample && compared.length < MAX_COMPARED_OBJECTS) compared.push(one.result.object);
    const played = playedOf(one, options, now);
    for (const { stage, finding } of played.findings)
      inputs.report({ stage, finding: foundOn(finding, played) });
    counts.runs += played.runs.length;
    counts.unknown += played.runs.filter(({ last }) => last.end === 'unknown').length;
    counts.unexpected += played.runs.filter(({ unmet }) => unmet.length > 0).length;
    for (const text of format.object(played)) await printer.write(text);
  }
  if (expect.length > 0 && counts.runs === 0) inputs.fail('there is no run for --expect to judge');
  for (const found of simulation.finalFindings()) inputs.report(found);
  inputs.compare(compared);
  counts.unknown += simulation.leftWithoutSample.length;

  const totals = { ...counts, unplayed: unplayedOf(simulation, advice) };
  return { summary: await printer.report(inputs.outcomes, format.finish(totals)), totals };
}

/** The clock starts on a whole second, so that no run depends on the moment when the command was given. */
export function currentSecond(): number {
  return Math.floor(Date.now() / 1000) * 1000;
}

function* playObjects(simulation: Simulation, inputs: Inputs): Iterable<Case> {
  for (const { object, live } of inputs.objects) {
    const result = play(simulation, object, inputs);
    if (result) yield { result, live };
  }
}

/** For an object that the API server could not read, it adds a failure and returns nothing. */
function play(simulation: Simulation, object: JsonObject, inputs: Inputs): Result | undefined {
  const name = titleOf(object);
  try {
    const result = simulation.play(object);
    for (const text of describeDropped(result)) inputs.note(`${name}: ${text}`);
    return result;
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    inputs.fail(`${name} cannot be stored: ${error.message}`);
    return undefined;
  }
}

function playedOf(
  { result, sample, live }: Case,
  { expect = [], keepMismatches = false }: SimulateOptions,
  now: number,
): Played {
  const name = titleOf(result.object);
  return {
    ...result,
    heading: sample ? `${name} (sample: ${sample.description})` : name,
    sample,
    live,
    runs: result.runs.map((run) => ({ ...run, unmet: unmetExpectations(run.last.object, expect, now) })),
    isExplained: keepMismatches,
  };
}

function titleOf(object: JsonObject): string {
  return nameOf(identityOf(object, String(object.kind)));
}

/** What goes wrong on an empty sample may go well on every real object, so it is at most a warning. */
function foundOn(finding: Finding, { object, sample }: Played): Finding {
  const name = titleOf(object);
  return sample?.isEmpty
    ? asPossible(finding.withNote(`on ${name}, which is empty; give a real one with --object`))
    : finding.withNote(`on ${name}`);
}

function unplayedOf({ coverage }: Simulation, advice: DeletionAdvice): Totals['unplayed'] {
  return coverage.unplayed().map(({ stage, why, awaitsDeletion, otherKind }) => {
    const flag = advice.flagFor(stage);
    const hint = flag ? `; try ${flag}` : awaitsDeletion ? GOES_AT_ONCE : '';
    return { stage: stage.name, why: why + hint, otherKind };
  });
}
