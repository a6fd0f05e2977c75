// `check --fix` and `check --diff`: fixes a file in memory, round by round, and hands on the result.
import { counted, printable } from '../../core/wording.ts';
import type { Input } from '../input/files.ts';
import { reasonOf } from '../input/read-text.ts';
import type { SourceFile } from '../input/source.ts';
import type { Notice, Outcome } from '../outcome.ts';
import type { Rewrite } from './rewrite.ts';

/** What becomes of a fixed file. */
export interface Destination {
  /** For the note that counts a file's fixes: "fixed", "would fix". */
  readonly verb: string;
  /** Throws the reason if the file stays as it was. */
  deliver(before: SourceFile, after: SourceFile, input: Input): void | Promise<void>;
}

export type CheckFile = (file: SourceFile) => AsyncIterable<Outcome>;

interface Round {
  readonly file: SourceFile;
  readonly outcomes: Outcome[];
  /** How many fixes led here. */
  readonly fixed: number;
}

/** A fix may uncover the next mistake, and those that touch wait for each other. Fixes that undo each other end here. */
const MAX_ROUNDS = 100;

/** The outcomes of the fixed file; or of the file as it is, after a failure that says why it was left so. */
export async function* fixFile(
  file: SourceFile,
  input: Input,
  check: CheckFile,
  destination: Destination,
): AsyncIterable<Outcome> {
  const name = printable(file.name, 1000);
  const first = await roundOf(file, check, 0);
  const finish = async (): Promise<Outcome[]> => {
    const last = await lastRound(first, check);
    if (last === first) return first.outcomes;
    await destination.deliver(file, last.file, input);
    return [
      ...last.outcomes,
      { type: 'note', message: `${destination.verb} ${counted(last.fixed, 'finding')} in ${name}` },
    ];
  };
  yield* await finish().catch((error: unknown) => {
    const failure: Notice = { type: 'failure', message: `cannot fix ${name}: ${reasonOf(error)}` };
    return [...first.outcomes, failure];
  });
}

async function lastRound(first: Round, check: CheckFile): Promise<Round> {
  for (let round = first, count = 0; count < MAX_ROUNDS; count++) {
    const rewrites = nextRewrites(round.outcomes);
    if (rewrites.length === 0) return round;
    const file = round.file.with(rewrites.flatMap(({ replacements }) => replacements));
    const next = await roundOf(file, check, round.fixed + rewrites.length);
    if (unreadIn(next) > unreadIn(round) || checkedIn(next) !== checkedIn(round))
      throw new Error('the result would not be read as it should; make the changes by hand');
    round = next;
  }
  throw new Error(`its fixes have not ended after ${MAX_ROUNDS} rounds; make the changes by hand`);
}

async function roundOf(file: SourceFile, check: CheckFile, fixed: number): Promise<Round> {
  const outcomes: Outcome[] = [];
  for await (const outcome of check(file)) outcomes.push(outcome);
  return { file, outcomes, fixed };
}

/** As many as do not touch. Keys and kinds come first, since a misspelt one misleads the other rules. */
function nextRewrites(outcomes: readonly Outcome[]): Rewrite[] {
  const findings = outcomes.filter((outcome) => outcome.type === 'finding');
  const rewritesOf = (some: typeof findings): Rewrite[] =>
    some.flatMap(({ location }) => location?.fix?.() ?? []);
  const urgent = rewritesOf(findings.filter(({ finding }) => finding.rule.needs === 'file'));
  const rewrites = urgent.length > 0 ? urgent : rewritesOf(findings);
  const chosen: Rewrite[] = [];
  for (const rewrite of rewrites.sort((a, b) => a.scope.start - b.scope.start))
    if (rewrite.scope.start > (chosen.at(-1)?.scope.end ?? -1)) chosen.push(rewrite);
  return chosen;
}

function unreadIn({ outcomes }: Round): number {
  return outcomes.filter((outcome) => outcome.type === 'finding' && !outcome.object).length;
}

function checkedIn({ outcomes }: Round): number {
  return outcomes.filter(({ type }) => type === 'checked').length;
}
