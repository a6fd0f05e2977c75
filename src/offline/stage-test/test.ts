// The `test` command: finds the StageTests, reads what they name, and prints what came of each case.
import fs from 'node:fs';
import nodePath from 'node:path';
import type { Policy } from '../../admission/policy.ts';
import { Path } from '../../core/path.ts';
import { remembered } from '../../core/remembered.ts';
import { counted, printable, series } from '../../core/wording.ts';
import { type JsonObject, stringify, textAt } from '../../kubernetes/json.ts';
import type { Stage } from '../../simulator/stage.ts';
import { contentsOf } from '../check/documents.ts';
import { nearMiss } from '../check/rules.ts';
import { inputsAt } from '../input/files.ts';
import { FileObject } from '../input/objects.ts';
import { SourceFile } from '../input/source.ts';
import type { Outcome, ReportedFinding } from '../outcome.ts';
import type { Summary } from '../report/format.ts';
import type { Printer } from '../report/printer.ts';
import { Inputs } from '../simulate/inputs.ts';
import { type ObjectFile, readObjectFile } from '../simulate/objects.ts';
import { currentSecond } from '../simulate/simulate.ts';
import { CaseRun } from './case.ts';
import { isStageTest, showsStageTest, StageTest } from './form.ts';
import type { TestFormat } from './report.ts';
import { type CaseResult, type Problem, problemAt, problemOf, resultOf, type Totals } from './result.ts';
import { type Case, STAGE_TEST } from './schema.ts';

export interface TestOptions {
  readonly paths: readonly string[];
  readonly exclude?: readonly string[] | undefined;
  readonly policy: Policy;
  /** Where the clock of every case starts, in milliseconds since 1970. */
  readonly now?: number | undefined;
}

/** The name under which a test is counted when it has no case that can be read. */
const WHOLE_TEST = 'the test as a whole';

export async function runTests(
  options: TestOptions,
  format: TestFormat,
  printer: Printer,
): Promise<{ summary: Summary; totals: Totals }> {
  const tests = new Tests(options);
  const counts = { passed: 0, failed: 0, unjudged: 0 };
  for await (const result of tests.results()) {
    counts[result.status]++;
    await printer.write(format.case(result));
  }
  if (Object.values(counts).every((count) => count === 0))
    tests.add({ type: 'failure', message: `found no ${STAGE_TEST.kind} in ${series(options.paths, 'or')}` });
  const totals = { ...counts, unplayed: tests.unplayed() };
  return { summary: await printer.report(tests.outcomes.values(), format.finish(totals)), totals };
}

/** The Stages of a test, unless they cannot all be read. */
interface Stages {
  readonly inputs?: Inputs;
  readonly problems: readonly Problem[];
}

class Tests {
  /** What concerns no one case. Each is kept once, however many tests read its file. */
  readonly outcomes = new Map<string, Outcome>();
  private readonly stageSets = new Map<string, Promise<Inputs>>();
  private readonly objectFiles = new Map<string, Promise<ObjectFile>>();
  private readonly stages = new Set<Stage>();
  private readonly played = new Set<Stage>();

  constructor(private readonly options: TestOptions) {}

  async *results(): AsyncIterable<CaseResult> {
    for (const input of inputsAt(this.options.paths, this.options.exclude)) {
      const file = await input.read();
      if (!(file instanceof SourceFile)) this.add(file);
      else if (showsStageTest(file.text)) yield* this.resultsIn(file);
    }
  }

  add(outcome: Outcome): void {
    this.outcomes.set(stringify(outcome.type === 'finding' ? problemOf(outcome) : outcome), outcome);
  }

  /** A Stage that several tests read counts as one. */
  unplayed(): string[] {
    const keyOf = ({ name, spec }: Stage): string => stringify([name, spec]);
    const played = new Set(Array.from(this.played, keyOf));
    return [
      ...new Set([...this.stages].filter((stage) => !played.has(keyOf(stage))).map(({ name }) => name)),
    ];
  }

  private async *resultsIn(file: SourceFile): AsyncIterable<CaseResult> {
    for (const one of contentsOf(file)) {
      if (one instanceof FileObject) {
        if (isStageTest(one)) yield* this.resultsOf(new StageTest(one));
      } else if (one.type === 'document') yield resultOf(WHOLE_TEST, one.location, [problemOf(one)]);
      else this.add(one);
    }
  }

  private async *resultsOf(test: StageTest): AsyncIterable<CaseResult> {
    const { inputs, problems } = await this.stagesOf(test);
    if (test.cases.length === 0) yield resultOf(WHOLE_TEST, test.document.location, problems);
    for (const one of test.cases) {
      const own =
        inputs && one.value
          ? await this.run(test, one.value, one.path, inputs)
          : one.mistakes.map((mistake) => problemOf(mistake));
      const name = textAt(one.written, 'name') || one.path.toString();
      yield resultOf(name, test.locate(one.path), [...problems, ...own]);
    }
  }

  private async stagesOf(test: StageTest): Promise<Stages> {
    const { value, mistakes } = test.head;
    if (!value) return { problems: mistakes.map((mistake) => problemOf(mistake)) };
    const field = Path.root.child('stages');
    const paths = value.stages.map((path) => besideTest(test, path));
    const missing = paths.flatMap((path, index) =>
      fs.existsSync(path) ? [] : problemAt(test, field.index(index), `there is no ${printable(path, 1000)}`),
    );
    if (missing.length > 0) return { problems: missing };
    const inputs = await remembered(this.stageSets, stringify(paths), () => this.readStages(paths));
    const problems = inputs.outcomes.flatMap((outcome) => {
      if (outcome.type === 'failure') return problemAt(test, field, outcome.message);
      return outcome.type === 'finding' && hidesStage(outcome) ? problemOf(outcome) : [];
    });
    return problems.length > 0 ? { problems } : { inputs, problems };
  }

  /** A Stage that `check` refuses is still played, as `simulate` plays it, so its errors are only warnings here. */
  private async readStages(paths: readonly string[]): Promise<Inputs> {
    const inputs = new Inputs({ paths, policy: this.options.policy });
    await inputs.read();
    for (const stage of inputs.stages) this.stages.add(stage);
    for (const outcome of inputs.outcomes) {
      if (outcome.type === 'note') this.add(outcome);
      const isError = outcome.type === 'finding' && outcome.level === 'error' && !hidesStage(outcome);
      if (isError && outcome.object?.kind === 'Stage')
        this.add({
          ...outcome,
          level: 'warning',
          finding: outcome.finding.withNote('"stagedoor check" refuses it'),
        });
    }
    return inputs;
  }

  private async run(test: StageTest, value: Case, path: Path, inputs: Inputs): Promise<Problem[]> {
    const { objects, crds, notices } = await this.objectsOf(test, value.object);
    const failures = notices.filter(({ type }) => type === 'failure').map(({ message }) => message);
    if (objects.length > 1)
      failures.push(`the file holds ${counted(objects.length, 'object')}; a case plays on one`);
    const [object] = objects;
    if (!object || failures.length > 0)
      return failures.map((message) => problemAt(test, path.child('object'), message));
    const { now = currentSecond(), policy } = this.options;
    const schemas = { crds: [...inputs.schemas.crds, ...crds] };
    const run = new CaseRun(value, { test, path, inputs, schemas, object, now, policy });
    const problems = run.problems();
    for (const stage of run.played) this.played.add(stage);
    return problems;
  }

  private async objectsOf(test: StageTest, object: string | JsonObject): Promise<ObjectFile> {
    if (typeof object !== 'string') return { objects: [object], crds: [], notices: [] };
    const path = besideTest(test, object);
    return remembered(this.objectFiles, path, () => readObjectFile(path));
  }
}

/** A document that cannot be read, or one of a misspelt kind, may be a Stage that the cases would go without. */
function hidesStage({ level, object, finding }: ReportedFinding): boolean {
  return level === 'error' && (!object || (object.kind === 'Stage' && finding.rule === nearMiss));
}

function besideTest({ document }: StageTest, path: string): string {
  if (nodePath.isAbsolute(path)) return path;
  const joined = nodePath.join(nodePath.dirname(document.location.file), path);
  // A bare "-" would be read as standard input.
  return joined === '-' ? './-' : joined;
}
