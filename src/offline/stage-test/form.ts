// Reads a StageTest, and finds the mistakes that show without playing it. `check` and `test` both use this.
import type * as z from 'zod';
import { repeatedKeys, shown, usualFix } from '../../admission/config-file.ts';
import type { Finding } from '../../core/finding.ts';
import { nearest } from '../../core/nearest.ts';
import { Path } from '../../core/path.ts';
import { series } from '../../core/wording.ts';
import { assignmentIn } from '../../kinds/stage/jq/syntax.ts';
import { type JsonObject, listAt, recordAt } from '../../kubernetes/json.ts';
import { compile } from '../../languages/jq/checker.ts';
import { entryOf, toExactJson } from '../../languages/yaml/tree.ts';
import type { FileObject } from '../input/objects.ts';
import type { Location } from '../input/source.ts';
import { testForm } from './rules.ts';
import { type Case, caseSchema, type Expectation, headSchema, JQ_KEYS, STAGE_TEST } from './schema.ts';

interface Mistake {
  readonly finding: Finding;
  readonly location: Location;
}

/** A part of the document. It has a value only if it has no mistakes. */
interface Part<Value> {
  readonly value?: Value | undefined;
  readonly mistakes: readonly Mistake[];
}

interface WrittenCase extends Part<Case> {
  readonly path: Path;
  readonly written: JsonObject;
}

const CASES = Path.root.child('cases');
const QUESTIONS = ['that', 'ever', 'plays', 'end'] as const;

/** It needs no parser, so it tells a broken test from a broken file of someone else's. */
export function showsStageTest(text: string): boolean {
  return /kind\W{1,20}StageTest|stagedoor\.internal\/v\d/i.test(text);
}

/** Any two of three signs will do, so that a test with a misspelt kind or version is not passed over. */
export function isStageTest({ apiVersion = '', kind = '', node }: FileObject): boolean {
  const signs = [
    /^\s*stagedoor\b/i.test(apiVersion),
    nearest(kind, [STAGE_TEST.kind]),
    entryOf(node, 'cases'),
  ];
  return signs.filter(Boolean).length >= 2;
}

export class StageTest {
  readonly head: Part<z.output<typeof headSchema>>;
  readonly cases: WrittenCase[];

  constructor(readonly document: FileObject) {
    const content = toExactJson(document.node);
    const repeated = Array.from(repeatedKeys(document.node), ({ key }) => ({
      finding: testForm.at(Path.root, 'this key is written twice, and the earlier value is lost; keep one'),
      location: document.source.locationOf(key.start),
    }));
    const head = this.parse(headSchema, content, Path.root, () => []);
    this.head = repeated.length > 0 ? { mistakes: [...head.mistakes, ...repeated] } : head;
    this.cases = listAt(content, 'cases').map((written, index) => {
      const path = CASES.index(index);
      return { path, written: recordAt(written), ...this.parse(caseSchema, written, path, checkCase) };
    });
  }

  get mistakes(): Mistake[] {
    return [this.head, ...this.cases].flatMap(({ mistakes }) => mistakes);
  }

  locate(path: Path): Location {
    return this.document.locate(testForm.at(path, ''));
  }

  private parse<Value>(
    schema: z.ZodType<Value>,
    written: unknown,
    path: Path,
    check: (value: Value, path: Path) => Iterable<Finding>,
  ): Part<Value> {
    const { data, error } = schema.safeParse(written, { reportInput: true, error: usualFix });
    const mistakes = error
      ? this.mistakesOf(error.issues, path)
      : Array.from(check(data, path), (finding) => this.mistake(finding));
    return { value: mistakes.length === 0 ? data : undefined, mistakes };
  }

  private mistakesOf(issues: readonly z.core.$ZodIssue[], base: Path): Mistake[] {
    // A misspelt key also shows as a missing one, and is the better thing to say.
    const misspelt = new Set(
      issues
        .filter(({ code }) => code === 'unrecognized_keys')
        .map((issue) => base.along(issue.path).pointer()),
    );
    return issues.flatMap((issue) => {
      const path = base.along(issue.path);
      if (issue.code === 'unrecognized_keys')
        return this.mistake(testForm.at(path.child(issue.keys[0] ?? ''), issue.message), true);
      if (issue.input === undefined && misspelt.has(path.parent?.pointer() ?? '')) return [];
      const isEmptyList = Array.isArray(issue.input) && issue.input.length === 0;
      return this.mistake(
        testForm.at(path, `is ${isEmptyList ? 'empty' : shown(issue.input)}; ${issue.message}`),
      );
    });
  }

  private mistake(finding: Finding, isAboutKey = false): Mistake {
    return { finding, location: this.document.locate(finding, isAboutKey) };
  }
}

function* checkCase({ events, until, expect }: Case, path: Path): Iterable<Finding> {
  function* checkTime(at: number | undefined, holder: Path): Iterable<Finding> {
    if (at !== undefined && until !== undefined && at > until)
      yield testForm.at(holder.child('at'), 'is after "until", so it never comes; move one of the two');
  }
  for (const [index, event] of (events ?? []).entries()) {
    const here = path.child('events').index(index);
    yield* checkOneOf(event, ['delete', 'patch'], here);
    yield* checkTime(event.at, here);
    if (event.delete && event.subresource !== undefined)
      yield testForm.at(here.child('subresource'), 'goes only with "patch"; remove it');
  }
  for (const [index, expectation] of expect.entries()) {
    const here = path.child('expect').index(index);
    yield* checkExpectation(expectation, here);
    yield* checkTime(expectation.at, here);
    if (expectation.end === 'stopped' && until === undefined)
      yield testForm.at(here.child('end'), 'only "until" stops a run; give the case one');
  }
}

function* checkExpectation(expectation: Expectation, path: Path): Iterable<Finding> {
  yield* checkOneOf(expectation, QUESTIONS, path);
  if (expectation.at !== undefined && expectation.that === undefined)
    yield testForm.at(
      path.child('at'),
      'goes only with "that"; to ask what happens by a time, give the case an "until"',
    );
  for (const key of JQ_KEYS) {
    const text = expectation[key];
    if (text === undefined) continue;
    const source = { text, path: path.child(key) };
    const compiled = compile(text);
    const equals = compiled.ok && assignmentIn(compiled.tree.body);
    if (!compiled.ok) yield testForm.within(source, compiled.problems[0]);
    else if (equals)
      yield testForm.within(source, {
        span: equals,
        message: '"=" sets the field, and so cannot fail; write ==',
      });
  }
}

function* checkOneOf(item: object, keys: readonly string[], path: Path): Iterable<Finding> {
  const [first, second] = keys.filter((key) => key in item);
  if (!first) yield testForm.at(path, `needs one of ${series(keys, 'or')}`);
  else if (second)
    yield testForm.at(path.child(second), `cannot stand beside "${first}"; make it an item of its own`);
}
